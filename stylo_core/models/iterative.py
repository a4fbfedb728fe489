"""Solving with a Gram matrix that is too large to form: preconditioned conjugate gradients.

The preconditioner is the inverse of F F' + (`_REMAINDER` + penalty) I, where F is a Nyström factor of the Gram matrix.
"""

from collections.abc import Callable

import numpy as np

from stylo_core.features.products import LANES
from stylo_core.runtime.threads import each

Operator = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""`operator(matrix, sources, targets)` is `gram[targets][:, sources] @ matrix`, for rows given by their numbers."""
MOST_ITERATIONS = 100
TOLERANCE = 0.18
"""The relative residual from which a fold's fit takes its last step, which about halves it. It only ranks classes."""
LONE_TOLERANCE = 0.005
"""The same for a lone fit, which is the model that is kept and explained."""
_REMAINDER = 0.6
"""A typical eigenvalue of what the factor leaves of the Gram matrix, whose rows have unit length."""
_LEAST_RANK = 128
_MOST_RANK = 384


def rank_for(columns: int) -> int:
    """The rank of the factor for fits with so many targets. The more there are, the more a saved iteration is worth."""
    return min(_LEAST_RANK + 2 * LANES * -(-columns // LANES), _MOST_RANK)


def sketch(gram_times: Operator, rows: int, rank: int) -> np.ndarray:
    """The Gram matrix of so many `rows`, with its columns summed in `rank` runs of neighbours.

    Neighbours share a work, and the differences between works are the large eigenvalues that slow the solver.
    """
    rank = min(rank, rows)
    every_row = np.arange(rows)
    run = _runs(rows, rank)

    def image_of_runs(first: int) -> np.ndarray:
        runs = np.arange(first, min(first + LANES, rank))
        members = np.flatnonzero((run >= runs[0]) & (run <= runs[-1]))
        indicators = (run[members, None] == runs).astype(np.float32)
        return gram_times(indicators, members, every_row)

    return np.hstack(each(image_of_runs, range(0, rank, LANES)))


def low_rank(image: np.ndarray) -> np.ndarray:
    """F with F F' near a Gram matrix, from its `sketch`, by Nyström's method."""
    rows, rank = image.shape
    between_runs = np.add.reduceat(image, np.searchsorted(_runs(rows, rank), np.arange(rank)))
    values, vectors = np.linalg.eigh(between_runs.astype(np.float64))
    kept = values > 1e-5 * max(values[-1], 1e-9)
    return image @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)


def solve(
    gram_times: Operator,
    factor: np.ndarray,
    targets: np.ndarray,
    train: np.ndarray,
    penalty: float,
    constant: float,
    tolerance: float,
) -> np.ndarray:
    """Solve (Gram + constant + penalty I) x = targets, on some rows.

    Parameters
    ----------
    gram_times
        The Gram matrix of all rows, as an operator. Rows should have about unit length.
    factor
        What `low_rank` gives for it.
    targets
        A row for each of `train`.
    train
        The numbers of the rows.
    penalty, constant
        What is added to the Gram matrix's diagonal, and to all its entries.
    tolerance
        For the root mean square, over the columns, of the relative residual.

    Returns
    -------
    numpy.ndarray
        x, in the shape of `targets`.
    """
    factor = np.column_stack([factor[train], np.full(len(train), constant**0.5, np.float32)])
    # Woodbury's identity.
    inner = factor.T @ factor + (_REMAINDER + penalty) * np.eye(factor.shape[1])
    inner_inverse = np.linalg.inv(inner).astype(np.float32)

    def precondition(residual: np.ndarray) -> np.ndarray:
        return residual - factor @ (inner_inverse @ (factor.T @ residual))

    def system_times(matrix: np.ndarray) -> np.ndarray:
        return gram_times(matrix, train, train) + constant * matrix.sum(axis=0) + penalty * matrix

    def solve_columns(first: int) -> np.ndarray:
        return _conjugate_gradients(system_times, precondition, targets[:, first : first + LANES], tolerance)

    return np.hstack(each(solve_columns, range(0, targets.shape[1], LANES)))


def _runs(rows: int, rank: int) -> np.ndarray:
    return np.arange(rows) * rank // rows


def _conjugate_gradients(
    system_times: Callable[[np.ndarray], np.ndarray],
    precondition: Callable[[np.ndarray], np.ndarray],
    targets: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """Each column is a problem of its own, with its own steps."""
    solution = np.zeros_like(targets)
    residual = targets.copy()
    squared_targets = _column_dots(targets, targets)
    direction = precondition(residual)
    size = _column_dots(residual, direction)
    for _ in range(MOST_ITERATIONS):
        image = system_times(direction)
        step = _ratio(size, _column_dots(direction, image))
        solution += step * direction
        residual -= step * image

        preconditioned = precondition(residual)
        new_size = _column_dots(residual, preconditioned)
        direction = preconditioned + _ratio(new_size, size) * direction
        size = new_size
        squared_errors = _ratio(_column_dots(residual, residual), squared_targets)
        if squared_errors.sum() <= tolerance**2 * np.count_nonzero(squared_targets):
            break
    # Steps change little from one iteration to the next, so the last is taken without the product that would size it.
    return solution + step * direction


def _column_dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)


def _ratio(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    """Zero where the denominator is not positive, as in a column that is already solved."""
    return np.divide(numerators, denominators, where=denominators > 0, out=np.zeros_like(numerators))
