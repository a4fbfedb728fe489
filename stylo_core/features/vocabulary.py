"""The commonest n-grams of one layer and order in some known works, and their counts in any corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.features.counting import Counts, Index
from stylo_core.features.layers import GAP, Layering
from stylo_core.features.segments import Segments, whole
from stylo_core.features.sources import Ngrams, source_of
from stylo_core.runtime.cache import cached
from stylo_core.text.tokens import codes_of

SIZE = 8000
"""The n-grams that are kept of each layer and order, by default."""
_CANDIDATES = 50_000
"""The n-grams that are looked through, commonest first, when a word list rules some out."""


@dataclass(frozen=True)
class Vocabulary:
    """The columns of one table of counts. It is learnt from `layering.known` when it is first used.

    Attributes
    ----------
    layering
        The known works, and how a text becomes layers. Its word lists and culling apply here.
    layer, n
        The n-grams are runs of `n` units of this layer.
    size
        The most n-grams to keep.
    chosen
        The ranks that are kept, where not all are.
    """

    layering: Layering
    layer: str
    n: int
    size: int = SIZE
    chosen: tuple[int, ...] | None = None

    @property
    def ngrams(self) -> Ngrams:
        return Ngrams(self.layering, self.layer, self.n)

    @property
    def label(self) -> str:
        """The name of its table, such as "char:3"."""
        return self.ngrams.label

    @property
    def index(self) -> Index:
        """Finds the column of an n-gram's key."""
        return _index(self)

    def __len__(self) -> int:
        return len(self.index)

    def keep(self, columns: Iterable[int]) -> Vocabulary:
        """The vocabulary of just these columns, in this order."""
        ranks = [int(column) if self.chosen is None else self.chosen[column] for column in columns]
        return replace(self, chosen=tuple(ranks))

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        """How features are written. Finding that out costs a search, so ask only for those that are shown."""
        if columns is None:
            return _all_names(self)
        return source_of(self.layering.known).spell(self.ngrams, self.index.keys[list(columns)])

    def stream(self, work: Work) -> np.ndarray:
        """The column of the n-gram at each unit of a text's layer, or `len(self)` where it is no feature."""
        return self.index.find(self.ngrams.keys_in(work))

    def count(self, corpus: Corpus, segments: Segments) -> Counts:
        """Count the features in the segments of any corpus.

        Parameters
        ----------
        corpus
            Texts or stored counts. It need not be the corpus that the vocabulary was learnt from.
        segments
            Ranges of its works. In stored counts they are widened to whole blocks.

        Returns
        -------
        Counts
            Segments by features. A column that stored counts do not hold is zero: see `supplied_by`.

        Raises
        ------
        StyloError
            If stored counts do not hold this table at all.
        """
        return source_of(corpus).count(self.ngrams, self.index, segments)

    def supplied_by(self, corpus: Corpus) -> np.ndarray:
        """For each column, whether a corpus can give its counts. Text gives all, and a pack those that it stores."""
        return source_of(corpus).supplies(self.ngrams, self.index.keys[:-1])

    def prepare(self, corpus: Corpus, segments: Segments) -> None:
        """Tag what needs it. Done ahead, on the caller's thread, its progress is heard."""
        source_of(corpus).prepare(self.ngrams)


@cached(labels=False)
def _index(vocabulary: Vocabulary) -> Index:
    if vocabulary.chosen is not None:
        return Index(replace(vocabulary, chosen=None).index.keys[list(vocabulary.chosen)])
    ngrams = vocabulary.ngrams
    options = vocabulary.layering.words
    source = source_of(vocabulary.layering.known)
    if options.drops_words:
        keys = _without_dropped_words(ngrams, source.commonest(ngrams, max(_CANDIDATES, vocabulary.size)))
    else:
        keys = source.commonest(ngrams, vocabulary.size)
    keys = keys[: vocabulary.size]
    if options.culling:
        keys = _culled(ngrams, keys, options.culling)
    return Index(keys)


def _without_dropped_words(ngrams: Ngrams, keys: np.ndarray) -> np.ndarray:
    """In a text's layer those words are gaps. In stored counts they still stand in the n-grams' names."""
    names = source_of(ngrams.layering.known).spell(ngrams, keys)
    is_dropped = np.array([GAP in name for name in names], bool)
    if ngrams.layer == "word":
        units = [name.split(" ") for name in names]
        name_of_unit = np.repeat(np.arange(len(names)), list(map(len, units)))
        codes = codes_of([unit for own in units for unit in own])
        is_dropped[name_of_unit[ngrams.layering.words.dropped(codes)]] = True
    return keys[~is_dropped]


def _culled(ngrams: Ngrams, keys: np.ndarray, per_cent: float) -> np.ndarray:
    """The keys that occur in at least so many per cent of the known works."""
    known = ngrams.layering.known
    counts = source_of(known).count(ngrams, Index(keys), whole(word_counts(known)))
    works_with_key = np.bincount(counts.columns, minlength=len(keys))
    return keys[100 * works_with_key >= per_cent * len(known.works)]


@cached(labels=False)
def _all_names(vocabulary: Vocabulary) -> list[str]:
    return vocabulary.names(range(len(vocabulary)))
