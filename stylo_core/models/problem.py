"""One fit's rows and labels, and the corrections that keep an author with much text from drawing in the others' texts.

Ridge regression is fitted to class indicators, with two corrections for unequal classes.

1. Each indicator is scaled by the inverse cube root of its class's size.
2. The intercepts are set so that, on new works, every class expects the same mean score when all classes weigh the
   same. A class's new works score lower than its training rows, by what the model learnt from the sampling noise in
   the class's mean. That noise is estimated by the split-half method: a few further targets, the *probes*, set one
   half of each class against the other, and are solved for together with the indicators.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

CONSTANT = 0.1
"""The square of a constant feature. Without it the training rows' scores must sum to zero, and since features are
centred over all rows, so must those of the rows held out: an author left out would score zero for everyone."""

# Both were set on small, uneven corpora drawn from the bundled novels.
MOST_NOISE = 0.9
"""Noise is taken to explain at most this much of what sets a class apart."""
LONE_WORK = 1.2
"""The halves of a class's only work are more alike than two works would be, so their noise is multiplied by this."""

# A Hadamard matrix. Each class takes a row of signs for its probes, so that classes do not disturb each other's.
_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], np.float32)
PROBES = len(_SIGNS)


@dataclass(frozen=True)
class Problem:
    """What one fit is asked to learn.

    Attributes
    ----------
    labels
        Each row's class, by number.
    train
        Whether each row is trained on.
    classes
        How many there are, trained on or not.
    penalty
        Ridge's.
    groups
        Each row's work, or whatever else a new text will not share with the rows. By default a class is one group.
    """

    labels: np.ndarray
    train: np.ndarray
    classes: int
    penalty: float = 0.1
    groups: np.ndarray | None = None

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each class's number of training rows."""
        return np.bincount(self.labels[self.train], minlength=self.classes)

    @property
    def scales(self) -> np.ndarray:
        """What each class's indicator is multiplied by."""
        mean_size = self.sizes[self.sizes > 0].mean()
        return np.cbrt(mean_size / np.maximum(self.sizes, 1))

    def members(self) -> np.ndarray:
        """Rows by classes, such that `members.T @ table` gives each class's mean over its training rows."""
        is_member = self.labels[:, None] == np.arange(self.classes)
        return is_member * self.train[:, None] / np.maximum(self.sizes, 1)

    def class_means(self, table: np.ndarray) -> np.ndarray:
        """`members().T @ table`, in time that does not grow with the number of classes."""
        from scipy.sparse import csr_array

        rows = np.flatnonzero(self.train)
        labels = self.labels[rows]
        return csr_array((1 / self.sizes[labels], (labels, rows)), (self.classes, len(table))) @ table

    def indicators(self) -> np.ndarray:
        """Rows by classes: one in the row's class, and zero elsewhere."""
        return np.eye(self.classes, dtype=np.float32)[self.labels]

    def coded(self, columns: np.ndarray) -> np.ndarray:
        """The indicators, or any matrix times them, centred and scaled for these training rows."""
        shares = (self.sizes / self.sizes.sum()).astype(np.float32)
        centred = columns - columns.sum(axis=1, keepdims=True) * shares
        return centred * self.scales.astype(np.float32)

    def probes(self) -> np.ndarray:
        """Targets that set one half of each class against the other. Their solution tells how far the halves differ."""
        half, _ = self._halves
        return half[:, None] * _SIGNS[self.labels % len(_SIGNS)]

    def targets(self) -> np.ndarray:
        """A column for each class, then the probes. Rows that are not trained on are zero."""
        return np.hstack([self.coded(self.indicators()) * self.train[:, None], self.probes()])

    def intercept(self, dual: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """Each class's intercept, from the dual solution for `targets` and its `noise`.

        It is minus infinity for a class that was not trained on.
        """
        is_present = self.sizes > 0
        present = is_present.sum()
        class_dual = dual[:, : self.classes]
        # Each score's sum over one new work of every class: the targets' sum, less what was learnt from noise.
        target_sums = self.scales * (1 - self.sizes / self.sizes.sum() * present)
        row_noise = (noise[self.labels] * self.train).astype(np.float32)
        expected_sums = target_sums - row_noise @ class_dual
        constant_term = CONSTANT * class_dual.sum(axis=0, dtype=np.float64)
        return np.where(is_present, constant_term - expected_sums / present, -np.inf).astype(np.float32)

    def noise(self, dual: np.ndarray) -> np.ndarray:
        """The variance of each class's mean, as the model measures distance, from the dual solution for `targets`.

        For a target t, t'x is the inverse of the squared distance that the model sees between its two sides.
        """

        def sum_by_class(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.labels, values * self.train, self.classes)

        half, group_counts = self._halves
        own_dual = dual[np.arange(len(dual)), self.labels]
        class_precision = np.maximum(sum_by_class(own_dual), 1e-9)
        probe_precision = sum_by_class((self.probes() * dual[:, self.classes :]).mean(axis=1))
        # If the halves differ in weight, a probe is partly its class's indicator. That part is projected out.
        imbalance = np.clip(sum_by_class(own_dual * half) / class_precision, -0.9, 0.9)
        precision = probe_precision - imbalance**2 * class_precision / self.scales
        noise = (1 - imbalance**2) / np.maximum(precision, 1e-12) * np.where(group_counts > 1, 1, LONE_WORK)
        return np.minimum(noise, MOST_NOISE * self.scales / class_precision)

    @cached_property
    def _halves(self) -> tuple[np.ndarray, np.ndarray]:
        """1 or -1 for each training row, and 0 for others; and the number of groups in each class.

        A class's groups take turns, and its only group is cut in the middle.
        """
        rows = np.flatnonzero(self.train)
        rows = rows[np.argsort(self.labels[rows], kind="stable")]
        labels = self.labels[rows]
        groups = np.zeros_like(rows) if self.groups is None else self.groups[rows]
        pairs = labels * (groups.max() + 1) + groups
        _, first_rows, turn = np.unique(pairs, return_index=True, return_inverse=True)
        group_counts = np.bincount(labels[first_rows], minlength=self.classes)

        number_in_class = np.arange(len(rows)) - np.searchsorted(labels, labels)
        is_late = 2 * number_in_class >= self.sizes[labels]
        is_second = np.where(group_counts[labels] > 1, turn % 2, is_late)
        half = np.zeros(len(self.labels), np.float32)
        half[rows] = np.where(is_second, -1, 1) * (self.sizes[labels] > 1)
        return half, group_counts
