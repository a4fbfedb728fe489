"""Ridge regression on class indicators, solved in the dual: by Cholesky, or past a size by conjugate gradients."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stylo_core.features.design import LARGEST_GRAM, MOST_FOR_GRAM, Design
from stylo_core.features.products import LANES
from stylo_core.features.scaling import Block
from stylo_core.features.vocabulary import SIZE
from stylo_core.models import cholesky, iterative
from stylo_core.models.iterative import Operator
from stylo_core.models.problem import CONSTANT, PROBES, Problem
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import in_turn, one_blas_thread

NARROW = 600
"""Up to so many features, and half as many as rows, the primal system is the quicker."""


@dataclass(frozen=True)
class Solution:
    """One fitted model.

    Attributes
    ----------
    dual
        Rows by classes. The features' weights are the transposed design times this.
    intercept
        For each class.
    scores
        Of every row, trained on or not.
    noise
        As `Problem.noise` gives it.
    """

    dual: np.ndarray
    intercept: np.ndarray
    scores: np.ndarray
    noise: np.ndarray

    @staticmethod
    def of(problem: Problem, dual: np.ndarray, fitted: np.ndarray) -> Solution:
        """From the dual solution for `problem.targets()`, and the Gram matrix times it."""
        noise = problem.noise(dual)
        intercept = problem.intercept(dual, noise)
        return Solution(dual[:, : problem.classes], intercept, fitted[:, : problem.classes] + intercept, noise)


def penalty_for(design: Design, target: str = "author") -> float:
    """The penalty for a design: 0.1 for segments of 1,000 words, and more where a model would overfit."""
    words = design.segments.words
    # Shorter segments are noisier.
    for_length = np.clip(0.1 * (1000 / max(float(np.median(words)), 1)) ** 1.5, 0.05, 3)
    # Works are no more numerous for being long.
    for_text = max(words.sum() / 3_200_000, 1)
    # In a short list each feature holds more of a row's unit length.
    for_width = max(SIZE / max(design.width, 1), 1) ** 0.5
    # A trait must carry over to new authors.
    for_target = 1 if target == "author" else 20
    return float(for_length * (for_text * for_width) * for_target)


def solve(design: Design, problems: Sequence[Problem]) -> Iterator[Solution]:
    """Fit problems that differ only in their training rows, by whichever method is quickest for the design.

    Each solution is given as soon as it is ready.
    """
    if design.width <= min(len(design) // 2, NARROW):
        table = design.dense()
        return in_turn(lambda problem: solve_narrow(table, problem), problems)
    if len(design) > _most_rows_for_gram(problems):
        factor = _low_rank(design, iterative.rank_for(problems[0].classes + PROBES))
        return solve_iteratively(design.gram_times, problems, factor)
    gram = design.gram()
    return in_turn(lambda problem: solve_gram(gram, problem), problems)


@one_blas_thread
def solve_gram(gram: np.ndarray, problem: Problem) -> Solution:
    """Fit one problem exactly, from the Gram matrix of all its rows."""
    train = np.flatnonzero(problem.train)
    targets = problem.targets()
    system = cholesky.system_of(gram, train, CONSTANT, problem.penalty)
    dual = np.zeros_like(targets)
    dual[train] = cholesky.solve(system, targets[train])
    return _from_dual(problem, targets, dual, gram[~problem.train] @ dual)


def solve_iteratively(
    gram_times: Operator, problems: Sequence[Problem], factor: np.ndarray | None = None
) -> Iterator[Solution]:
    """Fit problems without the Gram matrix. `factor` is `iterative.low_rank`'s, if that is at hand."""
    if factor is None:
        rank = iterative.rank_for(problems[0].classes)
        factor = iterative.low_rank(iterative.sketch(gram_times, len(problems[0].train), rank))
    tolerance = iterative.TOLERANCE if len(problems) > 1 else iterative.LONE_TOLERANCE

    @one_blas_thread
    def solve_one(problem: Problem) -> Solution:
        train = np.flatnonzero(problem.train)
        held_out = np.flatnonzero(~problem.train)
        targets = problem.targets()
        dual = np.zeros_like(targets)
        dual[train] = iterative.solve(gram_times, factor, targets[train], train, problem.penalty, CONSTANT, tolerance)
        return _from_dual(problem, targets, dual, gram_times(dual[train], train, held_out))

    # A fit with many classes keeps every core busy, and then the first is ready soonest if it runs alone.
    return map(solve_one, problems) if problems[0].classes > LANES else in_turn(solve_one, problems)


@one_blas_thread
def solve_narrow(table: np.ndarray, problem: Problem) -> Solution:
    """Fit one problem exactly in the primal, from a dense table with far fewer features than rows."""
    constant_feature = np.full(problem.train.sum(), CONSTANT**0.5)
    known = np.column_stack([table[problem.train], constant_feature])
    targets = problem.targets()
    system = known.T @ known + problem.penalty * np.eye(known.shape[1])
    weights = np.linalg.solve(system, known.T @ targets[problem.train])
    fitted = table @ weights[:-1]
    dual = targets - fitted
    dual -= CONSTANT**0.5 * weights[-1]
    dual *= problem.train[:, None] / problem.penalty
    return Solution.of(problem, dual, fitted)


def solve_each(gram: np.ndarray, problems: Sequence[Problem]) -> list[np.ndarray]:
    """The scores of the rows that each problem leaves out. The problems differ only in their training rows.

    One inverse serves all, by the formula for the inverse of a block matrix: exact, and cheap if each leaves few out.
    """
    system = cholesky.system_of(gram, np.arange(len(gram)), CONSTANT, problems[0].penalty)
    inverse = cholesky.inverse(system)
    solved_indicators = inverse @ problems[0].indicators()
    solved_probes = inverse @ np.hstack([problem.probes() for problem in problems])
    scores = []
    for problem, probes in zip(problems, np.hsplit(solved_probes, len(problems)), strict=True):
        held_out = np.flatnonzero(~problem.train)
        rows = inverse[held_out]
        dual = np.hstack([problem.coded(solved_indicators), probes])
        dual -= rows.T @ np.linalg.solve(rows[:, held_out], dual[held_out])
        intercept = problem.intercept(dual, problem.noise(dual))
        scores.append(gram[held_out] @ dual[:, : problem.classes] + intercept)
    return scores


def _from_dual(problem: Problem, targets: np.ndarray, dual: np.ndarray, held_out: np.ndarray) -> Solution:
    """`held_out` is the Gram matrix times `dual` in the rows not trained on. In the others, the system gives it."""
    fitted = targets - problem.penalty * dual - CONSTANT * dual.sum(axis=0)
    fitted[~problem.train] = held_out
    return Solution.of(problem, dual, fitted)


def _most_rows_for_gram(problems: Sequence[Problem]) -> int:
    """Iterating costs rows times columns, where the Gram matrix costs rows squared, but serves the next fit too.

    The factors are where the two methods' times were found to cross.
    """
    columns = problems[0].classes * max(len(problems), 2)
    with_kept_blocks = int(np.clip(54 * columns, 2400, MOST_FOR_GRAM))
    return max(with_kept_blocks, min(16 * columns, LARGEST_GRAM))


@cached()
@one_blas_thread
def _low_rank(design: Design, rank: int) -> np.ndarray:
    image = sum(_sketch(block, rank) for block in design.tables)
    return iterative.low_rank(np.divide(image, len(design.tables)))


@cached(bulky=True)
def _sketch(block: Block, rank: int) -> np.ndarray:
    """It is kept by block, so that a design with one table more or fewer needs little new."""
    return iterative.sketch(block.gram_times, len(block), rank)
