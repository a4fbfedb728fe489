"""Inner products of the rows of blocks.

They are computed in *strips* of `LANES` columns. For counts, the rows of one strip are filled in, which is few enough
to stay in the processor's cache, and all the sparse rows are multiplied by them.

The strips of a matrix are stacked, one below the other. An array `strips` has three numbers for each: its first column
in the matrix, and the rows at which it starts and stops in the stack. A strip always reaches the matrix's last row.
"""

from collections.abc import Sequence

import numpy as np

from stylo_core.features.products import LANES, lanes, packed_lanes, strip_products
from stylo_core.features.scaling import Block, CountBlock
from stylo_core.runtime import jobs
from stylo_core.runtime.kernels import kernel
from stylo_core.runtime.threads import CORES, each

_TILE = 64


def lower_gram(blocks: Sequence[Block], *, rounded: bool = True) -> np.ndarray:
    """The lower triangle of the sum of some blocks' Gram matrices.

    Parameters
    ----------
    blocks
        With the same rows.
    rounded
        Whether four decimals will do, which is quicker. The matrix may then have slightly negative eigenvalues.

    Returns
    -------
    numpy.ndarray
        Stacked strips, each of which begins at the diagonal.
    """
    strips = _lower_strips(len(blocks[0]))
    _, _, stop = strips[-1]
    lower = np.zeros((stop, LANES), np.float32)
    for block in blocks:
        _add_products(block, block, strips, lower, rounded)
    return lower


def cross_gram(lefts: Sequence[Block], rights: Sequence[Block]) -> np.ndarray:
    """The sum of `left @ right.T` over pairs of blocks that were scaled alike, to four decimals."""
    rows = len(lefts[0])
    columns = len(rights[0])
    if columns > rows:
        # Filling rows in is the dearer part, so it is done to the blocks that have fewer.
        return np.ascontiguousarray(cross_gram(rights, lefts).T)
    firsts = np.arange(0, columns, LANES)
    starts = np.arange(len(firsts)) * rows
    strips = np.column_stack([firsts, starts, starts + rows])
    stacked = np.zeros((len(strips) * rows, LANES), np.float32)
    for left, right in zip(lefts, rights, strict=True):
        _add_products(left, right, strips, stacked, rounded=True)
    by_strip = stacked.reshape(len(strips), rows, LANES)
    side_by_side = by_strip.swapaxes(0, 1).reshape(rows, len(strips) * LANES)
    return np.ascontiguousarray(side_by_side[:, :columns])


def symmetric_matrix(triangles: Sequence[np.ndarray], rows: int, divisor: int) -> np.ndarray:
    """The full matrix of so many `rows` that is the sum of these results of `lower_gram`, over `divisor`."""
    matrix = np.empty((rows, rows), np.float32)

    def fill(strip: np.ndarray) -> None:
        first, start, stop = strip
        total = triangles[0][start:stop].copy()
        for lower in triangles[1:]:
            total += lower[start:stop]
        columns = matrix[first:, first : first + LANES]
        np.divide(total[:, : columns.shape[1]], divisor, out=columns)
        mirror(matrix, first, first + LANES)

    each(fill, _lower_strips(rows))
    return matrix


def _lower_strips(rows: int) -> np.ndarray:
    """The strips of the lower triangle of a matrix of so many rows."""
    firsts = np.arange(0, rows, LANES)
    heights = rows - firsts
    stops = np.cumsum(heights)
    return np.column_stack([firsts, stops - heights, stops])


def _add_products(left: Block, right: Block, strips: np.ndarray, stacked: np.ndarray, rounded: bool) -> None:
    """Add these strips of `left @ right.T` to `stacked`."""
    jobs.checkpoint()
    if isinstance(left, CountBlock) and isinstance(right, CountBlock):

        def add(worker: int) -> None:
            dense = lanes(left.width)
            packed = packed_lanes(left.width) if rounded else lanes(left.width)
            strip_products(left.arrays, right.arrays, strips[worker::CORES].copy(), dense, packed, stacked)

        each(add, range(min(CORES, len(strips))))
        return

    left_values = left.dense()
    right_values = left_values if right is left else right.dense()
    for first, start, stop in strips:
        product = left_values[len(left) - (stop - start) :] @ right_values[first : first + LANES].T
        stacked[start:stop, : product.shape[1]] += product


@kernel
def mirror(matrix: np.ndarray, first: int, stop: int) -> None:
    """Copy these columns of a square matrix, from below the diagonal, into the same rows. It goes tile by tile."""
    stop = min(stop, len(matrix))
    for top in range(first, len(matrix), _TILE):
        bottom = min(top + _TILE, len(matrix))
        for column in range(first, min(stop, bottom)):
            start = max(top, column + 1)
            source = matrix[start:bottom, column]
            target = matrix[column, start:bottom]
            for place in range(len(target)):
                target[place] = source[place]
