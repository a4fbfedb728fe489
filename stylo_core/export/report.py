"""Verdicts or verifications as one self-contained HTML file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import stylo_core
from stylo_core.attribution.evidence import can_explain, encoder_shading, shading
from stylo_core.attribution.methods_paragraph import methods_paragraph
from stylo_core.attribution.rolling import rolling
from stylo_core.attribution.verdict import Attribution
from stylo_core.attribution.verification import Verification
from stylo_core.errors import StyloError
from stylo_core.export import images
from stylo_core.export.charts.colours import BLUE, ORANGE
from stylo_core.export.exhibit import Exhibit
from stylo_core.export.exhibits import verdicts as exhibits
from stylo_core.export.shading import encoder_caption, shaded_html
from stylo_core.features.families import has_encoder
from stylo_core.runtime.disk import versions


def report(answers: Sequence[Attribution | Verification]) -> str:
    """Write answers up with their evidence, their methods and the checksums of all the texts.

    Parameters
    ----------
    answers
        From `attribute` or `verify`.

    Returns
    -------
    str
        An HTML document that needs no other file, and no network.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> answers = stylo.attribute(stylo.load("federalist", pack=True))
    >>> answers[-1].sentence() in stylo.report(answers[-1:])
    True
    """
    if not answers:
        raise StyloError("There is no answer to report; give the list that attribute or verify returns.")
    sections = [_section(found) for found in answers]
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        title="Verification report" if isinstance(answers[0], Verification) else "Attribution report",
        summary=exhibits.summary(answers) if len(answers) > 1 else None,
        sections=sections,
        corpus=sections[0]["answer"].model.known.corpus,
        versions={"stylo-lab": stylo_core.__version__, **versions()},
    )


def _section(found: Attribution | Verification) -> dict[str, Any]:
    """What the template shows of one text. A part that does not apply has no key."""
    answer = found.answer if isinstance(found, Verification) else found
    section: dict[str, Any] = {"answer": answer, "sentence": found.sentence(), "caveats": found.caveats()}
    if not answer.is_judged:
        return section
    model = answer.model
    # The leading pair come first, and so are blue and orange in every chart, as in the shaded text.
    order = list(dict.fromkeys([*answer.pair, *model.known.classes]))
    section["methods"] = methods_paragraph(answer)
    section["settings"] = model.recipe.settings.changed()
    section["where"] = rolling(answer).sentence()

    if isinstance(found, Verification):
        section["overview"] = _figure(exhibits.pairs(found))
    elif answer.probabilities_hold:
        section["overview"] = _figure(exhibits.probabilities(answer, order))
    if len(answer.window_scores) > 1:
        section["along"] = _figure(exhibits.along_text(answer, order))
    has_rival = answer.pair[1] in model.known.classes
    if model.by_author and has_rival and not answer.changes:
        section["others"] = _table(exhibits.methods(answer))
    if can_explain(answer):
        section["rates"] = _table(exhibits.rates(answer))
    if can_explain(answer) and answer.text.source.has_text:
        section["shaded"] = shaded_html(shading(answer), answer.pair, (BLUE, ORANGE))
    if "shaded" in section and has_encoder(model.recipe.features):
        passages = encoder_shading(answer)
        section["encoder_caption"] = encoder_caption(passages, answer.pair)
        section["encoder_shaded"] = shaded_html(passages, answer.pair, (BLUE, ORANGE))
    return section


def _figure(exhibit: Exhibit) -> str:
    return images.as_svg(exhibit.chart, "", exhibit.note)


def _table(exhibit: Exhibit) -> dict[str, Any]:
    def cell(value: object) -> str:
        if pd.isna(value):
            return ""
        return f"{value:,.1f}" if isinstance(value, float) else str(value)

    rows = [list(map(cell, row)) for row in exhibit.table.itertuples(index=False)]
    return {"header": list(exhibit.table.columns), "rows": rows, "note": exhibit.note}
