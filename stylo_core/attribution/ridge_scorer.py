"""The default scorer, and its trials: each known work, each candidate and each background writer held out in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from stylo_core.attribution.scorer import LeftOut
from stylo_core.attribution.trials import STRANGER, Trials
from stylo_core.features.design import Design, Space
from stylo_core.features.scaling import Scaling
from stylo_core.models.author_ridge import AuthorRidge, LinearModel, fit_author_ridge
from stylo_core.models.confusions import Confusions
from stylo_core.models.leave_out import NO_CANDIDATE, Refit
from stylo_core.models.recipe import Recipe
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import each


@dataclass(frozen=True)
class RidgeScorer:
    """Ridge regression on the candidates and the background. It meets `Scorer`."""

    recipe: Recipe
    is_linear: ClassVar[bool] = True

    @cached_property
    def space(self) -> Space:
        return Space(self.recipe.extractors, _learnt(self.recipe).scalings)

    def scores(self, design: Design, left_out: LeftOut) -> np.ndarray:
        if left_out == LeftOut():
            return self._model(left_out).decision_function(design)
        # For a few windows, their products with the known rows are quicker than new coefficients.
        fit = fit_author_ridge(self.recipe)
        refit = fit.ridge.without(_rows_of(self.recipe, fit, left_out))
        scores = design.cross_gram(fit.design) @ fit.ridge.dual(refit) + refit.intercept
        return fit.confusions_without(refit.rows).apply(fit.scaled(scores, refit))

    def coefficients(self, design: Design, left_out: LeftOut) -> np.ndarray:
        model = self._model(left_out)
        return model.coefficients @ model.confusions.matrix

    def trials(self) -> Trials:
        return _learnt(self.recipe).trials

    def _model(self, left_out: LeftOut) -> LinearModel:
        if left_out == LeftOut():
            learnt = _learnt(self.recipe)
            return LinearModel(self.space, learnt.coefficients, learnt.intercept, learnt.confusions)
        fit = fit_author_ridge(self.recipe)
        return fit.without(_rows_of(self.recipe, fit, left_out))


@dataclass(frozen=True)
class _Learnt:
    """All that most texts need of a fit. It is small enough for the disk, since it lacks the inverse."""

    scalings: Sequence[Scaling]
    coefficients: np.ndarray
    intercept: np.ndarray
    confusions: Confusions
    trials: Trials


@cached(on_disk=True)
def _learnt(recipe: Recipe) -> _Learnt:
    fit = fit_author_ridge(recipe)
    model = fit.without(np.zeros(0, int))
    by_writer = each(lambda writer: list(_trials_of(writer, fit, recipe)), np.unique(fit.writers).tolist())
    trials = Trials.stack([trial for own in by_writer for trial in own], recipe.candidates)
    discounted = trials.with_halves_discounted(recipe.constants.kept_by_another_work)
    return _Learnt(model.space.scalings, model.coefficients, model.intercept, model.confusions, discounted)


def _rows_of(recipe: Recipe, fit: AuthorRidge, left_out: LeftOut) -> np.ndarray:
    known_rows = np.flatnonzero(np.isin(recipe.windows.work, left_out.works))
    background_rows = np.flatnonzero(np.isin(fit.writers - recipe.candidates, left_out.writers))
    return np.concatenate([known_rows, background_rows])


def _trials_of(writer: int, fit: AuthorRidge, recipe: Recipe) -> Iterator[Trials]:
    rows = np.flatnonzero(fit.writers == writer)
    work = fit.design.segments.work
    if fit.labels[rows[0]] == NO_CANDIDATE:
        refit = fit.ridge.without(rows)
        scores = fit.scaled(refit.scores, refit)
        yield Trials.of(fit.confusions.apply(scores), STRANGER, writer, work[rows], from_background=True)
        yield from _as_candidate(refit, scores, writer, fit)
        return

    held_out = recipe.held_out_parts(rows)
    from_half = len(held_out) == 1
    if from_half:
        held_out = np.array_split(rows, 2)
    for out in held_out if len(rows) > 1 else ():
        known_share = 1 if from_half else 1 - len(out) / len(rows)
        scores = _scores_without(out, fit)
        yield Trials.of(scores, writer, writer, work[out], from_half=from_half, known_share=known_share)
    # Without a background, one remaining candidate would be all that the model knows.
    if recipe.background or recipe.candidates > 2:
        yield Trials.of(_scores_without(rows, fit), STRANGER, writer, work[rows])


def _scores_without(rows: np.ndarray, fit: AuthorRidge) -> np.ndarray:
    """The scores of some known windows, from the regression and the profiles without them."""
    refit = fit.ridge.without(rows)
    return fit.confusions_without(rows).apply(fit.scaled(refit.scores, refit))


def _as_candidate(refit: Refit, scores: np.ndarray, writer: int, fit: AuthorRidge) -> Iterator[Trials]:
    """A background writer with several works takes the first candidate's place, with as much text as a candidate.

    Their score is that of ridge regression on what the rest of the model leaves unexplained.
    """
    work = fit.design.segments.work[refit.rows]
    if len(np.unique(work)) < 2:
        return
    usual_size = max(int(np.median(refit.sizes)), 1)
    for questioned in np.unique(work):
        others = np.flatnonzero(work != questioned)
        known = others[np.linspace(0, len(others) - 1, min(len(others), usual_size)).astype(int)]
        asked = np.flatnonzero(work == questioned)
        dual = np.linalg.solve(refit.covariance[np.ix_(known, known)], np.ones(len(known)))
        own = scores[asked]
        own[:, 0] = refit.covariance[np.ix_(asked, known)] @ dual * fit.scale(np.array(len(known)))
        yield Trials.of(own, 0, writer, work[asked], from_background=True, known_share=len(known) / usual_size)
