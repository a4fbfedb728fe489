"""The design matrix: segments by all the chosen features, as a model sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from stylo_core.corpus.sampling import LARGE
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.counting import Counts, Pile
from stylo_core.features.dense import Vectors
from stylo_core.features.gram import cross_gram, lower_gram, symmetric_matrix
from stylo_core.features.products import LANES
from stylo_core.features.scaling import Block, Scaling, Table
from stylo_core.features.segments import Segments
from stylo_core.runtime import jobs
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import identify
from stylo_core.runtime.threads import each, one_blas_thread

MOST_FOR_GRAM = 4000
"""Past so many segments, a Gram matrix seldom saves what it costs."""
LARGEST_GRAM = 10_000
"""Past so many segments, it is never formed."""
_WORDS_AT_ONCE = 2_000_000
_FEW_ROWS = 100


class Extractor(Protocol):
    """What gives one table of features. It is a frozen dataclass, so that its results can be cached."""

    @property
    def label(self) -> str:
        """Such as "char:3"."""

    def __len__(self) -> int:
        """The number of features."""

    def prepare(self, corpus: Corpus, segments: Segments) -> None:
        """Do slow work for these segments ahead, on the caller's thread, where its progress is heard."""

    def count(self, corpus: Corpus, segments: Segments) -> Table:
        """The segments by the features."""

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        """How these features, or all, are written."""


