"""Counts in whole works."""

from collections.abc import Sequence

import numpy as np

from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.counting import Index
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments, whole
from stylo_core.features.sources import Ngrams, keys_of, source_of
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.wordlists import choose_words
from stylo_core.io.frequencies import Frequencies, text_name
from stylo_core.runtime.cache import cached
from stylo_core.text.tokens import phrase_tokens

MOST_WORDS = 5000


def work_counts(vocabulary: Vocabulary, corpus: Corpus) -> np.ndarray:
    """The counts of a vocabulary's features, as works by features."""
    return vocabulary.count(corpus, whole(word_counts(corpus))).dense()


def true_counts(corpus: Corpus, words: Sequence[str], segments: Segments) -> np.ndarray:
    """Count words with no masking, so that *national* includes *National*.

    Parameters
    ----------
    corpus
        Texts or stored counts. A pack of format 1 has only its masked counts, and gives those.
    words
        Single words, in any case. They are cut by the corpus's own rule.
    segments
        Ranges of its works.

    Returns
    -------
    numpy.ndarray
        Segments by words. A column is NaN if its word is several tokens, or if a pack does not hold it.
    """
    rule = corpus.source.rule
    tokens = [phrase_tokens(word, rule, divided=corpus.is_divided) for word in words]
    keys = keys_of([" ".join(own) for own in tokens], "word", 1)
    index = Index(np.unique(keys))
    counts = _unmasked_counts(corpus, index, segments)
    is_known = source_of(corpus).supplies(Ngrams(_least_masked(corpus), "word", 1), keys)
    is_known &= np.array([len(own) == 1 for own in tokens], bool)
    return np.where(is_known, counts[:, index.find(keys)], np.nan)


def word_counts_in_works(corpus: Corpus, words: Sequence[str]) -> np.ndarray:
    """`true_counts` in whole works, as works by words. Divide by `word_counts(corpus)` for rates."""
    return true_counts(corpus, words, whole(word_counts(corpus)))


def frequencies_of(corpus: Corpus, most: int = MOST_WORDS) -> Frequencies:
    """The table of word frequencies that stylo would make.

    As in stylo, names are not masked. A pack knows no names, so its table has only ordinary words.

    Parameters
    ----------
    corpus
        Texts or stored counts.
    most
        The number of words, up to 5,000.

    Returns
    -------
    Frequencies
        Texts by words, commonest first, in per cent of each text's running words.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> frequencies_of(stylo.load("federalist", pack=True), 3).features
    ['the', 'of', 'to']
    """
    table = _count_words(corpus)
    texts = [text_name(work.file) for work in corpus.works]
    return Frequencies(texts, table.features[:most], table.values[:, :most])


def commonest_words(corpus: Corpus, most: int) -> Vocabulary:
    """Up to so many of a corpus's commonest words, with names among them if it has its texts."""
    return choose_words(_least_masked(corpus), "all", most)


@cached(on_disk=True, labels=False)
def _count_words(corpus: Corpus) -> Frequencies:
    vocabulary = commonest_words(corpus, MOST_WORDS)
    lengths = word_counts(corpus)
    works = whole(lengths)
    counts = _unmasked_counts(corpus, vocabulary.index, works).astype(np.float64)
    if not corpus.source.has_lengths:
        lengths = vocabulary.count(corpus, works).totals
    names = np.array(vocabulary.names())
    order = np.lexsort((names, -counts.sum(axis=0)))
    return Frequencies([], names[order].tolist(), 100 * counts[:, order] / np.maximum(lengths, 1)[:, None])


def _least_masked(corpus: Corpus) -> Layering:
    return Layering(corpus, corpus.source.mask or "none")


def _unmasked_counts(corpus: Corpus, index: Index, segments: Segments) -> np.ndarray:
    """A pack keeps the masked uses of its ordinary words in a table of their own."""
    layering = _least_masked(corpus)
    source = source_of(corpus)
    counts = source.count(Ngrams(layering, "word", 1), index, segments).dense()
    if layering.mask != "none" and corpus.source.holds("masked:1"):
        counts += source.count(Ngrams(layering, "masked", 1), index, segments).dense()
    return counts
