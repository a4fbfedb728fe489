"""Allowing for the way in which each candidate's unseen works are taken for the others'.

A candidate's *profile* is the mean of the scores that their held-out windows get for all the candidates. If those often
score well for a neighbour too, then a window that scores well for both is more likely theirs than the neighbour's. So
candidates are ranked by the distance from a window's scores to their profile: a nearest-mean classifier, stacked on
the regression (Wolpert, "Stacked generalization", 1992).

A few works say little, so each profile is shrunk towards a plain one: high for oneself, and alike for all others. It is
shrunk the more, the less text it rests on, and the more the works' scores scatter beside their own candidates' lead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Confusions:
    """What the candidates' held-out windows scored.

    Attributes
    ----------
    labels, windows
        For each known work: its candidate, and its number of windows that were held out.
    scores
        Works by candidates: the sum of those windows' scores.
    trust
        The most weight that a candidate's own profile gets beside the plain one.
    prior_windows
        With so many windows, it gets at most half of that.
    """

    labels: np.ndarray
    windows: np.ndarray
    scores: np.ndarray
    trust: float
    prior_windows: float

    def without(self, works: Sequence[int] | np.ndarray) -> Confusions:
        """As if these works had never been scored."""
        is_kept = ~np.isin(np.arange(len(self.labels)), works)
        return replace(self, windows=self.windows * is_kept, scores=self.scores * is_kept[:, None])

    @cached_property
    def profiles(self) -> np.ndarray:
        """Candidates by candidates: a row for each one's profile."""
        candidates = self.scores.shape[1]
        own_score, other_score = self._mean_scores
        lead = own_score - other_score
        if lead <= 0:
            # The held-out works say nothing of their authors, so any plain profiles will do.
            return np.eye(candidates)
        plain = lead * np.eye(candidates) + other_score

        is_scored = self.windows > 0
        windows = self.windows[is_scored]
        labels = self.labels[is_scored]
        deviations = self.scores[is_scored] / windows[:, None] - plain[labels]
        scatter = np.average((deviations**2).sum(axis=1), weights=windows)
        reliability = lead**2 / (lead**2 + scatter)

        candidates_windows = np.bincount(labels, windows, candidates)
        weights = self.trust * reliability * windows / (candidates_windows[labels] + self.prior_windows)
        cells = labels[:, None] * candidates + np.arange(candidates)
        departures = np.bincount(cells.ravel(), (weights[:, None] * deviations).ravel(), plain.size)
        return plain + departures.reshape(plain.shape)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Candidates by candidates. But for a constant, `apply` gives the gaps of the scores times this."""
        return (self.profiles.T / self._unit).astype(np.float32)

    def apply(self, scores: np.ndarray) -> np.ndarray:
        """Rank the candidates anew, in each row of windows by candidates. The highest score stays as high as it was.

        For scores s and a profile p, -|s - p|² / 2 is s·p - |p|² / 2, and a term that all candidates share.
        """
        is_present = np.isfinite(scores)
        half_squares = (self.profiles**2).sum(axis=1) / 2 / self._unit
        nearness = np.where(is_present, scores, 0) @ self.matrix - half_squares.astype(np.float32)
        return with_highest_of(scores, np.where(is_present, nearness, -np.inf))

    @cached_property
    def _mean_scores(self) -> tuple[float, float]:
        """What a held-out window scores for its own candidate, and for any other."""
        works, candidates = self.scores.shape
        windows = max(self.windows.sum(), 1)
        own_total = self.scores[np.arange(works), self.labels].sum()
        others_total = self.scores.sum() - own_total
        return own_total / windows, others_total / windows / max(candidates - 1, 1)

    @property
    def _unit(self) -> float:
        """The lead in a plain profile. Dividing by it keeps the gaps on the scores' own scale."""
        own_score, other_score = self._mean_scores
        return own_score - other_score if own_score > other_score else 1.0


def with_highest_of(levels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Move each row of `scores` up or down, until its highest is the highest of that row of `levels`.

    The gaps say which candidate is the likeliest, and the highest score says whether it could be someone else. So the
    result answers the first question as `scores` do, and the second as `levels` do.
    """
    return scores - scores.max(axis=1, keepdims=True) + levels.max(axis=1, keepdims=True)
