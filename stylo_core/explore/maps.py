"""A map of texts, by principal components."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylo_core.errors import StyloError
from stylo_core.io.frequencies import Frequencies
from stylo_core.models.distances import z_scores


@dataclass(frozen=True)
class StyleMap:
    """Texts on their first two principal components.

    Attributes
    ----------
    points
        A row for each text: `text`, `x` and `y`.
    loadings
        A row for each feature: `feature`, and its correlations `x` and `y` with the components.
    shares
        The share of the variance that each component shows.
    """

    points: pd.DataFrame
    loadings: pd.DataFrame
    shares: tuple[float, float]


def map_of(table: Frequencies) -> StyleMap:
    """Place texts on the two directions in which their z-scores vary most.

    Where `shares` are small, texts that are near on the map may be far apart in the other directions.

    Parameters
    ----------
    table
        Two texts or more, as from `tabulate`.

    Returns
    -------
    StyleMap

    Examples
    --------
    >>> table = Frequencies(["a", "b", "c"], ["the", "of"], np.array([[6.0, 4.0], [6.0, 4.0], [3.0, 2.0]]))
    >>> map_of(table).points.x.round(2).tolist()
    [-0.82, -0.82, 1.63]
    """
    points, loadings, shares = principal_components(table)
    return StyleMap(
        pd.DataFrame({"text": table.texts, "x": points[:, 0], "y": points[:, 1]}),
        pd.DataFrame({"feature": table.features, "x": loadings[:, 0], "y": loadings[:, 1]}),
        (float(shares[0]), float(shares[1])),
    )


def principal_components(table: Frequencies) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of a `StyleMap` as arrays: texts by 2, features by 2, and 2 shares."""
    from sklearn.decomposition import PCA

    texts, features = table.values.shape
    if texts < 2:
        raise StyloError("A map needs two texts or more; add some, or cut the text into slices.")
    scores = z_scores(table.values)
    if not scores.any():
        return np.zeros((texts, 2)), np.zeros((features, 2)), np.zeros(2)

    # The column of zeros gives a table of one feature its second component.
    analysis = PCA(2, random_state=0)
    points = analysis.fit_transform(np.pad(scores, ((0, 0), (0, 1))))
    loadings = analysis.components_[:, :-1].T * np.sqrt(analysis.explained_variance_)
    # A component's sign is arbitrary. With its longer tail to the right, the map does not flip as words are added.
    signs = np.where((points**3).sum(axis=0) < 0, -1, 1)
    return points * signs, loadings * signs, analysis.explained_variance_ratio_
