"""How large a shift of style must be to count as a change of hand, where no author is known."""

from dataclasses import dataclass, replace

import numpy as np

from stylo_core.attribution.changes import WindowSums
from stylo_core.attribution.likeness import HeldOutWriters

FEWEST_WINDOWS = 3
"""On each side of a change."""
_FEWEST_WORKS = 10
_SHUFFLES = 19


@dataclass(frozen=True)
class Yardstick:
    """A split's statistic is the share of its sides' likeness that is lost across it, times n1 n2 / (n1 + n2).

    A work whose subject drifts keeps much of its likeness, however distinctive it is. Two hands keep none.

    Attributes
    ----------
    noise
        The standard deviation of the likeness of unrelated windows. It is added to the likeness within the sides,
        which may be nearly zero.
    longest
        A side counts up to so many windows. Longer sides than were tried earn no more credit.
    threshold
        The least statistic that counts as a change.
    """

    noise: float
    longest: float = np.inf
    threshold: float = 1.0

    def strength(self, sums: WindowSums, start: int, split: int, stop: int) -> float:
        """A split's statistic, as a multiple of the threshold."""
        within, across = sums.within_and_across(start, split, stop)
        lost = (within - across) / (max(within, 0) + self.noise)
        before = min(split - start, self.longest)
        after = min(stop - split, self.longest)
        return lost * before * after / (before + after) / self.threshold

    def strongest(self, likeness: np.ndarray, shortest: int) -> float:
        """The strength of a text's best split."""
        sums = WindowSums(likeness)
        return self.strength(sums, 0, sums.best_split(0, len(likeness), shortest) or 0, len(likeness))

    @staticmethod
    def of_works(folds: list[HeldOutWriters], windows: int, false_changes: float) -> Yardstick | None:
        """The statistic that works by one author seldom reach. None if too few of them are long enough.

        Above their median, the works' statistics are taken to have an exponential tail. A text that is k times as
        long has k chances to reach any level.

        Parameters
        ----------
        folds
            The background's works.
        windows
            The length of the text in question.
        false_changes
            The share of works by one author that may show a change.
        """
        works = [fold.likeness[np.ix_(*[fold.work == work] * 2)] for fold in folds for work in np.unique(fold.work)]
        works = [likeness for likeness in works if len(likeness) >= 2 * FEWEST_WINDOWS]
        if len(works) < _FEWEST_WORKS:
            return None
        usual_length = float(np.median(list(map(len, works))))
        noise = np.mean([fold.likeness[fold.writer != fold.writer[:, None]].std() for fold in folds])
        raw = Yardstick(float(noise), usual_length / 2)
        statistics = np.array([raw.strongest(likeness, FEWEST_WINDOWS) for likeness in works])
        median = np.median(statistics)
        mean_excess = (statistics[statistics >= median] - median).mean()
        chances = max(windows / usual_length, 1)
        return replace(raw, threshold=float(median + mean_excess * np.log(chances / 2 / false_changes)))

    @staticmethod
    def of_shuffles(likeness: np.ndarray, shortest: int) -> Yardstick:
        """The largest statistic among random orders of the text's own windows: a permutation test at 5%."""
        random = np.random.default_rng(0)
        orders = (random.permutation(len(likeness)) for _ in range(_SHUFFLES))
        raw = Yardstick(float(likeness[np.triu_indices(len(likeness), 1)].std()) or 1)
        largest = max(raw.strongest(likeness[np.ix_(order, order)], shortest) for order in orders)
        return replace(raw, threshold=max(largest, 1e-9))
