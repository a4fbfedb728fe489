"""Whether one author wrote both texts."""

from dataclasses import dataclass, replace

import streamlit as st

from stylo_core.attribution.evidence import can_explain
from stylo_core.attribution.verification import Verification, verify
from stylo_core.attribution.wording import percent
from stylo_core.corpus.work import Corpus
from stylo_core.export.commands import with_options
from stylo_core.export.exhibits import verdicts as exhibits
from stylo_core.features.background import BackgroundChoice
from stylo_core.io.loading import load
from stylo_core.settings import command, flags
from stylo_ui import encoder, exports, links
from stylo_ui.answers import kept
from stylo_ui.frame import frame_without_corpus
from stylo_ui.sections import backgrounds, texts, verdicts
from stylo_ui.text import answer, plain
from stylo_ui.waiting import working

OWN = "My own texts"
EXAMPLES = {
    "Example: Austen, and her Persuasion": ("Jane Austen", "Austen_Persuasion.txt"),
    "Example: Austen, and Eliot's Silas Marner": ("Jane Austen", "Eliot_SilasMarner.txt"),
}
PRIORS = (1, 2, 5, 10, 25, 50, 75, 90, 95, 99)


@dataclass(frozen=True)
class Question:
    """The arguments of `verify`, and the command that asks the same."""

    known: Corpus
    questioned: Corpus
    background: BackgroundChoice
    command: str
    author: str | None = None
    encoder: str | None = None


def page() -> None:
    way = links.choice("What to compare", "compare", [OWN, *EXAMPLES], width=420)
    question = own_texts() if way == OWN else example(*EXAMPLES[way])
    if question is None:
        return
    with working("Comparing", heavy=True):
        answers = kept(
            verify,
            question.known,
            question.questioned,
            author=question.author,
            background=question.background,
            encoder=question.encoder,
        )
    found = answers[0]
    if len(answers) > 1:
        found = answers[verdicts.several(answers, exhibits.verifications(answers), question.command)]

    answer(found.sentence())
    if found.answer.is_judged:
        standing(found, question.command)
        evidence(found, question)
    verdicts.offer_report(found)
    line = question.command if way == OWN else with_options(question.command, text=found.file)
    exports.reproduce(line)
    texts.say_how_to_save(line)


def own_texts() -> Question | None:
    # The options stand below the boxes, but say how the boxes are read.
    boxes = st.container()
    left, right = st.columns(2, gap="large")
    with left:
        fold = not backgrounds.as_typed()
    with right:
        background, background_flag = backgrounds.choose(fold=fold)
    left, right = boxes.columns(2, gap="large")
    with left:
        known = texts.box(texts.KNOWN, "By the known author", fold=fold, action=None)
    with right:
        questioned = texts.box("questioned", "Questioned text", fold=fold, action=None)

    buttons = st.container(horizontal=True)
    is_pressed = buttons.button("Compare", type="primary")
    if not known or not questioned:
        with buttons:
            texts.offer_example("compare", next(iter(EXAMPLES)))
        if is_pressed:
            st.info("A comparison takes two texts; put one in each box.")
        return None

    model = encoder.switch(known, for_texts=True)
    options = flags(background=background_flag, encoder=model)
    if not fold:
        options.append("--no-fold")
    line = command("verify", texts.one_path(texts.KNOWN), *texts.paths("questioned"), *options)
    return Question(known, questioned, background, line, encoder=model)


def example(author: str, file: str) -> Question:
    st.caption(
        "The known texts are Austen's other novels in english-12. These examples are bundled as counts; with texts "
        "of your own, the evidence is also shaded in both."
    )
    novels = load("english-12", pack=True)
    questioned = novels.having(work for work in novels.works if work.file == file)
    line = command("verify", "english-12", "--pack", *flags(author=author, background="eltec-english"))
    return Question(novels, questioned, "eltec-english", line, author)


def standing(found: Verification, line: str) -> None:
    """Where the pair stands among others, the error rates, and what follows from the reader's prior."""
    left, right = st.columns(2, gap="large")
    with left:
        exports.show(exhibits.pairs(found), with_options(line, text=found.file))
    with right:
        verdicts.trust(found.caveats())
        if found.ratio is not None:
            help = (
                "How likely you thought it, before this evidence, that one author wrote both. With ten suspects, 10%."
            )
            prior = links.ladder("Your prior, in per cent", "prior", PRIORS, 50, help=help) / 100
            posterior = percent(found.probability(prior) or 0)
            st.markdown(f"If you gave one author {prior:.0%} beforehand, you should now give it **{posterior}**.")


def evidence(found: Verification, question: Question) -> None:
    order = found.answer.model.known.classes
    sections = {"Why": lambda: verdicts.why(found.answer, order, question.command)}
    if question.known.source.has_text:
        sections["In the known text"] = lambda: in_the_known_text(found, question)
    sections["Where"] = lambda: verdicts.where(found.answer, order, question.command)
    links.tabs("tab", sections)


def in_the_known_text(found: Verification, question: Question) -> None:
    """The same comparison the other way round, which shades a known text."""
    files = [work.file for work in question.known.works]
    file = links.choice("Known text", "known", files, private=True, width=420) if len(files) > 1 else files[0]
    known = question.known.having(work for work in question.known.works if work.file == file)
    questioned = found.answer.text
    name = "the questioned text"
    as_author = questioned.having(replace(work, author=name) for work in questioned.works)
    with working("Comparing", heavy=True):
        [reverse] = kept(
            verify, as_author, known, author=name, background=question.background, encoder=question.encoder
        )
    if can_explain(reverse.answer):
        verdicts.shaded_text(reverse.answer, as_author.authors, "known_page")
    else:
        st.caption(plain(f"{file} cannot be shaded by itself. {reverse.sentence()}"))


frame_without_corpus("Verify", page)
