"""How alike two windows are, once the ways in which one author's writing ordinarily varies are taken out.

Let D be the background's rows, each less the mean of its writer's. The kernel k becomes
k(a, b) - k(a, D) inv(K_DD + penalty) k(D, b), measured from the background's mean, and likeness is its cosine. This is
within-class covariance normalisation (Hatch, Kajarekar and Stolcke 2006). The likeness of two texts is the mean over
all pairs of their windows, so it does not grow with their length. It is divided by the length of each side's mean
window, so that two distinctive texts do not seem alike for that alone.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylo_core.attribution.trials import STRANGER, Trials
from stylo_core.constants import Constants
from stylo_core.features.background import rows_without
from stylo_core.features.design import Design, Space
from stylo_core.features.segments import Segments
from stylo_core.models import cholesky
from stylo_core.models.recipe import Recipe
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread

FOLDS = 4
_MOST_STRANGERS = 20


@dataclass(frozen=True)
class Normaliser:
    """The change of kernel that some background rows give.

    Attributes
    ----------
    rows
        Those rows, by their place in the background's design.
    projection
        The matrix M for which the ordinary variation in k(a, b) is k(a, rows) M k(rows, b).
    mean_products
        Each row's inner product with the rows' mean.
    """

    rows: np.ndarray
    projection: np.ndarray
    mean_products: np.ndarray

    @staticmethod
    def fit(gram: np.ndarray, writers: np.ndarray, rows: np.ndarray, penalty: float) -> Normaliser:
        """From the background's Gram matrix, each of its rows' writer, and the rows to use."""
        gram = gram[np.ix_(rows, rows)]
        members = (writers[rows] == np.unique(writers[rows])[:, None]).astype(np.float32)
        averaging = members / members.sum(axis=1, keepdims=True)

        def within_writers(matrix: np.ndarray) -> np.ndarray:
            for _ in range(2):
                matrix = (matrix - members.T @ (averaging @ matrix)).T
            return matrix

        system = within_writers(gram) + penalty * np.eye(len(rows), dtype=np.float32)
        return Normaliser(rows, within_writers(cholesky.inverse(np.ascontiguousarray(system))), gram.mean(axis=1))

    def kernel(self, gram: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The new inner products of two sets of windows, from their old ones and each set's with the background."""
        left_mean, left_centred = self._centred(left)
        right_mean, right_centred = self._centred(right)
        centred = gram - left_mean[:, None] - right_mean + self.mean_products.mean()
        return centred - left_centred @ self.projection @ right_centred.T

    def lengths(self, squared_lengths: np.ndarray, with_background: np.ndarray) -> np.ndarray:
        """The new lengths of windows, from their old ones and their inner products with the background."""
        mean, centred = self._centred(with_background)
        ordinary = np.einsum("ij,ij->i", centred @ self.projection, centred)
        return np.sqrt(np.maximum(squared_lengths - 2 * mean + self.mean_products.mean() - ordinary, 1e-12))

    def _centred(self, with_background: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        products = with_background[:, self.rows]
        return products.mean(axis=1), products - self.mean_products


def cosines(kernel: np.ndarray) -> np.ndarray:
    """Inner products, divided by both lengths."""
    lengths = np.sqrt(np.maximum(kernel.diagonal(), 1e-12))
    return kernel / lengths / lengths[:, None]


def mean_length(likeness: np.ndarray, windows: Segments, usual: Usual) -> float:
    """How long the mean of some windows would be, were they as many as in the `usual` work.

    The squared length of the mean of n unit vectors, whose mean cosine is c, is c + (1 - c) / n.
    """
    are_apart = (windows.work[:, None] < windows.work) | (windows.stop[:, None] <= windows.start)
    are_apart &= windows.work[:, None] <= windows.work
    coherence = max(likeness[are_apart].mean(), 0) if are_apart.any() else usual.coherence
    return float(np.sqrt(coherence + (1 - coherence) / usual.windows))


def lengths_of_works(likeness: np.ndarray, windows: Segments, usual: Usual) -> np.ndarray:
    """For each window, its work's `mean_length`."""
    lengths = np.zeros(len(windows))
    for _, rows in windows.by_work():
        lengths[rows] = mean_length(likeness[rows, rows], windows[np.arange(rows.start, rows.stop)], usual)
    return lengths


@dataclass(frozen=True)
class HeldOutWriters:
    """The likeness among the windows of some background writers, measured without them."""

    likeness: np.ndarray
    writer: np.ndarray
    windows: Segments

    @property
    def work(self) -> np.ndarray:
        """Each window's work."""
        return self.windows.work


@dataclass(frozen=True)
class Usual:
    """A background's usual work: its number of `windows`, and their mean likeness to each other, or `coherence`."""

    windows: float
    coherence: float

    @staticmethod
    def of(folds: list[HeldOutWriters]) -> Usual:
        """The median length, and the mean coherence."""
        sizes = np.concatenate([np.unique_counts(fold.work).counts for fold in folds])
        pairs = np.concatenate([fold.likeness[np.triu(fold.work == fold.work[:, None], 1)] for fold in folds])
        return Usual(float(np.median(sizes)), max(float(pairs.mean()), 0) if len(pairs) else 0)


@dataclass(frozen=True)
class Likeness:
    """The measure that a background gives.

    Attributes
    ----------
    design
        All the background's windows.
    writers
        Each window's writer.
    left_out
        The writers who are not used.
    penalty
        As `Constants.likeness_penalty`.
    """

    design: Design
    writers: np.ndarray
    left_out: tuple[int, ...]
    penalty: float

    @staticmethod
    def of(recipe: Recipe, also_left_out: tuple[int, ...] = ()) -> Likeness:
        """From a recipe that has a background."""
        assert recipe.background
        design = recipe.background_design()
        writers = recipe.background.writers[design.segments.work]
        left_out = tuple(sorted({*recipe.left_out, *also_left_out}))
        return Likeness(design, writers, left_out, recipe.constants.likeness_penalty)

    @property
    def space(self) -> Space:
        """How windows become rows."""
        return Space.of(self.design)

    @cached_property
    def normaliser(self) -> Normaliser:
        """From the writers who are not left out."""
        return _normaliser(self)

    @one_blas_thread
    def kernel(self, design: Design) -> np.ndarray:
        """The normalised inner products among some windows."""
        with_background = design.cross_gram(self.design)
        return self.normaliser.kernel(design.gram(), with_background, with_background)

    def among(self, design: Design) -> np.ndarray:
        """The likeness of each window to each."""
        return cosines(self.kernel(design))

    @one_blas_thread
    def towards(self, known: Design) -> Callable[[Design], np.ndarray]:
        """A function that gives the likeness of any windows to these, without that among themselves."""
        of_known = known.cross_gram(self.design)
        known_lengths = self.normaliser.lengths(known.squared_lengths(), of_known)

        @one_blas_thread
        def likeness(design: Design) -> np.ndarray:
            of_design = design.cross_gram(self.design)
            kernel = self.normaliser.kernel(design.cross_gram(known), of_design, of_known)
            lengths = self.normaliser.lengths(design.squared_lengths(), of_design)
            return kernel / known_lengths / lengths[:, None]

        return likeness

    def held_out(self) -> list[HeldOutWriters]:
        """The background's own writers, a fold at a time."""
        return _held_out(self)


@cached(bulky=True)
@one_blas_thread
def _normaliser(likeness: Likeness) -> Normaliser:
    rows = rows_without(likeness.writers, likeness.left_out)
    return Normaliser.fit(likeness.design.gram(), likeness.writers, rows, likeness.penalty)


@cached()
@one_blas_thread
def _held_out(likeness: Likeness) -> list[HeldOutWriters]:
    gram = likeness.design.gram()
    rows = rows_without(likeness.writers, likeness.left_out)
    names, places = np.unique(likeness.writers[rows], return_inverse=True)
    folds = min(FOLDS, len(names) // 2)
    found = []
    for fold in range(folds):
        out = rows[places % folds == fold]
        normaliser = Normaliser.fit(gram, likeness.writers, rows[places % folds != fold], likeness.penalty)
        kernel = normaliser.kernel(gram[np.ix_(out, out)], gram[out], gram[out])
        found.append(HeldOutWriters(cosines(kernel), likeness.writers[out], likeness.design.segments[out]))
    return found


def pair_trials(folds: list[HeldOutWriters], known_windows: int, constants: Constants) -> Trials:
    """The likeness of held-out windows to their own writer's other works, and to other writers.

    Parameters
    ----------
    folds
        From `Likeness.held_out`.
    known_windows
        Each writer is known from at most so many windows.
    constants
        The statistical constants.
    """
    usual = Usual.of(folds)
    parts = [trial for fold in folds for trial in _pair_trials(fold, known_windows, usual)]
    return Trials.stack(parts, 1).with_halves_discounted(constants.kept_by_another_work)


def _pair_trials(fold: HeldOutWriters, known_windows: int, usual: Usual) -> Iterator[Trials]:
    lengths = lengths_of_works(fold.likeness, fold.windows, usual)

    def trial(asked: np.ndarray, known: np.ndarray, label: int, *, from_half: bool = False) -> Trials:
        known = known[:known_windows]
        known_length = mean_length(fold.likeness[np.ix_(known, known)], fold.windows[known], usual)
        scores = (fold.likeness[np.ix_(asked, known)].mean(axis=1) / lengths[asked] / known_length)[:, None]
        return Trials.of(scores, label, fold.writer[asked], fold.work[asked], from_background=True, from_half=from_half)

    for writer in np.unique(fold.writer)[:_MOST_STRANGERS]:
        yield trial(np.flatnonzero(fold.writer != writer), np.flatnonzero(fold.writer == writer), STRANGER)
    for work in np.unique(fold.work):
        own = np.flatnonzero(fold.work == work)
        other_works = np.flatnonzero((fold.writer == fold.writer[own[0]]) & (fold.work != work))
        if len(other_works):
            yield trial(own, other_works, 0)
        elif len(own) > 1:
            yield trial(own[len(own) // 2 :], own[: len(own) // 2], 0, from_half=True)
