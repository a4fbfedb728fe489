"""Delta as a classifier: from each segment's z-scores to each class's mean ones, without filling in the table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stylo_core.models.problem import Problem
from stylo_core.runtime.kernels import kernel


@dataclass(frozen=True)
class Profiles:
    """Each class's mean relative frequencies, and what turns frequencies into z-scores.

    Attributes
    ----------
    rates
        Features by the classes that were trained on.
    mean
        Of each feature, over the training rows.
    scale
        One over its standard deviation, or zero for a feature that does not vary.
    """

    rates: np.ndarray
    mean: np.ndarray
    scale: np.ndarray

    @staticmethod
    def fit(rates: Any, problem: Problem) -> Profiles:
        """From the training rows of a sparse table of relative frequencies."""
        weights = problem.train / problem.train.sum()
        mean = weights @ rates
        variance = weights @ rates.power(2) - mean**2
        varies = variance > 1e-6 * mean**2
        scale = np.where(varies, variance, 1) ** -0.5 * varies
        class_rates = rates.T @ problem.members()[:, problem.sizes > 0]
        return Profiles(class_rates, mean, scale)

    @property
    def z_scores(self) -> np.ndarray:
        """Features by classes."""
        return (self.rates - self.mean[:, None]) * self.scale[:, None]


def burrows(rates: Any, profiles: Profiles) -> np.ndarray:
    """Segments by classes: the sum of the absolute differences of z-scores (Burrows 2002).

    The mean cancels, and |x - c| = x + c - 2 min(x, c), whose last term is zero wherever x is.
    """
    centres = np.ascontiguousarray(profiles.rates * profiles.scale[:, None])
    minima = _sum_minima(rates.indptr, rates.indices, rates.data, profiles.scale, centres)
    return (rates @ profiles.scale)[:, None] + centres.sum(axis=0) - 2 * minima


def cosine(rates: Any, profiles: Profiles) -> np.ndarray:
    """Segments by classes: one less the cosine of the z-scores (Smith and Aldridge 2011)."""
    scale = profiles.scale
    centres = profiles.z_scores
    scaled_mean = profiles.mean * scale
    products = rates @ (centres * scale[:, None]) - scaled_mean @ centres
    # (x - m)² = x² - 2xm + m², so that the zeros need not be visited.
    row_squares = rates.power(2) @ scale**2 - 2 * (rates @ (profiles.mean * scale**2)) + (scaled_mean**2).sum()
    centre_squares = (centres**2).sum(axis=0)
    return 1 - products / np.sqrt(np.maximum(np.outer(row_squares, centre_squares), 1e-30))


@kernel
def _sum_minima(
    pointers: np.ndarray, columns: np.ndarray, values: np.ndarray, scale: np.ndarray, centres: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(pointers) - 1, centres.shape[1]))
    for row, row_sums in enumerate(sums):
        for entry in range(pointers[row], pointers[row + 1]):
            value = values[entry] * scale[columns[entry]]
            centre = centres[columns[entry]]
            for label in range(len(row_sums)):
                row_sums[label] += min(value, centre[label])
    return sums
