"""Choosing the questioned texts."""

from dataclasses import dataclass, field

import streamlit as st

from stylo_core.attribution.attribute import prepare
from stylo_core.attribution.example import example
from stylo_core.corpus.sampling import sampled
from stylo_core.corpus.structure import offered, restructured
from stylo_core.corpus.words import language_of, word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.background import BackgroundChoice
from stylo_core.io.loading import load
from stylo_core.runtime.identity import identify
from stylo_core.runtime.paths import DATA
from stylo_core.settings import Settings
from stylo_ui import access, ahead, links
from stylo_ui.controls import LIVE
from stylo_ui.registry import Chosen
from stylo_ui.sections import texts
from stylo_ui.text import plain

GIVEN = "Paste or upload texts"
OWN = "The corpus's questioned texts"
PASSAGE = "Example: a passage of the corpus"
IMITATION = "Example: an imitation"
_WHOLE = "Each text as a whole"
_MOST_PASSAGES = 20


@dataclass(frozen=True)
class Questioned:
    """Some texts, with the arguments and the options by which a command would name them."""

    texts: Corpus | None
    arguments: list[str] = field(default_factory=list)
    options: dict[str, object] = field(default_factory=dict)


def choose(chosen: Chosen) -> Questioned:
    """Draw the choice of what to judge."""
    corpus = chosen.corpus
    own = corpus.having(work for work in corpus.works if not work.author)
    ways = [GIVEN, PASSAGE]
    if own.works:
        ways.insert(0, OWN)
    if language_of(corpus) == "en":
        ways.append(IMITATION)
    way = links.choice("What to judge", "judge", ways, width=420)
    if way == OWN:
        if len(own.works) == 1:
            st.caption(plain(f"The one work without an author is {own.works[0].file}."))
        return Questioned(own)
    if way == PASSAGE:
        number = links.slider("Another passage", "passage", 1, _MOST_PASSAGES, 1, width=420)
        passage, work = example(corpus, number)
        st.caption(plain(f"From the middle of {work.title or work.file}, by {work.author}."))
        return Questioned(passage, options={"example": number})
    if way == IMITATION:
        return _imitation(chosen)

    given = texts.box(
        "questioned", "Questioned text", fold=chosen.fold, divided=chosen.divided, action="Judge this text"
    )
    if not given:
        texts.offer_example("judge", ways[-1])
        return Questioned(None)
    split_by = None
    if kinds := offered(given).split_by:
        parts = links.choice("Judge by", "judge_by", [_WHOLE, *kinds], width=420)
        split_by = None if parts == _WHOLE else parts
    given = restructured(given, split_by=split_by, keep=chosen.structure.keep, spelling=chosen.structure.spelling)
    return Questioned(given, texts.paths("questioned"), {"split_by": split_by})


def _imitation(chosen: Chosen) -> Questioned:
    path = DATA / "example.txt"
    st.caption(
        "A page in the manner of Jane Austen, written by a language model. The method measures style, so a "
        "deliberate imitation can pass."
    )
    st.download_button(path.name, path.read_bytes, path.name, on_click="ignore", icon=":material/download:")
    # Visitors from elsewhere are not told where the server keeps its files.
    return Questioned(load(path, fold=chosen.fold), [str(path) if access.is_local() else path.name])


def learn_ahead(corpus: Corpus, background: BackgroundChoice, settings: Settings) -> None:
    """While the visitor finds a text, their own computer fits the model that a long one will need."""

    def learn() -> None:
        if word_counts(sampled(corpus, settings.sample)).sum() <= LIVE:
            prepare(corpus, background, settings)

    if access.is_local():
        ahead.start("judge", learn, key=identify(corpus, background, settings), delay=0.5)
