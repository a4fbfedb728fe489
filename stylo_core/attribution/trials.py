"""Trials: the scores of passages whose author is known, from a model that never saw their work."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from stylo_core.features.windows import run_means

STRANGER = -1
"""The label of a passage whose author is no candidate of the model that scored it."""


@dataclass(frozen=True)
class Trials:
    """One row for each passage.

    Attributes
    ----------
    scores
        Passages by candidates. A candidate who was not in the trial's model has minus infinity.
    labels
        The true candidate, or `STRANGER`.
    writer, work
        Numbers for whose the passage is, and for its work.
    from_background
        Whether the passage is the background's.
    from_half
        Whether the rest of its own work stood in for another work by its author.
    known_share
        The true author's text in the trial's model, as a share of what a candidate has in the whole model.
    passage
        The same number for neighbouring windows that one trial scored.
    """

    scores: np.ndarray
    labels: np.ndarray
    writer: np.ndarray
    work: np.ndarray
    from_background: np.ndarray
    from_half: np.ndarray
    known_share: np.ndarray
    passage: np.ndarray

    @staticmethod
    def of(
        scores: np.ndarray,
        labels: np.ndarray | int,
        writer: np.ndarray | int,
        work: np.ndarray,
        *,
        from_background: bool = False,
        from_half: bool = False,
        known_share: float = 1.0,
    ) -> Trials:
        """One trial's windows, in the order of their works."""
        values = (labels, writer, work, from_background, from_half, known_share)
        columns = [np.broadcast_to(value, len(work)) for value in values]
        columns.append(np.cumsum(np.diff(work, prepend=-1) != 0))
        return Trials(scores, *columns)

    @staticmethod
    def stack(parts: Sequence[Trials], candidates: int) -> Trials:
        """Several trials as one table."""
        parts = [Trials.of(np.zeros((0, candidates), np.float32), 0, 0, np.zeros(0, int)), *parts]
        offsets = np.cumsum([0, *(part.passage.max(initial=0) for part in parts)])
        parts = [replace(part, passage=part.passage + offset) for part, offset in zip(parts, offsets, strict=False)]
        return Trials(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Trials)))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> Trials:
        return Trials(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def is_stranger(self) -> np.ndarray:
        """For each passage."""
        return self.labels == STRANGER

    def joined(self, length: int) -> Trials:
        """As for passages of `length` windows, whose scores are the means of their windows'."""
        if length == 1 or not len(self):
            return self
        scores, first_rows = run_means(self.scores, self.passage, length)
        return replace(self[first_rows], scores=scores)

    def weights(self, background_worth: float) -> np.ndarray:
        """Each passage's weight, in authors.

        Among true authors' passages, and again among strangers', each candidate weighs one. The background's writers
        share `background_worth`.
        """
        weights = np.zeros(len(self))
        for is_stranger in (False, True):
            for from_background in (False, True):
                rows = (self.is_stranger == is_stranger) & (self.from_background == from_background)
                _, places, counts = np.unique(self.writer[rows], return_inverse=True, return_counts=True)
                share = min(background_worth / max(len(counts), 1), 1) if from_background else 1
                weights[rows] = share / counts[places]
        return weights

    def as_from_all_works(self) -> Trials:
        """The scores that true authors' passages would get from a model that lacked none of the known works.

        A work's own score is its mean affinity with its author's known works. The fewer those are, the more that mean
        varies from one work to the next: its variance is inversely as their number. So each work's mean score is drawn
        towards that of all the works, by the root of `known_share`. Passages keep their distances from their work's.
        """
        scores = self.scores.copy()
        for from_background in (False, True):
            rows = np.flatnonzero(~self.is_stranger & (self.from_background == from_background))
            if not len(rows):
                continue
            own_scores = scores[rows, self.labels[rows]]
            _, work, passages = np.unique(self.work[rows], return_inverse=True, return_counts=True)
            work_means = np.bincount(work, own_scores) / passages
            deviations = work_means[work] - own_scores.mean()
            scores[rows, self.labels[rows]] -= (1 - np.sqrt(self.known_share[rows])) * deviations
        return replace(self, scores=scores)

    def with_halves_discounted(self, kept_shares: tuple[float, float]) -> Trials:
        """Halves of one work stand in for two works only where there is nothing better, and then score less.

        In the bundled backgrounds, another work mostly keeps 30 to 90% of the likeness of two halves. So the trials
        keep shares of their score that are evenly spread between the two `kept_shares`.
        """
        if not self.from_half.any():
            return self
        if (~self.is_stranger & ~self.from_half).any():
            return self[~self.from_half]
        rows = np.flatnonzero(self.from_half)
        passages, places = np.unique(self.passage[rows], return_inverse=True)
        kept = np.random.default_rng(0).permutation(np.linspace(*kept_shares, len(passages)))
        scores = self.scores.copy()
        scores[rows, self.labels[rows]] *= kept[places]
        return replace(self, scores=scores)
