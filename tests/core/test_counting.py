"""Tokens, layers and counts, against slow and obvious twins."""

import re
from collections import Counter

import invented
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as some
from sklearn.feature_extraction.text import CountVectorizer

from stylo_core import Corpus, StyloError, Work
from stylo_core.corpus.sampling import sampled, stretches
from stylo_core.corpus.words import word_counts
from stylo_core.features.bundles import Bundle
from stylo_core.features.counting import Index
from stylo_core.features.families import parse
from stylo_core.features.frequencies import work_counts
from stylo_core.features.layers import Layering
from stylo_core.features.segments import blocks, cut, whole, windows
from stylo_core.features.sources import keys_of
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.text.cleaning import clean
from stylo_core.text.folding import SIGNS, fold_typography
from stylo_core.text.tokens import Rule, codes_of, spelling, tokenize


def one(text):
    return Corpus("one", (Work("one", text, "A"),))


def units(text, layer, known=None, mask="capitals"):
    texts = one(clean(text)[0])
    found = Layering(known or texts, mask).layer(layer, texts.works[0])
    return [found.spell(at) for at in range(len(found.codes))]


@pytest.mark.parametrize(
    ("text", "tokens", "words"),
    [
        ("L'eau, dit-il...", "l' eau , dit - il ...", 2),
        ("I don't -- 'tis a", "i don't -- \" tis a", 4),
        ("किताबें पढ़ो।", "किताबें पढ़ो ।", 2),
        ("我看书。OK", "我 看 书 。 ok", 4),
        ("Ἐν ἀρχῇ ЁЖ", "ἐν ἀρχῇ ёж", 3),
    ],
)
def test_any_script(text, tokens, words):
    assert units(text, "word", mask="none") == tokens.split()
    assert tokenize(text).words == words


@given(some.text())
def test_tokens_hold_every_letter_once_and_hash_as_they_are_spelt(text):
    tokens = tokenize(text)
    pieces = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert [c for c in "".join(pieces) if c.isalpha()] == [c for c in text if c.isalpha()]
    assert codes_of(list(map(spelling, pieces))).tolist() == tokens.codes.tolist()


@given(some.text("aAnNtT'’ΣσIıİé-.,1 \n我", max_size=40), some.booleans())
def test_every_layer_of_any_text_is_keyed_as_it_is_spelt(text, divided):
    texts = Corpus("one", (Work("one", text + " so", "A", divided=divided),))
    for layer in ("char", "typed", "blanked", "shape", "word", "skeleton", "ending"):
        vocabulary = Vocabulary(Layering(texts), layer, 1)
        assert np.array_equal(keys_of(vocabulary.names(), layer, 1), vocabulary.index.keys[:-1])
        assert len(Layering(texts).layer(layer, texts.works[0]).word_starts) == word_counts(texts)[0] + 1
    assert {tokenize(text, rule, divided=divided).words for rule in Rule} == {word_counts(texts)[0] - 1}


_PIECES = ["Mr. ", "Rose ", "rose ", "the ", "Will ", "ROSE ", "won't ", '"', ", ", ". ", " ", "\n", "ıI ", "我", "-"]


@given(some.lists(some.lists(some.sampled_from(_PIECES), max_size=12).map("".join), min_size=2, max_size=4))
def test_short_works_read_as_one_text_give_what_each_gives_alone(texts):
    corpus = Corpus("short", tuple(Work(str(number), text + "so.", "A") for number, text in enumerate(texts)))
    layering = Layering(corpus)
    for name in ("char", "typed", "blanked", "shape", "word", "masked", "skeleton", "ending"):
        bundle = Bundle.of(layering, name, corpus, np.arange(len(texts)))
        for place, work in enumerate(corpus.works):
            alone = layering.layer(name, work)
            start, stop = bundle.edges[place : place + 2]
            first_word, last_word = bundle.word_edges[place : place + 2]
            assert bundle.layer.codes[start:stop].tolist() == alone.codes.tolist()
            assert (bundle.layer.word_starts[first_word : last_word + 1] - start).tolist() == alone.word_starts.tolist()
            assert list(map(bundle.layer.spell, range(start, stop))) == list(map(alone.spell, range(stop - start)))


def test_a_short_work_has_no_say_in_the_names_of_its_neighbours():
    known = one("The man sat by the door. " * 50)
    named = Work("named", "and then said Zorb to the man, and Zorb sat")
    plain = Work("plain", "Zorb is a word, and zorb is in lower case")
    layering = Layering(known)
    assert layering.names(named, plain).tolist() == [*layering.names(named), *layering.names(plain)]
    assert layering.names(named).sum() == 2 and not layering.names(plain).any()


@given(some.sets(some.integers(0, 11), min_size=1), some.sampled_from([50, 120]), some.sampled_from([20, 200]))
def test_some_short_works_are_counted_as_each_is_alone_whatever_was_counted_before(places, size, features):
    corpus = Corpus("short", tuple(Work(str(number), invented.prose(0, number, 300), "A") for number in range(12)))
    vocabulary = Vocabulary(Layering(corpus), "char", 3, features)
    segments = cut(word_counts(corpus), size)
    segments = segments[np.flatnonzero(np.isin(segments.work, list(places)))]

    expected = []
    for work, start, stop in zip(segments.work, segments.start, segments.stop, strict=True):
        word_starts = vocabulary.layering.layer("char", corpus.works[work]).word_starts
        columns = vocabulary.stream(corpus.works[work])[word_starts[start] : word_starts[stop]]
        expected.append(np.bincount(columns, minlength=features + 1)[:features])
    assert np.array_equal(vocabulary.count(corpus, segments).dense(), expected)


