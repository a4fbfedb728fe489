"""Kernel ridge regression that can be refitted without any rows, exactly, from one matrix inverse.

With P the inverse of the penalised Gram matrix, the rows g that are left out have the residual covariance
C = inv(P[g, g]), and the residuals C (P y)[g] (Rasmussen and Williams, Gaussian Processes for Machine Learning,
section 5.4.2). The intercept is not penalised.
"""

from dataclasses import dataclass

import numpy as np

from stylo_core.models import cholesky

NO_CANDIDATE = -1
"""The label of a background row."""


@dataclass(frozen=True)
class Refit:
    """The model without some rows. Scores are measured from those of the average writer's unseen window.

    Attributes
    ----------
    rows
        Those that were left out.
    scores
        Their scores: rows by candidates.
    covariance
        What the other rows leave unexplained of their Gram matrix, the penalty included.
    intercept
        For each candidate.
    sizes
        The number of rows that each candidate keeps.
    """

    rows: np.ndarray
    scores: np.ndarray
    covariance: np.ndarray
    intercept: np.ndarray
    sizes: np.ndarray


class LeaveOutRidge:
    """One regression for each candidate, on an indicator of their rows.

    Parameters
    ----------
    gram
        The inner products of all rows. It is overwritten.
    labels
        Each row's candidate, or `NO_CANDIDATE`.
    writers
        A number for each row's writer, candidate or not.
    candidates
        How many there are.
    penalty
        Added to the diagonal.
    """

    def __init__(
        self, gram: np.ndarray, labels: np.ndarray, writers: np.ndarray, candidates: int, penalty: float
    ) -> None:
        from scipy.linalg.blas import sger

        # Centred rows sum to nearly zero. A constant keeps the matrix far from singular, and is then projected out.
        gram += 1
        gram[np.diag_indices_from(gram)] += penalty
        precision = cholesky.inverse(gram)
        row_sums = precision.sum(axis=1, dtype=np.float64)
        self._mean_weights = (row_sums / row_sums.sum()).astype(np.float32)
        # The transpose is in LAPACK's order, so it is not copied.
        precision = sger(-1, self._mean_weights, row_sums, a=precision.T, overwrite_a=True).T

        self._precision = precision
        self._writers = writers
        self._targets = (labels[:, None] == np.arange(candidates)).astype(np.float32)
        self._dual = precision @ self._targets
        self.nbytes = precision.nbytes + 2 * self._dual.nbytes

    def without(self, rows: np.ndarray) -> Refit:
        """The model that the other rows give. `rows` may be empty."""
        cross = self._precision[rows]
        covariance = np.linalg.inv(cross[:, rows])
        residuals = covariance @ self._dual[rows]
        sizes = self._targets.sum(axis=0) - self._targets[rows].sum(axis=0)

        # The average writer's score: the mean, writer by writer, of the predictions for each row left out alone.
        writer_sizes = np.bincount(np.delete(self._writers, rows), minlength=self._writers.max() + 1)
        weights = 1 / np.maximum(writer_sizes[self._writers], 1) / np.count_nonzero(writer_sizes)
        weights[rows] = 0
        diagonal = self._precision.diagonal() - np.einsum("ij,ij->j", covariance @ cross, cross)
        diagonal[rows] = 1
        scaled = (weights / np.maximum(diagonal, 1e-9)).astype(np.float32)
        average = weights.astype(np.float32) @ self._targets - scaled @ self._dual + (cross @ scaled) @ residuals

        intercept = self._mean_weights @ self._targets - self._mean_weights[rows] @ residuals
        return Refit(rows, self._targets[rows] - residuals - average, covariance, intercept - average, sizes)

    def average_writers_score(self) -> np.ndarray:
        """For each candidate: what the whole model's scores are measured from."""
        return self._mean_weights @ self._targets - self.without(np.zeros(0, int)).intercept

    def residuals(self, rows: np.ndarray) -> np.ndarray:
        """The targets of these rows, less what the other rows predict for them. It is quicker than `without`."""
        return np.linalg.solve(self._precision[np.ix_(rows, rows)], self._dual[rows])

    def dual(self, refit: Refit) -> np.ndarray:
        """Rows by candidates. A new row's scores are its inner products times these, plus the intercept."""
        dual = self._dual - self._precision[refit.rows].T @ (refit.covariance @ self._dual[refit.rows])
        dual[refit.rows] = 0
        return dual
