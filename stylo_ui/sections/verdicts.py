"""One verdict with its evidence.

Throughout, `order` lists the corpus's classes, and fixes their colours. `command` judges all the questioned texts, and
a download adds the --text option that picks this one.
"""

import math
from collections.abc import Sequence

import streamlit as st

from stylo_core.attribution.evidence import can_explain, shading
from stylo_core.attribution.robustness import agreement, opinions_on
from stylo_core.attribution.rolling import rolling
from stylo_core.attribution.verdict import Attribution
from stylo_core.attribution.verification import Verification
from stylo_core.export.charts.colours import colour
from stylo_core.export.commands import with_options
from stylo_core.export.exhibit import Exhibit
from stylo_core.export.exhibits import verdicts as exhibits
from stylo_core.export.report import report
from stylo_core.export.shading import shaded_html
from stylo_ui import encoder, exports, links
from stylo_ui.registry import offer_download
from stylo_ui.text import answer, plain

_STRETCHES_ON_A_PAGE = 400


def several(answers: Sequence[Attribution | Verification], table: Exhibit, command: str) -> int:
    """Draw how several texts came out, and the choice of one to look into.

    Parameters
    ----------
    answers
        One for each text.
    table
        Their exhibit, with a row for each.
    command
        The command line that gives them.

    Returns
    -------
    int
        The place in `answers` of the text that is chosen.
    """
    answer(exhibits.summary(answers))
    exports.show(table, command)
    st.divider()
    files = [one.file for one in answers]
    first = answers[0].answer if isinstance(answers[0], Verification) else answers[0]
    return files.index(links.choice("Look into", "text", files, private=first.text.is_private, width=420))


def verdict(found: Attribution, order: list[str], command: str) -> None:
    """Draw the headline, the probabilities where they hold, and how far to trust it."""
    answer(found.sentence())
    if not found.probabilities_hold:
        return trust(found.caveats())
    left, right = st.columns(2, gap="large")
    with left:
        exports.show(exhibits.probabilities(found, order), _about(found, command))
    with right:
        trust(found.caveats())


def trust(caveats: list[str]) -> None:
    """Draw the caveats of an answer, if it has any."""
    if caveats:
        st.markdown("**How far to trust it**\n" + "".join(f"\n- {plain(note)}" for note in caveats))


def why(found: Attribution, order: list[str], command: str, by_features: Attribution | None = None) -> None:
    """Draw the shaded text, and the strongest features of `by_features`, which by default is `found` itself."""
    if not can_explain(found):
        st.caption("This model has no weights to show.")
        return
    features_place = st.container()
    if found.text.source.has_text:
        text_place, features_place = features_place.columns([3, 2], gap="large")
        with text_place:
            shaded_text(found, order, "shaded_page")
    with features_place:
        exports.show(exhibits.evidence(by_features or found, order), _about(found, command))
    exports.show(exhibits.rates(by_features or found), _about(found, command))


def offer_shading(found: Attribution) -> None:
    """For a text of which there are only counts, say what would show the evidence in the text itself."""
    if can_explain(found) and not found.text.source.has_text:
        offer_download(found.text, "Shading the evidence in a text", "Download the full texts, to see this one shaded")


def where(found: Attribution, order: list[str], command: str) -> None:
    """Draw the likeliest authors along the text."""
    st.markdown(plain(rolling(found).sentence()))
    exports.show(exhibits.along_text(found, order), _about(found, command))


def other_methods(found: Attribution, command: str) -> None:
    """Draw whether other methods, and other numbers of words, agree."""
    opinions = opinions_on(found)
    if not opinions:
        st.caption("Other methods choose between authors, so they need two.")
        return
    st.markdown(plain(agreement(found, opinions)))
    exports.show(exhibits.methods(found), _about(found, command))


def shaded_text(found: Attribution, order: list[str], page_key: str) -> None:
    """Draw the text, shaded by whom each stretch pulls towards. `page_key` names the control that turns its pages."""
    stretches = shading(found)
    first, second = map(plain, found.pair)
    st.caption(f"Plain shading pulls towards {first}; underlined, towards {second}. Deeper is stronger.")
    pages = math.ceil(len(stretches) / _STRETCHES_ON_A_PAGE)
    page = links.number(f"Page, of {pages}", page_key, 1, pages, 1, width=160) if pages > 1 else 1
    shown = stretches[(page - 1) * _STRETCHES_ON_A_PAGE : page * _STRETCHES_ON_A_PAGE]
    colours = [colour(name, order) for name in found.pair]
    with st.container(height=520 if found.words > 300 else "content", border=True):
        st.html(shaded_html(shown, found.pair, colours))
    encoder.evidence(found, colours)


def offer_report(found: Attribution | Verification) -> None:
    """Draw the button that gives the answer about one text as a file."""
    help = "One HTML file, with the evidence and a paragraph on the methods. The command's option is `--report FILE`."
    icon = ":material/description:"
    st.download_button(
        "Download the report", lambda: report([found]), "report.html", help=help, on_click="ignore", icon=icon
    )


def _about(found: Attribution, command: str) -> str:
    return with_options(command, text=found.file)