def test_a_work_without_words_lends_no_signs_to_its_neighbours():
    corpus = Corpus("short", (Work("a", "one two", "A"), Work("b", "?!", "A"), Work("c", "three", "A")))
    vocabulary = Vocabulary(Layering(corpus), "word", 1)
    assert vocabulary.count(corpus, whole(word_counts(corpus))).totals.tolist() == [2, 0, 1]


@given(some.text(" \n\t\u00a0-—,;.…’ﬁ1", max_size=30))
def test_folding_equals_plain_replacements(text):
    slow = re.sub("--+", " -- ", text.translate(str.maketrans(SIGNS)))
    slow = "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", slow))))
    slow = re.sub(r"\.(?: ?\.){2,}", lambda dots: dots[0].replace(" ", ""), re.sub(r"(?<!\S)-(?!\S)", "--", slow))
    assume("ﬁ-" not in text)
    assert fold_typography(text) == re.sub(" (?=[,;])", "", slow)


def test_editions_give_the_same_characters():
    editions = [
        "« Le cafe\u0301 — non… » dit\nl’ami ; bon !",
        '"Le café--non..." dit l\'ami; bon!',
        "‘Le café – non. . .’ dit l'ami; bon !",
    ]
    assert len({"".join(units(text, "char", mask="none")) for text in editions}) == 1


def test_names_are_masked_alike_in_a_work_and_in_a_new_sentence(corpus):
    text = "Quixley walked. The horse and I followed Quixley, but River waited."
    expected = "Ⓝ walked . the horse and i followed Ⓝ , but Ⓝ waited ."
    assert " ".join(units(text, "word", corpus)) == expected
    assert " ".join(units(corpus.works[0].text + ". " + text, "word", corpus)).endswith(expected)
    assert not [name for name in Vocabulary(Layering(corpus), "char", 3).names() if "zor" in name]


def test_the_skeleton_keeps_common_words_and_endings(corpus):
    assert units("The ostrich, and the yak", "ending", corpus) == ["the", "…ch", ",", "and", "the", "…ak"]
    assert units("the ostrich", "skeleton", corpus) == ["the", "…"]


@pytest.mark.parametrize(
    ("layer", "n"), [("char", 1), ("char", 3), ("char", 8), ("word", 1), ("word", 4), ("ending", 2)]
)
def test_counts_equal_scikit_learn(layer, n):
    texts = invented.corpus(2, 1, 600)
    vocabulary, joiner = Vocabulary(Layering(texts), layer, n), "" if layer == "char" else " "
    spelt = [units(work.text, layer, texts) for work in texts.works]
    peer = CountVectorizer(analyzer=lambda own: [joiner.join(own[at : at + n]) for at in range(len(own) - n + 1)])
    expected = peer.fit_transform(spelt).toarray()[:, [peer.vocabulary_[name] for name in vocabulary.names()]]
    assert len(vocabulary) == len(peer.vocabulary_)
    assert np.array_equal(vocabulary.count(texts, whole(word_counts(texts))).dense(), expected)
    assert np.array_equal(vocabulary.count(texts, blocks(word_counts(texts), 50)).dense().sum(0), expected.sum(0))
    assert np.array_equal(keys_of(vocabulary.names(), layer, n), vocabulary.index.keys[:-1])
    assert (np.diff(expected.sum(0)) <= 0).all()


def test_a_count_past_sixteen_bits():
    long = one("so " * 70_000)
    assert work_counts(Vocabulary(Layering(long), "word", 1), long).tolist() == [[70_000]]


@given(some.lists(some.integers(0, 2**64 - 1), unique=True), some.lists(some.integers(0, 2**64 - 1)))
def test_index_equals_a_list(keys, wanted):
    found = Index(np.array(keys, np.uint64)).find(np.array(wanted + keys, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else len(keys) for key in wanted + keys]


@given(some.lists(some.integers(1, 30_000), min_size=1, max_size=5), some.integers(100, 10_000))
def test_segments_stay_inside_their_works(words, size):
    words = np.array(words)
    for segments in (cut(words, size), windows(words, size, size // 2), blocks(words, size)):
        assert set(segments.work) == set(range(len(words)))
        assert (
            (segments.stop <= words[segments.work]).all()
            and (segments.words > 0).all()
            and (segments.words <= size).all()
        )
    tested = cut(words, size)[np.flatnonzero(cut(words, size).tested)]
    assert Counter(tested.work.tolist()) == dict(enumerate(np.maximum(words // size, 1)))


@given(some.integers(1, 500), some.integers(0, 5000))
def test_stretches_take_just_what_is_wanted(wanted, spare):
    taken = [row for start, stop in stretches(wanted + spare, wanted, 100) for row in range(start, stop)]
    assert len(set(taken)) == len(taken) == wanted and max(taken) < wanted + spare


def test_a_sample_is_of_the_work(corpus):
    few = sampled(corpus, 1000)
    assert set(word_counts(few)) == {1000}
    assert all(part.strip() in corpus.works[0].text for part in few.works[0].text.split("\n\n"))


@pytest.mark.parametrize(
    "features", ["char:0", "char:9", "word:2-1", "word:5", "topics:1", "topics:3-4", "colour", "char:", ""]
)
def test_bad_features_are_refused(features):
    with pytest.raises(StyloError):
        parse(features)
