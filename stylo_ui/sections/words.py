"""Keywords, one word's use, and the reader."""

import math

import streamlit as st

from stylo_core.corpus.words import word_counts
from stylo_core.errors import StyloError
from stylo_core.explore.keywords import keywords
from stylo_core.export.exhibits import words as exhibits
from stylo_core.features.frequencies import commonest_words
from stylo_core.features.segments import passages_of
from stylo_ui import exports, links
from stylo_ui.registry import Chosen, offer_download
from stylo_ui.waiting import working

WORDS_ON_A_PAGE = 1500
EXAMPLE_RANK = 30
"""Until a word is typed, the word of this rank is shown: common, but past the articles."""


def key_words(chosen: Chosen) -> None:
    """Draw the words that a group of works prefers and avoids, by two measures."""
    corpus = chosen.corpus
    with st.container(horizontal=True):
        column = links.choice("Group by", "group_by", corpus.columns)
        if not corpus.classes(column):
            raise StyloError("No work has an author yet; add some under Labels.")
        group = links.choice("Group", "group", corpus.classes(column))
    with working("Counting words"):
        table = keywords(corpus, group, column)
    command = chosen.command("keywords", group, column=column)
    for place, measure in zip(st.columns(2, gap="large"), exhibits.KEYNESS, strict=True):
        with place:
            exports.show(exhibits.keywords(table, measure, group), command)
    exports.reproduce(command)


def one_word(chosen: Chosen) -> None:
    """Draw a word's rate by author and along a work, and its concordance."""
    corpus = chosen.corpus
    example = commonest_words(corpus, EXAMPLE_RANK + 1).names()[-1]
    phrase = links.line("Word or phrase", "word", width=420, placeholder=example) or example
    command = chosen.command("word", phrase=phrase)
    by_author = exhibits.word_by_author(corpus, phrase, chosen.order())
    left, right = st.columns(2, gap="large")
    with left:
        exports.show(by_author, command)
    with right:
        file = corpus.works[_pick_work(chosen)].file
        exports.show(exhibits.word_along_a_work(corpus, phrase, file), chosen.command("word", phrase=phrase, work=file))
    if corpus.source.has_text:
        right_aligned = {"before": st.column_config.TextColumn(alignment="right")}
        exports.show(exhibits.concordance(corpus, phrase), command, column_config=right_aligned)
    else:
        offer_download(corpus, "The concordance")
    exports.reproduce(command)


def reader(chosen: Chosen) -> None:
    """Draw one page of a work, as it is analysed."""
    corpus = chosen.corpus
    if not corpus.source.has_text:
        st.caption(f"A {corpus.source.kind} holds counts, and no text to read.")
        return offer_download(corpus, "Reading")
    number = _pick_work(chosen)
    work = corpus.works[number]
    words = int(word_counts(corpus)[number])
    st.caption(
        f"This is just what is analysed: {words:,} words. {work.cut:,} were cut, such as licences, notes and "
        "running heads."
    )
    pages = math.ceil(words / WORDS_ON_A_PAGE)
    page = links.slider("Page", "page", 1, pages, 1) if pages > 1 else 1
    [passage] = passages_of(work, corpus, [((page - 1) * WORDS_ON_A_PAGE, page * WORDS_ON_A_PAGE)])
    with st.container(height=520, border=True):
        st.text(passage.text)


def _pick_work(chosen: Chosen) -> int:
    """Draw the control that picks a work, and return its place in the corpus."""
    files = [work.file for work in chosen.corpus.works]
    return files.index(links.choice("Work", "work", files))
