"""The table behind a tree, a map or distances: works or slices of works, by words or n-grams."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from stylo_core.corpus.words import language_of, word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.families import FAMILIES, parse
from stylo_core.features.frequencies import MOST_WORDS, frequencies_of
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments, cut, whole
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.word_options import listed_tokens, pronouns_of
from stylo_core.features.wordlists import choose_words
from stylo_core.io.frequencies import Frequencies, culled, listed_columns, text_name
from stylo_core.runtime.cache import cached

WORDS = "words"
SHORTEST_SLICE = 100
MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class TextTable:
    """Frequencies, and where each row comes from.

    Attributes
    ----------
    frequencies
        Rows by features, in per cent of a row's words or n-grams. No two rows have one name.
    corpus
        What was counted.
    works
        Each row's work, by its place in the corpus.
    starts, stops
        Each row's first running word, and the word after its last.
    """

    frequencies: Frequencies
    corpus: Corpus = field(repr=False)
    works: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    def labels(self, column: str = "author") -> list[str | None]:
        """Each row's value in a metadata column, or None where its work has none."""
        return [self.corpus.works[work].label(column) for work in self.works]


def tabulate(
    corpus: Corpus,
    *,
    features: str = WORDS,
    slices: int | None = None,
    mfw: int = 100,
    culling: float = 0,
    words: Sequence[str] | None = None,
    drop_words: Sequence[str] = (),
    drop_pronouns: bool = False,
) -> TextTable:
    """Count the commonest words or n-grams in each work, or in each slice of each work.

    No work needs an author. As in stylo, names are not masked, unless the corpus is a pack and so knows none.

    Parameters
    ----------
    corpus
        Texts, a pack or a frequency table. With `slices`, one text is enough.
    features
        "words", or n-grams such as "char:4" or "word:2-3".
    slices
        The words in a slice, or None for whole works. A work's rest of under half a slice is dropped.
    mfw
        How many of the most frequent features are kept.
    culling
        Keep only features that are found in at least this per cent of the rows.
    words
        Use these features, in this order, and not the commonest.
    drop_words
        Leave out these words, and the word n-grams that hold one.
    drop_pronouns
        Leave out the language's personal pronouns too, as stylo's `delete.pronouns` does.

    Returns
    -------
    TextTable

    Examples
    --------
    >>> import stylo_core as stylo
    >>> papers = stylo.load("federalist", pack=True)
    >>> tabulate(papers, features="char:3", mfw=2).frequencies.features
    [' th', 'the']
    """
    rows = _rows(corpus, slices)
    names, values = _count(corpus, features, slices)
    dropped = list(drop_words)
    if drop_pronouns:
        dropped += pronouns_of(language_of(corpus))
    if dropped and "char" in features:
        raise StyloError("Words cannot be dropped from character n-grams; count words, or drop none.")
    dropped_tokens = set(listed_tokens(dropped, corpus))
    columns = _choose(names, values, culling, words, dropped_tokens)[:mfw]
    if len(rows) * len(columns) > MOST_CELLS:
        raise StyloError(
            f"{len(rows):,} texts by {len(columns):,} features are too many; take at most "
            f"{MOST_CELLS // len(rows):,} features, or fewer texts."
        )
    frequencies = Frequencies(
        _row_names(corpus, rows, is_sliced=slices is not None),
        [names[column] for column in columns],
        values[:, columns].toarray(),
    )
    return TextTable(frequencies, corpus, rows.work, rows.start, rows.stop)


def _rows(corpus: Corpus, slices: int | None) -> Segments:
    if not word_counts(corpus).any():
        raise StyloError("There is no text to count; add some works.")
    if slices is None:
        return whole(word_counts(corpus))
    if not corpus.source.has_lengths:
        corpus.need_text("Slicing")
    if slices < SHORTEST_SLICE:
        raise StyloError(f"A slice of {slices} words is too short to compare; take {SHORTEST_SLICE} or more.")
    if slices % corpus.source.block:
        corpus.need_text(f"A slice that is no multiple of {corpus.source.block} words")
    return cut(word_counts(corpus), slices)


def _vocabularies(corpus: Corpus, features: str) -> list[Vocabulary]:
    layering = Layering(corpus, corpus.source.mask or "none")
    if features == WORDS:
        return [choose_words(layering, "all", MOST_WORDS)]
    parts = parse(features)
    for family, _ in parts:
        if FAMILIES[family].build:
            raise StyloError(f"Distances cannot be taken on {family}; choose {WORDS}, or n-grams such as char:4.")
    return [Vocabulary(layering, family, n) for family, n in parts]


@cached(labels=False)
def _count(corpus: Corpus, features: str, slices: int | None) -> tuple[list[str], sparse.csc_array]:
    """The features, commonest first, and their frequencies in per cent."""
    if features == WORDS and slices is None and not corpus.source.has_text:
        stored = frequencies_of(corpus)
        return stored.features, sparse.csc_array(stored.values)
    rows = _rows(corpus, slices)
    names: list[str] = []
    sums = []
    tables = []
    for vocabulary in _vocabularies(corpus, features):
        counts = vocabulary.count(corpus, rows)
        table = sparse.csr_array(counts.sparse(), dtype=np.float64)
        totals = rows.words if features == WORDS else counts.totals
        names += vocabulary.names()
        sums.append(table.sum(axis=0))
        tables.append(sparse.diags_array(100 / np.maximum(totals, 1)) @ table)
    occurrences = np.concatenate(sums)
    commonest_first = np.lexsort((np.array(names, str), -occurrences))
    frequencies = sparse.hstack(tables, format="csc")
    return [names[column] for column in commonest_first], frequencies[:, commonest_first]


def _choose(
    names: list[str], values: sparse.csc_array, culling: float, words: Sequence[str] | None, dropped: set[str]
) -> np.ndarray:
    """The columns that `Frequencies.select` would keep, without the dense table that it needs."""
    columns = listed_columns(names, words)
    is_allowed = np.array([dropped.isdisjoint(names[column].split(" ")) for column in columns], bool)
    columns = columns[is_allowed]
    rows_with_feature = np.diff(values.indptr)[columns]
    return culled(columns, rows_with_feature, values.shape[0], culling)


def _row_names(corpus: Corpus, rows: Segments, is_sliced: bool) -> list[str]:
    names = [text_name(work.file) for work in corpus.works]
    uses = Counter(names)
    names = [name if uses[name] == 1 else work.file for name, work in zip(names, corpus.works, strict=True)]
    if not is_sliced:
        return names
    spans = zip(rows.work.tolist(), rows.start.tolist(), rows.stop.tolist(), strict=True)
    return [f"{names[work]} {start + 1}-{stop}" for work, start, stop in spans]
