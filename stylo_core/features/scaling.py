"""From a table of features to a block: the values that a model sees.

A count or a share becomes the square root of its relative frequency, centred, and divided by the square root of its
standard deviation. A signed value becomes its z-score. Each row is then brought to unit length.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stylo_core.features.counting import Counts
from stylo_core.features.dense import Vectors
from stylo_core.features.products import (
    BlockArrays,
    centred_product,
    dense_gram_times,
    lanes,
    packed_lanes,
    root_product,
    weighted_sums,
)
from stylo_core.runtime.identity import Identity, NoIdentityError, identify
from stylo_core.runtime.kernels import kernel

Table = Counts | Vectors
"""Segments by features, before scaling."""


@dataclass(frozen=True)
class Scaling:
    """What is learnt from one table's rows in order to scale any others.

    Attributes
    ----------
    mean
        What is subtracted from each feature.
    weight
        What each feature is then multiplied by. Zero for one that does not vary.
    unit_rows
        Whether each row is brought to one length. If not, rows have that length on average.
    length
        That length.
    """

    mean: np.ndarray
    weight: np.ndarray
    unit_rows: bool = True
    length: float = 1.0

    @staticmethod
    def fit(table: Table) -> Scaling:
        """Learn each feature's mean and weight from the rows of `table`."""
        sums, squares = group_sums(table, np.zeros(len(table), np.int64), 1)
        mean = sums[0] / len(table)
        variance = np.maximum(squares / len(table) - mean**2, 0)

        is_signed = table.is_signed
        varies = variance > (1e-12 if is_signed else 1e-6) * mean**2
        exponent = -0.5 if is_signed else -0.25
        weight = np.where(varies, np.where(varies, variance, 1) ** exponent, 0)

        # Shares are few, and how far a row of them lies from the mean is itself a cue.
        unit_rows = is_signed or isinstance(table, Counts)
        if not unit_rows:
            weight /= np.sqrt((weight**2 * variance).sum()) or 1
        length = table.length if isinstance(table, Vectors) else 1.0
        return Scaling(mean.astype(np.float32), weight.astype(np.float32), unit_rows, length)

    def apply(self, table: Table) -> Block:
        """Scale the rows of a table that has the same features."""
        if isinstance(table, Vectors):
            centred = (table.transformed() - self.mean) * self.weight
            unit = self._row_factors(np.einsum("ij,ij->i", centred, centred))
            return DenseBlock(table, self, unit, centred * unit[:, None])
        root = (1 / np.sqrt(np.maximum(table.totals, 1))).astype(np.float32)
        of_empty_row = ((self.mean * self.weight).astype(np.float64) ** 2).sum()
        squared = np.full(len(table), of_empty_row)
        _correct_squared_lengths(table.pointers, table.columns, table.values, root, self.mean, self.weight, squared)
        return CountBlock(table, self, self._row_factors(squared), root)

    def _row_factors(self, squared_lengths: np.ndarray) -> np.ndarray:
        if not self.unit_rows:
            return np.full(len(squared_lengths), self.length, np.float32)
        inverse = np.maximum(squared_lengths, 1e-9) ** -0.5
        return np.where(squared_lengths > 1e-9, self.length * inverse, 0).astype(np.float32)


