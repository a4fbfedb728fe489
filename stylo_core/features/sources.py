"""Where counts come from: running text, or stored counts. Both answer the same four questions.

An n-gram is known by its *key*, a hash of how it is written, so the n-grams of one source can be counted in another.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from stylo_core.corpus.sampling import surveyed
from stylo_core.corpus.source import BlockCounts, StoredCounts
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.features.bundles import Bundle, bundles_of
from stylo_core.features.counting import Counts, Index, commonest, tally
from stylo_core.features.layers import OF_CHARACTERS, WITH_BLANKS, Layering
from stylo_core.features.lexicon import lexicon_of
from stylo_core.features.segments import Segments
from stylo_core.features.tagging import tag_corpus, tagger_for
from stylo_core.runtime.cache import cached
from stylo_core.runtime.kernels import kernel
from stylo_core.runtime.threads import each
from stylo_core.text.tokens import codes_of, ngram_keys

SURVEYED = 4_000_000
"""The commonest n-grams are found on at most about this many, in runs that are spread evenly over every work."""
_RUN = 500
_CHARACTERS_IN_A_WORD = 6
_MOST_WORDS_FOR_STREAMS = 2_000_000
"""Eight tables of characters then take 200 MB. Larger streams would push their own layers out of the cache."""


@dataclass(frozen=True)
class Ngrams:
    """A kind of n-gram: the runs of `n` units in one layer."""

    layering: Layering
    layer: str
    n: int

    @property
    def label(self) -> str:
        """The name of its table, such as "char:3"."""
        return f"{self.layer}:{self.n}"

    def keys_in(self, *works: Work) -> np.ndarray:
        """The key of the n-gram that begins at each unit of a text, or of several end to end."""
        return ngram_keys(self.layering.layer(self.layer, *works).codes, self.n)


@dataclass(frozen=True)
class CountSource(ABC):
    """Gives the n-grams of one corpus."""

    corpus: Corpus

    def prepare(self, ngrams: Ngrams) -> None:
        """Do any slow work now, on the caller's thread, where its progress is heard."""
        return

    @abstractmethod
    def commonest(self, ngrams: Ngrams, size: int) -> np.ndarray:
        """The keys of up to `size` n-grams, commonest first."""

    @abstractmethod
    def spell(self, ngrams: Ngrams, keys: np.ndarray) -> list[str]:
        """How some of the corpus's own n-grams are written."""

    @abstractmethod
    def supplies(self, ngrams: Ngrams, keys: np.ndarray) -> np.ndarray:
        """For each key, whether its count can be had."""

    @abstractmethod
    def count(self, ngrams: Ngrams, index: Index, segments: Segments) -> Counts:
        """Segments by the keys of an index. An n-gram belongs to the segment in which it begins."""


def source_of(corpus: Corpus) -> CountSource:
    """The source of a corpus's counts."""
    if stored := corpus.stored_counts:
        return _FromStoredCounts(corpus, stored)
    return _FromText(corpus)


