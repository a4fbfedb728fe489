"""Sparse counts times a dense matrix, `LANES` columns at a time: the inner loop of every fit."""

from typing import Any, NamedTuple

import numpy as np

from stylo_core.features.counting import Counts
from stylo_core.runtime.kernels import inlined, kernel
from stylo_core.runtime.numba_compat import LANES, PACKED_RANGE, larger, load, splat, store

_CACHE_LINE = 64
_FLOAT = np.dtype(np.float32).itemsize
_TINY = 1e-20
"""Stands for the largest value of a lane of zeros, which is divided by."""


class BlockArrays(NamedTuple):
    """A `CountBlock`, as kernels take it: the arrays of its `Counts`, of its rows, and of its `Scaling`."""

    pointers: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    roots: np.ndarray
    root: np.ndarray
    unit: np.ndarray
    mean: np.ndarray
    weight: np.ndarray


def root_product(counts: Counts, matrix: np.ndarray, *, transposed: bool = False) -> np.ndarray:
    """The square roots of the counts, or their transpose, times a matrix."""
    rows, inner = (counts.width, len(counts)) if transposed else (len(counts), counts.width)
    if len(matrix) != inner:
        raise ValueError(f"a matrix of {len(matrix)} rows cannot multiply {inner} columns")
    parts = []
    for first in range(0, matrix.shape[1], LANES):
        width = min(LANES, matrix.shape[1] - first)
        given = lanes(inner)
        given[:, :width] = matrix[:, first : first + LANES]
        product = lanes(rows)
        multiply(counts.pointers, counts.columns, counts.values, counts.roots, given, product, transposed)
        parts.append(product[:, :width])
    return parts[0] if len(parts) == 1 else np.hstack(parts)


