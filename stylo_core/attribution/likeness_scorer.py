"""The scorer for one known author: a window's mean likeness to that author's windows."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from stylo_core.attribution.likeness import Likeness, Usual, cosines, mean_length, pair_trials
from stylo_core.attribution.scorer import LeftOut
from stylo_core.attribution.trials import Trials
from stylo_core.constants import Constants
from stylo_core.features.design import Design, Space
from stylo_core.features.windows import run_length
from stylo_core.models.recipe import Recipe
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread

_MOST_KNOWN_WINDOWS = 200
_WINDOWS_AT_ONCE = 500


@dataclass(frozen=True)
class LikenessScorer:
    """It meets `Scorer`. Its recipe has one candidate and a background, whose writers supply the trials."""

    recipe: Recipe
    is_linear: ClassVar[bool] = True

    @cached_property
    def space(self) -> Space:
        return Likeness.of(self.recipe).space

    def scores(self, design: Design, left_out: LeftOut) -> np.ndarray:
        known = self._known(left_out)
        likeness = Likeness.of(self.recipe, left_out.writers)
        known_length = mean_length(likeness.among(known), known.segments, self._usual)
        scores = likeness.towards(known)(design).mean(axis=1, keepdims=True) / known_length
        for _, own in design.segments.by_work():
            for rows in np.array_split(np.arange(own.start, own.stop), (own.stop - own.start) // _WINDOWS_AT_ONCE + 1):
                among = likeness.among(design.rows(rows)) if len(rows) > 1 else np.ones((1, 1))
                scores[rows] /= mean_length(among, design.segments[rows], self._usual)
        return scores

    @one_blas_thread
    def coefficients(self, design: Design, left_out: LeftOut) -> np.ndarray:
        """The known windows' mean direction, normalised; divided by the questioned windows' mean length."""
        known = self._known(left_out)
        likeness = Likeness.of(self.recipe, left_out.writers)
        normaliser = likeness.normaliser
        weights = 1 / self._lengths(likeness, known) / len(known)
        cross = known.cross_gram(likeness.design)[:, normaliser.rows] - normaliser.mean_products
        of_background = np.zeros((len(likeness.design), 1), np.float32)
        of_background[normaliser.rows, 0] = (
            weights.sum() / len(normaliser.rows) + weights @ cross @ normaliser.projection
        )
        direction = known.transposed_times(weights[:, None]) - likeness.design.transposed_times(of_background)
        sample = design.rows(np.arange(min(len(design), _WINDOWS_AT_ONCE)))
        return direction / self._lengths(likeness, sample).mean()

    def trials(self) -> Trials:
        known_windows = run_length(self.recipe.windows.words.sum() / self.recipe.window)
        return _trials(Likeness.of(self.recipe), known_windows, self.recipe.constants)

    @cached_property
    def _usual(self) -> Usual:
        return Usual.of(Likeness.of(self.recipe).held_out())

    def _lengths(self, likeness: Likeness, design: Design) -> np.ndarray:
        """All that a window's inner products are divided by."""
        kernel = likeness.kernel(design)
        return np.sqrt(kernel.diagonal()) * mean_length(cosines(kernel), design.segments, self._usual)

    def _known(self, left_out: LeftOut) -> Design:
        windows = self.recipe.windows
        rows = np.flatnonzero(~np.isin(windows.work, left_out.works))
        rows = rows[:: len(rows) // _MOST_KNOWN_WINDOWS + 1]
        return self.space.place(self.recipe.corpus, windows[rows])


@cached()
def _trials(likeness: Likeness, known_windows: int, constants: Constants) -> Trials:
    return pair_trials(likeness.held_out(), known_windows, constants)