@dataclass(frozen=True)
class _FromText(CountSource):
    def prepare(self, ngrams: Ngrams) -> None:
        layering = ngrams.layering
        if layering.is_tagged(ngrams.layer):
            tag_corpus(self.corpus, tagger_for(layering.known, layering.tagger))

    def commonest(self, ngrams: Ngrams, size: int) -> np.ndarray:
        corpus = surveyed(self.corpus)
        _FromText(corpus).prepare(ngrams)
        units = int(word_counts(corpus).sum()) * (_CHARACTERS_IN_A_WORD if ngrams.layer in OF_CHARACTERS else 1)
        one_in = -(-units // SURVEYED)

        def survey(numbered: tuple[int, np.ndarray]) -> np.ndarray:
            number, places = numbered
            keys = Bundle.of(ngrams.layering, ngrams.layer, corpus, places).keys(ngrams.n)
            if one_in <= 1:
                return keys
            starts = range(number % one_in * _RUN, len(keys), one_in * _RUN)
            return np.concatenate([np.empty(0, np.uint64), *(keys[start : start + _RUN] for start in starts)])

        return commonest(each(survey, enumerate(bundles_of(corpus))), size)

    def spell(self, ngrams: Ngrams, keys: np.ndarray) -> list[str]:
        """Only hashes are kept, so the texts are searched until each has been seen once."""
        index = Index(np.unique(keys))
        names = [""] * len(index)
        is_missing = np.append(np.ones(len(index), bool), False)
        joiner = "" if ngrams.layer in OF_CHARACTERS else " "
        corpus = surveyed(self.corpus)
        for places in bundles_of(corpus):
            if not is_missing.any():
                break
            bundle = Bundle.of(ngrams.layering, ngrams.layer, corpus, places)
            columns = index.find(ngram_keys(bundle.layer.codes, ngrams.n))
            columns[bundle.crossings(ngrams.n)] = len(index)
            positions = np.flatnonzero(is_missing[columns])
            new_columns, firsts = np.unique(columns[positions], return_index=True)
            is_missing[new_columns] = False
            for column, start in zip(new_columns.tolist(), positions[firsts].tolist(), strict=True):
                names[column] = joiner.join(map(bundle.layer.spell, range(start, start + ngrams.n)))
        return [names[place] for place in index.find(keys)]

    def supplies(self, ngrams: Ngrams, keys: np.ndarray) -> np.ndarray:
        return np.ones(len(keys), bool)

    def count(self, ngrams: Ngrams, index: Index, segments: Segments) -> Counts:
        is_small = word_counts(self.corpus).sum() <= _MOST_WORDS_FOR_STREAMS
        stream_of = _stream if is_small else _stream.compute

        def count_bundle(places: np.ndarray) -> Counts:
            bundle = Bundle.of(ngrams.layering, ngrams.layer, self.corpus, places)
            rows = slice(*np.searchsorted(segments.work, [places[0], places[-1] + 1]))
            works = np.searchsorted(places, segments.work[rows])
            starts = bundle.places(works, segments.start[rows], ngrams.n)
            stops = bundle.places(works, segments.stop[rows], ngrams.n)
            stream = stream_of(ngrams, index, *(self.corpus.works[place] for place in places.tolist()))
            return tally(stream, starts, stops, len(index))

        if stored := ngrams.layering.known.stored_counts:
            stored.check_comparable()
        self.prepare(ngrams)
        return Counts.stack(each(count_bundle, bundles_of(self.corpus, np.unique(segments.work))))


@cached(bulky=True, if_repeated=True, labels=False)
def _stream(ngrams: Ngrams, index: Index, *works: Work) -> np.ndarray:
    """The column of the n-gram at each unit of some works, end to end. It is the same for every segment size."""
    return index.find(ngrams.keys_in(*works)).astype(np.uint16)


@dataclass(frozen=True)
class _FromStoredCounts(CountSource):
    stored: StoredCounts

    def commonest(self, ngrams: Ngrams, size: int) -> np.ndarray:
        return self._index(ngrams).keys[:-1][:size]

    def spell(self, ngrams: Ngrams, keys: np.ndarray) -> list[str]:
        places = self._index(ngrams).find(keys)
        names = _stored_names(self.stored, ngrams.label)
        return [names[place] for place in places]

    def supplies(self, ngrams: Ngrams, keys: np.ndarray) -> np.ndarray:
        if self._lack(ngrams):
            return np.zeros(len(keys), bool)
        return self._index(ngrams).holds(keys)

    def count(self, ngrams: Ngrams, index: Index, segments: Segments) -> Counts:
        column_of_name = index.find(self._index(ngrams).keys[:-1])
        table = _stored_table(self.stored, ngrams.label)
        works = self.corpus.works
        blocks = np.concatenate([np.array(work.blocks, np.int64) for work in works])
        first_of_work = np.cumsum([0, *(len(work.blocks) for work in works)])[segments.work]
        firsts = first_of_work + segments.start // self.stored.block
        stops = first_of_work - (-segments.stop // self.stored.block)
        stops = np.minimum(stops, first_of_work + np.array([len(work.blocks) for work in works])[segments.work])
        totals_before = np.concatenate([[0], np.cumsum(table.totals[blocks])])
        weights = np.empty(0, np.uint16) if table.weights is None else table.weights
        entries_before = np.concatenate([[0], np.cumsum(np.diff(table.edges)[blocks])])
        room = int(np.minimum(entries_before[stops] - entries_before[firsts], len(index)).sum())
        pointers, columns, values = _add_blocks(
            table.columns, weights, table.edges, blocks, firsts, stops, column_of_name, len(index), room
        )
        if values.max(initial=0) <= np.iinfo(np.uint16).max:
            values = values.astype(np.uint16)
        return Counts(pointers, columns, values, totals_before[stops] - totals_before[firsts], len(index))

    def _index(self, ngrams: Ngrams) -> Index:
        if lack := self._lack(ngrams):
            raise StyloError(
                f"The {self.stored.kind} {self.corpus.name} holds no {lack}; "
                f"choose other features or settings, or {self.stored.remedy}."
            )
        return _stored_index(self.stored, ngrams.layer, ngrams.n)

    def _lack(self, ngrams: Ngrams) -> str | None:
        """What would be needed to give these n-grams with the meaning that they have in their layering."""
        layering = ngrams.layering
        known = layering.known
        if not self.stored.holds(ngrams.label):
            return f"{ngrams.label} counts"
        if layering.words.drops_words and ngrams.layer != "word":
            return f"{ngrams.label} counts from which words can be left out"
        # A table that masks nothing serves the default setting too, since it can do no other.
        if layering.mask not in (self.stored.mask, "capitals"):
            return "counts with another way of masking names, which needs the full text"
        if known.source is self.stored:
            return None
        if known.source.rule.has_signs != self.stored.rule.has_signs:
            return f"counts that can be set beside those of {known.name}"
        if ngrams.layer in WITH_BLANKS and not _have_same_common_words(known, self.corpus):
            return f"{ngrams.label} counts with the same commonest words as {known.name}"
        return None


def _have_same_common_words(first: Corpus, second: Corpus) -> bool:
    return np.array_equal(np.sort(lexicon_of(first).common.keys), np.sort(lexicon_of(second).common.keys))


@cached()
def _stored_names(source: StoredCounts, table: str) -> list[str]:
    return source.strings(f"{table}/names")


@cached()
def _stored_index(source: StoredCounts, layer: str, n: int) -> Index:
    return Index(keys_of(_stored_names(source, f"{layer}:{n}"), layer, n))


@cached()
def _stored_table(source: StoredCounts, table: str) -> BlockCounts:
    return source.table(table)


def keys_of(names: list[str], layer: str, n: int) -> np.ndarray:
    """The keys of n-grams so written: characters run together, and other units parted by spaces."""
    if layer in OF_CHARACTERS:
        codes = np.frombuffer("".join(names).encode("utf-32-le", "replace"), np.uint32).copy()
    elif n == 1:
        codes = codes_of(names)
    else:
        codes = codes_of([unit for name in names for unit in name.split(" ")])
    if len(codes) != n * len(names):
        raise StyloError(f"The names of the {layer}:{n} counts are damaged; get a fresh copy, or export it again.")
    return ngram_keys(codes, n)[::n].copy()


@kernel
def _add_blocks(
    names: np.ndarray,
    weights: np.ndarray,
    edges: np.ndarray,
    blocks: np.ndarray,
    firsts: np.ndarray,
    stops: np.ndarray,
    column_of_name: np.ndarray,
    width: int,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sparse table whose row i is the sum of `blocks[firsts[i]:stops[i]]`. The column `width` is thrown away.

    `room` is the most entries that it can have.
    """
    columns = np.empty(room + 1, np.uint16)
    values = np.empty(room + 1, np.uint32)
    pointers = np.zeros(len(firsts) + 1, np.int64)
    sums = np.zeros(width + 1, np.int64)
    sums[width] = 1
    end = 0
    for row in range(len(firsts)):
        for block in blocks[firsts[row] : stops[row]]:
            for at in range(edges[block], edges[block + 1]):
                column = column_of_name[names[at]]
                # The column is always written, and kept only if it is new: that is quicker than a branch.
                columns[end] = column
                end += sums[column] == 0
                sums[column] += weights[at] if len(weights) else 1
        for at in range(pointers[row], end):
            values[at] = sums[columns[at]]
            sums[columns[at]] = 0
        pointers[row + 1] = end
    return pointers, columns[:end].copy(), values[:end].copy()
