"""Who wrote a questioned text."""

import streamlit as st

from stylo_core.attribution.attribute import attribute
from stylo_core.attribution.verdict import Attribution
from stylo_core.export.exhibits import verdicts as exhibits
from stylo_core.settings import Settings
from stylo_ui import controls, encoder, exports, links
from stylo_ui.answers import kept
from stylo_ui.frame import frame
from stylo_ui.registry import Chosen
from stylo_ui.sections import backgrounds, questioned, texts, verdicts
from stylo_ui.waiting import working


def page(chosen: Chosen) -> None:
    sample = controls.sample(chosen.corpus, 50_000)
    words = controls.word_filter()
    settings = Settings(sample=sample, encoder=encoder.switch(chosen.corpus, for_texts=True), **words)
    left, right = st.columns([3, 2], gap="large")
    with right:
        candidates = pick_candidates(chosen)
        chosen = backgrounds.by_typist(chosen)
        background, background_flag = backgrounds.choose(fold=chosen.fold)
    with left:
        asked = questioned.choose(chosen)
    if not asked.texts:
        return questioned.learn_ahead(chosen.corpus, background, settings)

    with working("Judging", heavy=True):
        answers = kept(
            attribute, chosen.corpus, asked.texts, candidates=candidates, background=background, settings=settings
        )
    options = {"candidate": candidates, "background": background_flag, **asked.options}
    command = chosen.command("attribute", *asked.arguments, settings=settings, **options)
    found = answers[0]
    if len(answers) > 1:
        found = answers[verdicts.several(answers, exhibits.verdicts(answers), command)]

    verdicts.verdict(found, chosen.order(), command)
    if found.is_judged:
        explain(found, chosen.order(), command)
    verdicts.offer_report(found)
    exports.reproduce(command)
    texts.say_how_to_save(command)


def pick_candidates(chosen: Chosen) -> list[str]:
    help = "The corpus's other authors serve as imposters: if the text is closer to one of them, the answer says so."
    authors = chosen.corpus.authors
    return links.choices("Candidates", "candidates", authors, placeholder="Every author of the corpus", help=help)


def explain(found: Attribution, order: list[str], command: str) -> None:
    def why() -> None:
        verdicts.why(found, order, command)
        verdicts.offer_shading(found)

    def where() -> None:
        verdicts.where(found, order, command)

    def other_methods() -> None:
        verdicts.other_methods(found, command)

    if found.changes:
        # The other methods would each give the whole text to one author.
        links.tabs("tab", {"Where": where, "Why": why})
    else:
        links.tabs("tab", {"Why": why, "Where": where, "Does it hinge on the settings?": other_methods})


frame("Attribute", page)
