import re
import textwrap
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as some
from invented import prose
from needs import SHARED, shared

import stylo_core as stylo
from stylo_core.audit.checks import bearing_on
from stylo_core.audit.editions import compare_editions
from stylo_core.audit.pairs import cuts_of, pairs_between
from stylo_core.io.pack import read_pack

OTHERS = ("Brook", "Crane", "Dunne")
EDITS = [
    ("capitals", str.upper),
    ("capitals", str.lower),
    ("punctuation", lambda text: text.replace(",", "").replace(".", "")),
    ("verse lines", lambda text: " ".join(line[0].upper() + line[1:] for line in textwrap.wrap(text, 40))),
    ("spelling", lambda text: re.sub(r"(?<=\w\w[dlnrt])\b", "e", text)),
    ("spelling", lambda text: re.sub(r"(?<=\w)i(?=\w)", "y", text)),
    ("accents", lambda text: text.replace("oo", "öo").replace("en", "én")),
]


def edited(corpus, edit):
    return corpus.having(replace(w, text=edit(w.text)) if w.author == "Abbot" else w for w in corpus.works)


def questioned(edit=str):
    return stylo.Work("questioned", edit(prose(2, 9, 1000)))


@pytest.mark.parametrize(("difference", "edit"), EDITS)
def test_a_text_is_matched_with_the_candidate_whose_edition_it_shares(corpus, difference, edit):
    known = edited(corpus, edit)
    match = compare_editions(known, questioned(edit))
    assert match.candidates_differ and difference in match.differences
    assert (match.shared_with, match.differs_from) == (("Abbot",), OTHERS)
    assert "like the works of Abbot and unlike those of Brook, Crane, Dunne" in match.sentence
    assert compare_editions(known, questioned()).shared_with == OTHERS
    assert {finding.kind for finding in bearing_on(known)} - {"language"} == {"edition"}
    assert {finding.kind for finding in bearing_on(known, editions=False)} <= {"language"}


@pytest.mark.parametrize(("difference", "edit"), EDITS)
def test_a_text_may_differ_from_candidates_who_are_alike(corpus, difference, edit):
    match = compare_editions(corpus, questioned(edit))
    assert not match.candidates_differ and not match.shared_with
    assert difference in match.differences and "every candidate" in match.sentence


@pytest.mark.parametrize(("difference", "edit"), [EDITS[2], EDITS[4]])
def test_a_pack_shows_punctuation_and_spelling(corpus, difference, edit):
    pack = read_pack(stylo.export(edited(corpus, edit), features="word:1"), "pack")
    match = compare_editions(pack, questioned(edit))
    assert (match.differences, match.shared_with) == ((difference,), ("Abbot",))


@pytest.mark.parametrize("text", [prose(2, 9, 1000), "", "NO", "... " * 500, "我们喜欢学校。" * 200], ids=len)
def test_like_editions_and_odd_texts_raise_nothing(corpus, text):
    match = compare_editions(corpus, stylo.Work("questioned", text))
    assert (match.sentence, match.differs_from) == ("", ())


def test_a_narrators_tense_is_no_edition(corpus):
    def in_tense(work):
        text = re.sub(r"\b(horse|road|field|table|candle|river)\b", lambda word: word[0] + "ed", work.text)
        if work.author == "Abbot":
            return replace(work, text=re.sub(r"ed\b", "s", text) + " She had waited.")
        return replace(work, text=text + " He walks.")

    assert not compare_editions(corpus.having(map(in_tense, corpus.works)), questioned()).candidates_differ


def test_known_works_without_words():
    known = stylo.Corpus("signs", (stylo.Work("a", "!", "A"), stylo.Work("b", "", "B")))
    assert compare_editions(known, questioned()).sentence == ""


@pytest.mark.parametrize("name", ["federalist", "english-12", "french-25", "eltec-english"])
def test_the_bundled_corpora_are_in_like_editions(name):
    assert not compare_editions(stylo.load(name, pack=True), questioned()).candidates_differ


def test_pairs_of_like_words():
    words = ["very", "verie", "have", "haue", "do", "doe", "house", "up", "us"]
    pairs = pairs_between(cuts_of(words), cuts_of(words))
    found = {frozenset((words[first], words[second])) for first, second in zip(pairs.first, pairs.second, strict=True)}
    assert found == {frozenset(pair) for pair in [("very", "verie"), ("have", "haue"), ("do", "doe")]}


@given(some.lists(some.text("abé", min_size=1, max_size=14), min_size=1, max_size=8))
def test_cuts_have_one_hash_just_where_they_leave_the_same_letters(words):
    expected = Counter(
        (word[:start], word[start + length :])
        for word in words
        for length, fewest_kept in enumerate((2, 2, 3))
        for start in range(len(word) - length + 1)
        if fewest_kept + length <= len(word) <= 12
    )
    assert sorted(Counter(cuts_of(words).rest.tolist()).values()) == sorted(expected.values())


@shared
def test_henry_viii_shares_its_spelling_with_the_plays_of_shakespeare():
    case = SHARED / "cases/henry-viii"
    match = compare_editions(stylo.load(case / "known"), stylo.load(case / "scenes/2.1-Fl.txt").works[0])
    assert "spelling" in match.differences and match.shared_with == ("Shakespeare, William",)
