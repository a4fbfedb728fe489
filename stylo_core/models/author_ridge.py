"""The model that Attribute scores with: ridge regression on the candidates' windows and a background's."""

from dataclasses import dataclass, replace

import numpy as np

from stylo_core.features.design import Design, Space
from stylo_core.features.gram import lower_gram, symmetric_matrix
from stylo_core.models.confusions import Confusions
from stylo_core.models.distinctness import by_distinctness
from stylo_core.models.leave_out import NO_CANDIDATE, LeaveOutRidge, Refit
from stylo_core.models.recipe import Recipe
from stylo_core.models.ridge import penalty_for
from stylo_core.models.steadiness import steadied
from stylo_core.runtime import jobs
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread

_ROWS_FOR_WEIGHTS = 300


@dataclass(frozen=True)
class LinearModel:
    """Scores whose gaps between candidates are linear in the features.

    Attributes
    ----------
    space
        How windows become rows.
    coefficients
        Features by candidates.
    intercept
        For each candidate. Minus infinity for one who has no known window.
    confusions
        What ranks the candidates, from the regression's scores.
    """

    space: Space
    coefficients: np.ndarray
    intercept: np.ndarray
    confusions: Confusions

    def decision_function(self, design: Design) -> np.ndarray:
        """Windows by candidates. The highest score wins."""
        return self.confusions.apply(design.times(self.coefficients) + self.intercept)


@dataclass(frozen=True)
class AuthorRidge:
    """The fit on all rows, from which any work or writer can be left out.

    Attributes
    ----------
    design
        The known windows, then the background's.
    ridge
        The regression.
    labels
        Each row's candidate, or `NO_CANDIDATE`.
    writers
        Each row's candidate; or for a background row, the number of candidates plus its writer's number.
    size_exponent
        As in `Constants`.
    evening
        For each candidate, a factor that makes up for a plain or a marked style.
    confusions
        What each candidate's held-out windows scored.
    """

    design: Design
    ridge: LeaveOutRidge
    labels: np.ndarray
    writers: np.ndarray
    size_exponent: float
    evening: np.ndarray
    confusions: Confusions

    def scale(self, sizes: np.ndarray) -> np.ndarray:
        """What the scores of candidates with so many windows are multiplied by."""
        return _scale(sizes, self.size_exponent)

    def scaled(self, scores: np.ndarray, refit: Refit) -> np.ndarray:
        """A refit's scores, made comparable between candidates with little and with much text."""
        return np.where(refit.sizes > 0, scores * self.scale(refit.sizes) * self.evening, -np.inf).astype(np.float32)

    def confusions_without(self, rows: np.ndarray) -> Confusions:
        """Without the works of these rows."""
        return self.confusions.without(self.design.segments.work[rows])

    @one_blas_thread
    def without(self, rows: np.ndarray) -> LinearModel:
        """The model that the other rows give."""
        refit = self.ridge.without(rows)
        dual = self.ridge.dual(refit) * self.scale(refit.sizes) * self.evening
        coefficients = self.design.transposed_times(dual.astype(np.float32))
        intercept = self.scaled(refit.intercept, refit)
        return LinearModel(Space.of(self.design), coefficients, intercept, self.confusions_without(rows))


@cached(bulky=True)
def fit_author_ridge(recipe: Recipe) -> AuthorRidge:
    """Count the known works and the background, and fit."""
    labels = recipe.labels[recipe.windows.work]
    writers = labels
    if recipe.background:
        others = recipe.background.writers[recipe.background_windows.work]
        writers = np.concatenate([labels, recipe.candidates + others])
        labels = np.concatenate([labels, np.full(len(others), NO_CANDIDATE)])

    jobs.report("Learning the candidates", 0, 2)
    with one_blas_thread:
        design = _weighted(recipe.design(), np.where(labels == NO_CANDIDATE, writers, -1), recipe)
        gram = design.writable_gram()
    jobs.report("Learning the candidates", 1, 2)
    penalty = recipe.constants.penalty_share * penalty_for(design)
    ridge = LeaveOutRidge(gram, labels, writers, recipe.candidates, penalty)
    constants = recipe.constants
    confusions = _held_out_scores(ridge, recipe)
    evening = _evening(confusions, constants.own_score_exponent)
    confusions = replace(confusions, scores=confusions.scores * evening)
    return AuthorRidge(design, ridge, labels, writers, constants.size_exponent, evening, confusions)


def _scale(sizes: np.ndarray, exponent: float) -> np.ndarray:
    return np.maximum(sizes, 1) ** np.float32(-exponent)


@one_blas_thread
def _held_out_scores(ridge: LeaveOutRidge, recipe: Recipe) -> Confusions:
    """Score each known work by the model without it. A candidate's only work is not scored."""
    work = recipe.windows.work
    labels = recipe.labels[work]
    sizes = np.bincount(labels, minlength=recipe.candidates)
    average = ridge.average_writers_score()
    windows = np.zeros(len(recipe.labels))
    totals = np.zeros((len(recipe.labels), recipe.candidates))
    for candidate in np.flatnonzero(sizes):
        is_candidate = np.arange(recipe.candidates) == candidate
        parts = recipe.held_out_parts(np.flatnonzero(labels == candidate))
        for part in parts if len(parts) > 1 else ():
            scores = is_candidate - ridge.residuals(part) - average
            scale = _scale(sizes - is_candidate * len(part), recipe.constants.size_exponent)
            np.add.at(totals, work[part], scores * scale)
            np.add.at(windows, work[part], 1)
    prior_windows = recipe.constants.own_score_words / recipe.window
    return Confusions(recipe.labels, windows, totals, recipe.constants.profile_trust, prior_windows)


def _evening(held_out: Confusions, exponent: float) -> np.ndarray:
    """A power of the usual candidate's held-out score over each one's own. It is 1 for a candidate with one work."""
    works, candidates = held_out.scores.shape
    own_scores = held_out.scores[np.arange(works), held_out.labels]
    totals = np.maximum(np.bincount(held_out.labels, own_scores, candidates), 0)
    windows = np.bincount(held_out.labels, held_out.windows, candidates)
    if not totals.any():
        return np.ones(candidates, np.float32)
    usual = np.mean(totals[windows > 0] / windows[windows > 0])
    shrunk = (totals + held_out.prior_windows * usual) / (windows + held_out.prior_windows)
    return ((usual / shrunk) ** exponent).astype(np.float32)


def _weighted(design: Design, background_writers: np.ndarray, recipe: Recipe) -> Design:
    """No weight depends on a candidate's label, so a work that is held out is as new as a questioned text."""
    constants = recipe.constants
    if constants.weighs_drift:
        [design] = steadied(design, [design.segments.work])
    if recipe.background and constants.distinctness_exponent:
        design = by_distinctness(design, background_writers, constants.distinctness_exponent)
    return design if recipe.corpus.is_folded else with_even_tables(design)


def with_even_tables(design: Design) -> Design:
    """Weight each table by the inverse root mean square of its inner products between different rows.

    A table with few effective dimensions, such as word shapes, has large products and would swamp the others.
    """
    rows = np.unique(np.linspace(0, len(design) - 1, _ROWS_FOR_WEIGHTS).astype(int))
    is_off_diagonal = ~np.eye(len(rows), dtype=bool)
    spreads = []
    for block in design.rows(rows).tables:
        gram = symmetric_matrix([lower_gram([block])], len(rows), 1)
        spreads.append(float(np.sqrt(np.mean(gram[is_off_diagonal] ** 2))))
    return design.weighted([1 / spread if spread else 1 for spread in spreads])