class Block(ABC):
    """A scaled table. Models use it through these methods, and need not know whether it is sparse.

    Attributes
    ----------
    table
        The features before scaling.
    scaling
        How they were scaled.
    unit
        The factor that gave each row its length.
    origin
        What it was made from, if what is computed from it should be cached.
    """

    table: Table
    scaling: Scaling
    unit: np.ndarray
    origin: Identity | None

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache."""
        if self.origin is None:
            raise NoIdentityError
        return self.origin

    def __len__(self) -> int:
        return len(self.table)

    @property
    def width(self) -> int:
        """The number of features."""
        return self.table.width

    def made_from(self, origin: Identity | None) -> Block:
        """The same block with another `origin`."""
        return replace(self, origin=origin)  # type: ignore[type-var]

    def reweighted(self, factors: np.ndarray) -> Block:
        """With each feature's weight multiplied by its factor, and the rows brought to their length again."""
        weight = (self.scaling.weight * factors).astype(np.float32)
        return replace(self.scaling, weight=weight).apply(self.table)

    def at_length(self, length: float) -> Block:
        """With rows of this length."""
        block = replace(self.scaling, length=length).apply(self.table)
        return block.made_from(self.origin and identify(self.origin, length))

    @abstractmethod
    def dense(self) -> np.ndarray:
        """The scaled values, segments by features."""

    @abstractmethod
    def squared_lengths(self) -> np.ndarray:
        """Each row's inner product with itself."""

    @abstractmethod
    def uncentred(self) -> Any:
        """A SciPy sparse array that differs from `dense` only in that counts keep their mean, and so their zeros."""

    @abstractmethod
    def frequencies(self, *, relative: bool) -> Any:
        """The counts or the relative frequencies, as a SciPy sparse array. The features must not be signed."""

    @abstractmethod
    def times(self, matrix: np.ndarray) -> np.ndarray:
        """The block times a matrix with a row for each feature."""

    @abstractmethod
    def transposed_times(self, matrix: np.ndarray) -> np.ndarray:
        """The transposed block times a matrix with a row for each segment."""

    @abstractmethod
    def gram_times(self, matrix: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """`block[targets] @ block[sources].T @ matrix`, for rows given by number and up to `LANES` columns."""


@dataclass(frozen=True)
class CountBlock(Block):
    """Scaled counts, never filled in.

    Row i, column j is `(sqrt(count) * root[i] - mean[j]) * weight[j] * unit[i]`, where `root` is one over the square
    root of the row's total.
    """

    table: Counts
    scaling: Scaling
    unit: np.ndarray
    root: np.ndarray
    origin: Identity | None = None

    @property
    def counts(self) -> Counts:
        """The table, by the name of its kind."""
        return self.table

    @property
    def arrays(self) -> BlockArrays:
        """Its counts and its scaling, as the kernels of `products` take them."""
        table = self.table
        counts = (table.pointers, table.columns, table.values, table.roots)
        return BlockArrays(*counts, self.root, self.unit, self.scaling.mean, self.scaling.weight)

    def dense(self) -> np.ndarray:
        values = np.sqrt(self.table.dense())
        values *= self.root[:, None]
        values -= self.scaling.mean
        values *= self.scaling.weight
        values *= self.unit[:, None]
        return values

    def squared_lengths(self) -> np.ndarray:
        return (self.unit > 0) * np.float32(self.scaling.length**2)

    def uncentred(self) -> Any:
        return self.table.sparse().sqrt() * (self.root * self.unit)[:, None] * self.scaling.weight

    def frequencies(self, *, relative: bool) -> Any:
        counts = self.table.sparse()
        return counts * self.root[:, None] ** 2 if relative else counts

    def times(self, matrix: np.ndarray) -> np.ndarray:
        weighted = matrix * self.scaling.weight[:, None]
        product = root_product(self.table, weighted) * self.root[:, None]
        centre = np.einsum("j,jk->k", self.scaling.mean, weighted)
        return (product - centre) * self.unit[:, None]

    def transposed_times(self, matrix: np.ndarray) -> np.ndarray:
        scaled = matrix * self.unit[:, None]
        product = root_product(self.table, scaled * self.root[:, None], transposed=True)
        centre = np.outer(self.scaling.mean, scaled.sum(axis=0))
        return (product - centre) * self.scaling.weight[:, None]

    def gram_times(self, matrix: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        given = lanes(len(sources))
        given[:, : matrix.shape[1]] = matrix
        features = lanes(self.width)
        weighted_sums(self.arrays, sources, given, features)
        product = lanes(len(targets))
        centred_product(self.arrays, targets, features, packed_lanes(self.width), product)
        return product[:, : matrix.shape[1]]


@dataclass(frozen=True)
class DenseBlock(Block):
    """Scaled vectors, which `values` holds in full."""

    table: Vectors
    scaling: Scaling
    unit: np.ndarray
    values: np.ndarray
    origin: Identity | None = None

    def dense(self) -> np.ndarray:
        return self.values.copy()

    def squared_lengths(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.values, self.values)

    def uncentred(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array(self.values)

    def frequencies(self, *, relative: bool) -> Any:
        from scipy.sparse import csr_array

        assert self.table.totals is not None
        shares = self.table.values
        return csr_array(shares if relative else shares * self.table.totals[:, None], dtype=np.float32)

    def times(self, matrix: np.ndarray) -> np.ndarray:
        return self.values @ matrix

    def transposed_times(self, matrix: np.ndarray) -> np.ndarray:
        return self.values.T @ matrix

    def gram_times(self, matrix: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return dense_gram_times(self.values, matrix, sources, targets)


def group_sums(table: Table, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Sum a table's root frequencies, or its signed values, over groups of rows.

    Parameters
    ----------
    table
        Counts or vectors.
    group
        Each row's group. A row of group -1 is left out.
    groups
        The number of groups.

    Returns
    -------
    sums
        Groups by features: the sums of the values.
    squares
        For each feature, the sum of its squared values in all the groups together.
    """
    if isinstance(table, Counts):
        arrays = (table.pointers, table.columns, table.values, table.roots, table.totals)
        return _root_sums(*arrays, group, groups, table.width)
    from scipy.sparse import csr_array

    rows = np.flatnonzero(group >= 0)
    values = table.transformed()[rows].astype(np.float64)
    members = csr_array((np.ones(len(rows)), (group[rows], np.arange(len(rows)))), shape=(groups, len(rows)))
    return members @ values, np.einsum("ij,ij->j", values, values)


@kernel
def _root_sums(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    roots: np.ndarray,
    totals: np.ndarray,
    group: np.ndarray,
    groups: int,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    sums = np.zeros((groups, width))
    squares = np.zeros(width)
    for row in range(len(group)):
        if group[row] < 0:
            continue
        group_sum = sums[group[row]]
        share = 1 / max(totals[row], 1)
        root = np.sqrt(share)
        for entry in range(np.uint64(pointers[row]), np.uint64(pointers[row + 1])):
            group_sum[columns[entry]] += roots[values[entry]] * root
            squares[columns[entry]] += values[entry] * share
    return sums, squares


@kernel
def _correct_squared_lengths(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    root: np.ndarray,
    mean: np.ndarray,
    weight: np.ndarray,
    squared: np.ndarray,
) -> None:
    """From the squared length of an empty row to each row's own, entry by entry: (x - m)² = m² + x (x - 2m)."""
    for row in range(len(root)):
        total = 0.0
        for entry in range(np.uint64(pointers[row]), np.uint64(pointers[row + 1])):
            value = np.sqrt(np.float32(values[entry])) * root[row]
            column = columns[entry]
            total += value * (value - 2 * mean[column]) * weight[column] ** 2
        squared[row] += total