def dense_gram_times(table: np.ndarray, matrix: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """`table[targets] @ table[sources].T @ matrix`, without a copy of the table."""
    spread = np.zeros((len(table), matrix.shape[1]), table.dtype)
    spread[sources] = matrix
    return (table @ (table.T @ spread))[targets]


def lanes(rows: int) -> np.ndarray:
    """Zeros, `LANES` wide, whose rows begin on the processor's cache lines."""
    room = np.zeros(rows * LANES + _CACHE_LINE // _FLOAT, np.float32)
    offset = -room.ctypes.data % _CACHE_LINE // _FLOAT
    return room[offset : offset + rows * LANES].reshape(rows, LANES)


def packed_lanes(rows: int) -> np.ndarray:
    """Room for so many vectors in 16 bits a lane. A product waits for memory, and these take half as much."""
    return lanes(-(-rows // 2)).view(np.int32).reshape(-1, LANES // 2)[:rows]


@kernel
def multiply(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    roots: np.ndarray,
    given: np.ndarray,
    product: np.ndarray,
    transposed: bool,
) -> None:
    """Write to `product` the roots of sparse counts times `given`; or, if `transposed`, add their transpose's."""
    for row in range(len(pointers) - 1):
        if transposed:
            _scatter(pointers[row], pointers[row + 1], columns, values, roots, load(given, row), product)
        else:
            store(product, row, _gather(pointers[row], pointers[row + 1], columns, values, roots, given))


@kernel
def strip_products(
    left: BlockArrays,
    right: BlockArrays,
    strips: np.ndarray,
    dense: np.ndarray,
    packed: np.ndarray,
    stacked: np.ndarray,
) -> None:
    """Add inner products of the rows of two blocks to strips of `stacked`.

    Parameters
    ----------
    left, right
        Blocks that were scaled alike.
    strips
        Which strips of `left @ right.T`, and where they lie in `stacked`, as `gram.py` explains.
    dense, packed
        Room for a row for each feature: from `lanes`, and as for `centred_product`.
    """
    rows = np.arange(len(left.unit))
    for first, start, stop in strips:
        _fill_in(right, first, dense)
        centred_product(left, rows[len(rows) - (stop - start) :], dense, packed, stacked[start:stop])


@kernel
def centred_product(
    block: BlockArrays, rows: np.ndarray, given: np.ndarray, packed: np.ndarray, product: np.ndarray
) -> None:
    """Add to `product` some rows of a block, without their features' weights, times `given`.

    `given` is first copied into `packed`, with each lane scaled by its largest value. If `packed` is from
    `packed_lanes`, that rounds it to 16-bit fixed point, and an inner product of unit vectors keeps four decimals.
    """
    pointers, columns, values, roots, root, unit, mean, _ = block
    largest = splat(_TINY)
    for column in range(len(given)):
        vector = load(given, column)
        largest = larger(largest, larger(vector, -1 * vector))

    factor = PACKED_RANGE / largest
    centre = splat(0)
    for column in range(len(given)):
        store(packed, column, factor * load(given, column))
        centre += mean[column] * load(packed, column)

    step = largest / PACKED_RANGE
    for place, row in enumerate(rows):
        uncentred = root[row] * _gather(pointers[row], pointers[row + 1], columns, values, roots, packed)
        store(product, place, load(product, place) + unit[row] * step * (uncentred - centre))


@kernel
def weighted_sums(block: BlockArrays, rows: np.ndarray, given: np.ndarray, features: np.ndarray) -> None:
    """Write to `features`, which must be zeros, `block[rows].T @ given` times each feature's weight once more.

    `centred_product` of the result is then the Gram matrix times `given`.
    """
    pointers, columns, values, roots, root, unit, mean, weight = block
    column_sums = splat(0)
    for place, row in enumerate(rows):
        scaled = unit[row] * load(given, place)
        column_sums += scaled
        _scatter(pointers[row], pointers[row + 1], columns, values, roots, root[row] * scaled, features)

    for column in range(len(features)):
        centred = load(features, column) - mean[column] * column_sums
        store(features, column, centred * weight[column] * weight[column])


@inlined
def _fill_in(block: BlockArrays, first: int, dense: np.ndarray) -> None:
    """Write the rows from `first` on as the columns of `dense`, centred, and weighted for both sides of a product."""
    pointers, columns, values, roots, root, unit, mean, weight = block
    rows = range(first, min(first + LANES, len(unit)))
    units = np.zeros((1, LANES), np.float32)
    for row in rows:
        units[0, row - first] = unit[row]
    for column in range(len(dense)):
        store(dense, column, -mean[column] * weight[column] ** 2 * load(units, 0))
    for row in rows:
        factor = root[row] * unit[row]
        lane = np.uint64(row - first)
        for entry in range(np.uint64(pointers[row]), np.uint64(pointers[row + 1])):
            column = columns[entry]
            dense[column, lane] += roots[values[entry]] * factor * weight[column] ** 2


@inlined
def _gather(
    start: int, stop: int, columns: np.ndarray, values: np.ndarray, roots: np.ndarray, given: np.ndarray
) -> Any:
    """One sparse row times a matrix."""
    # Two sums take turns, so that no addition waits for the one before. More would not fit in AVX2's registers.
    even = odd = splat(0)
    for entry in range(np.uint64(start), np.uint64(stop)):
        even, odd = odd, even + roots[values[entry]] * load(given, columns[entry])
    return even + odd


@inlined
def _scatter(
    start: int, stop: int, columns: np.ndarray, values: np.ndarray, roots: np.ndarray, vector: Any, product: np.ndarray
) -> None:
    """Add the outer product of one sparse row and a vector to a matrix."""
    columns = columns[start:stop]
    values = values[start:stop]
    # A row's columns are distinct, which the processor cannot know. So two are read before either is written.
    for pair in range(len(columns) // 2):
        entry = 2 * pair
        first = load(product, columns[entry]) + roots[values[entry]] * vector
        second = load(product, columns[entry + 1]) + roots[values[entry + 1]] * vector
        store(product, columns[entry], first)
        store(product, columns[entry + 1], second)
    if len(columns) % 2:
        store(product, columns[-1], load(product, columns[-1]) + roots[values[-1]] * vector)