@dataclass(frozen=True)
class Design:
    """Blocks side by side, each divided by the root of their number, so that its Gram matrix is the mean of theirs.

    Attributes
    ----------
    extractors
        What gave each block.
    tables
        The blocks.
    segments
        What each row is.
    """

    extractors: Sequence[Extractor]
    tables: Sequence[Block]
    segments: Segments

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache."""
        return self.tables

    @staticmethod
    def fit(extractors: Sequence[Extractor], corpus: Corpus, segments: Segments, *, keep: bool = True) -> Design:
        """Count features in segments, and scale them by those same segments.

        Parameters
        ----------
        extractors
            One for each block.
        corpus, segments
            The works, and the ranges of them that become rows.
        keep
            Whether to cache the blocks, and what is later computed from them.
        """
        for extractor in extractors:
            extractor.prepare(corpus, segments)
        if word_counts(corpus).sum() > LARGE:
            pairs = zip(extractors, _count_in_one_pass(extractors, corpus, segments), strict=True)
            blocks = each(lambda pair: _scaled(*pair, corpus, segments), pairs)
        else:
            make_block = _block if keep else _block.compute
            blocks = each(lambda extractor: make_block(extractor, corpus, segments), extractors)
        if not keep:
            blocks = [block.made_from(None) for block in blocks]
        return Design(extractors, blocks, segments)

    @staticmethod
    def stack(designs: Sequence[Design]) -> Design:
        """The rows of several designs of one `Space`, in order, whatever sources they were counted from.

        Each design's works are numbered on from the highest of the design before.
        """
        first = designs[0]
        for other in designs[1:]:
            first._check_same_space(other)
        columns = zip(*(design.tables for design in designs), strict=True)
        segments = Segments.stack([design.segments for design in designs])
        return Design(first.extractors, each(_stack_blocks, columns), segments)

    def __len__(self) -> int:
        return len(self.segments)

    @property
    def edges(self) -> np.ndarray:
        """Where each block's columns begin, then the end."""
        return np.cumsum([0, *(block.width for block in self.tables)])

    @property
    def width(self) -> int:
        """The number of features."""
        return int(self.edges[-1])

    @property
    def share(self) -> float:
        """What each block's values are multiplied by."""
        return float(len(self.tables) ** -0.5)

    def reweighted(self, factors: Sequence[np.ndarray]) -> Design:
        """With each feature's weight multiplied by a factor. `factors` has an array for each block."""
        pairs = zip(self.tables, factors, strict=True)
        return replace(self, tables=each(lambda pair: pair[0].reweighted(pair[1]), pairs))

    def weighted(self, shares: Sequence[float]) -> Design:
        """The design whose Gram matrix is the mean of the blocks' matrices, weighted in proportion to `shares`."""
        lengths = np.sqrt(np.asarray(shares) / np.mean(shares)).tolist()
        pairs = zip(self.tables, lengths, strict=True)
        return replace(self, tables=each(lambda pair: pair[0].at_length(pair[1]), pairs))

    def rows(self, rows: np.ndarray) -> Design:
        """Only these rows, scaled as they were."""
        blocks = [block.scaling.apply(block.table[rows]) for block in self.tables]
        return Design(self.extractors, blocks, self.segments[rows])

    def gram(self) -> np.ndarray:
        """The inner product of every row with every row, to four decimals. It is shared, and must not be changed."""
        return _mean_gram(self)

    def writable_gram(self) -> np.ndarray:
        """`gram`, made anew for a caller who will overwrite it, so that no second matrix of its size is needed."""
        return _mean_gram.compute(self)

    def precise_gram(self) -> np.ndarray:
        """`gram` to six decimals, for a factorisation that has no penalty to outweigh the rounding."""
        return _precise_gram(self)

    def squared_lengths(self) -> np.ndarray:
        """The diagonal of `gram`."""
        return np.mean([block.squared_lengths() for block in self.tables], axis=0)

    @one_blas_thread
    def cross_gram(self, other: Design) -> np.ndarray:
        """The inner products of these rows with those of another design of the same `Space`: rows by other rows."""
        self._check_same_space(other)
        total = cross_gram(self.tables, other.tables)
        total /= len(self.tables)
        return total

    def dense(self) -> np.ndarray:
        """The whole matrix, filled in."""
        return np.hstack([block.dense() * self.share for block in self.tables])

    def times(self, matrix: np.ndarray) -> np.ndarray:
        """The design times a matrix with a row for each feature."""
        pairs = zip(self.tables, np.split(matrix, self.edges[1:-1]), strict=True)
        products = each(lambda pair: pair[0].times(pair[1]), pairs)
        return np.sum(products, axis=0) * self.share

    def transposed_times(self, matrix: np.ndarray) -> np.ndarray:
        """The transposed design times a matrix with a row for each segment."""
        products = each(lambda block: block.transposed_times(matrix), self.tables)
        return np.vstack(products) * self.share

    def gram_times(self, matrix: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """`gram()[targets][:, sources] @ matrix` for rows given by their numbers, without forming the Gram matrix."""
        total = np.zeros((len(targets), matrix.shape[1]), np.float32)

        def fill(first: int) -> None:
            columns = slice(first, first + LANES)
            for product in each(lambda block: block.gram_times(matrix[:, columns], sources, targets), self.tables):
                total[:, columns] += product

        if len(targets):
            each(fill, range(0, matrix.shape[1], LANES))
        total /= len(self.tables)
        return total

    def names(self, columns: Sequence[int]) -> list[tuple[str, str]]:
        """The block's label and the feature's name, for each column."""
        edges = self.edges
        block_numbers = np.searchsorted(edges, columns, "right") - 1
        named: dict[int, tuple[str, str]] = {}
        for number in np.unique(block_numbers):
            extractor = self.extractors[number]
            wanted = np.asarray(columns)[block_numbers == number]
            names = extractor.names((wanted - edges[number]).tolist())
            for column, name in zip(wanted.tolist(), names, strict=True):
                named[column] = (extractor.label, name)
        return [named[column] for column in columns]

    @one_blas_thread
    def plane(self) -> np.ndarray:
        """Each row's place on the first two principal axes. Each axis points to where its outliers lie."""
        from scipy.sparse.linalg import eigsh

        gram = self.gram()
        if len(self) > _FEW_ROWS and gram.any():
            start = np.random.default_rng(0).standard_normal(len(self))
            values, vectors = eigsh(gram, k=2, which="LA", v0=start, tol=1e-3)
        else:
            values, vectors = np.linalg.eigh(gram)
        largest = np.argsort(-values)[:2]
        points = vectors[:, largest] * np.sqrt(np.maximum(values[largest], 0))
        is_skewed_left = (points**3).sum(axis=0) < 0
        return points * np.where(is_skewed_left, -1, 1)

    def _check_same_space(self, other: Design) -> None:
        for ours, theirs in zip(self.tables, other.tables, strict=True):
            if ours.scaling is not theirs.scaling and identify(ours.scaling) != identify(theirs.scaling):
                raise ValueError("the designs were scaled differently; place both in one Space")


@dataclass(frozen=True)
class Space:
    """What a design has learnt about its features, without its rows: enough to place new texts beside it.

    Attributes
    ----------
    extractors, scalings
        One of each for every block.
    """

    extractors: Sequence[Extractor]
    scalings: Sequence[Scaling]

    @staticmethod
    def of(design: Design) -> Space:
        """The space in which a design's rows lie."""
        return Space(design.extractors, [block.scaling for block in design.tables])

    @property
    def nbytes(self) -> int:
        """The memory that it holds of its own."""
        return sum(2 * scaling.mean.nbytes for scaling in self.scalings)

    def place(self, corpus: Corpus, segments: Segments) -> Design:
        """Count the same features in other segments, and scale them as the first were."""
        for extractor in self.extractors:
            extractor.prepare(corpus, segments)
        pairs = zip(self.extractors, self.scalings, strict=True)
        blocks = [scaling.apply(extractor.count(corpus, segments)) for extractor, scaling in pairs]
        return Design(self.extractors, blocks, segments)


@cached(bulky=True, labels=False)
def _block(extractor: Extractor, corpus: Corpus, segments: Segments) -> Block:
    return _scaled(extractor, extractor.count(corpus, segments), corpus, segments)


def _scaled(extractor: Extractor, table: Table, corpus: Corpus, segments: Segments) -> Block:
    block = Scaling.fit(table).apply(table)
    return block.made_from(identify(extractor, corpus, segments, labels=False))


def _stack_blocks(blocks: Sequence[Block]) -> Block:
    tables = [block.table for block in blocks]
    counts = [table for table in tables if isinstance(table, Counts)]
    vectors = [table for table in tables if isinstance(table, Vectors)]
    return blocks[0].scaling.apply(Counts.stack(counts) if counts else Vectors.stack(vectors))


@cached(bulky=True)
def _lower_gram(block: Block) -> np.ndarray:
    return lower_gram([block])


@cached(bulky=True)
def _mean_gram(design: Design) -> np.ndarray:
    # The blocks' own matrices serve the next design too. Of a large one, they would take too much memory to keep.
    if len(design) <= MOST_FOR_GRAM and all(block.origin for block in design.tables):
        triangles = [_lower_gram(block) for block in design.tables]
    else:
        triangles = [lower_gram(design.tables)]
    return symmetric_matrix(triangles, len(design), len(design.tables))


@cached(bulky=True)
def _precise_gram(design: Design) -> np.ndarray:
    return symmetric_matrix([lower_gram(design.tables, rounded=False)], len(design), len(design.tables))


def _count_in_one_pass(extractors: Sequence[Extractor], corpus: Corpus, segments: Segments) -> list[Table]:
    """A large corpus's layers do not fit in the cache, so every table is counted while a few works are at hand."""
    batch_of_work = np.cumsum(word_counts(corpus)) // _WORDS_AT_ONCE
    batch = batch_of_work[segments.work]
    piles = [Pile() for _ in extractors]
    vectors: list[list[Vectors]] = [[] for _ in extractors]
    for number in np.unique(batch):
        jobs.report("Counting", int(number), int(batch[-1]) + 1)
        at_hand = segments[np.flatnonzero(batch == number)]
        for extractor, pile, parts in zip(extractors, piles, vectors, strict=True):
            table = extractor.count(corpus, at_hand)
            if isinstance(table, Counts):
                pile.add([table])
            else:
                parts.append(table)
    return [Vectors.stack(parts) if parts else pile.counts() for pile, parts in zip(piles, vectors, strict=True)]
