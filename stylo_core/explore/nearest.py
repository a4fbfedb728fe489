"""Each text's nearest neighbours, a few rows of the distances at a time, and the network that they make."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylo_core.errors import StyloError
from stylo_core.io.frequencies import Frequencies
from stylo_core.models.distances import MEASURES, z_scores
from stylo_core.runtime.kernels import kernel
from stylo_core.runtime.threads import each
from stylo_core.settings import one_of

LINKED_NEIGHBOURS = 3
_ROWS_AT_ONCE = 256
_COLUMNS_IN_CACHE = 256
_TINY = 1e-30


@dataclass(frozen=True)
class Neighbours:
    """The nearest other texts of each text, nearest first.

    Attributes
    ----------
    texts
        The names of all the texts.
    places
        Texts by rank: each neighbour's place in `texts`.
    distances
        Texts by rank: how far it is.
    """

    texts: list[str]
    places: np.ndarray
    distances: np.ndarray

    def frame(self) -> pd.DataFrame:
        """A row for each text and rank: `text`, `rank` from 1, `nearest` and `distance`."""
        rows, ranks = np.indices(self.places.shape).reshape(2, -1)
        names = np.array(self.texts, object)
        return pd.DataFrame(
            {
                "text": names[rows],
                "rank": ranks + 1,
                "nearest": names[self.places.ravel()],
                "distance": self.distances.ravel(),
            }
        )


def nearest_texts(
    table: Frequencies, measure: str = "cosine", *, count: int = 1, among: np.ndarray | None = None
) -> Neighbours:
    """Find each text's nearest other texts, in memory that grows only with the number of texts.

    Every text has a nearest neighbour, also one whose author wrote nothing else here.

    Parameters
    ----------
    table
        Any number of texts, as from `tabulate`.
    measure
        "cosine", "burrows", "eder", "argamon" or "minmax". The values are those of `distances`.
    count
        How many neighbours each text gets, if there are so many.
    among
        For each text, whether it may be a neighbour. By default all may.

    Returns
    -------
    Neighbours

    Examples
    --------
    >>> table = Frequencies(["a", "b", "c"], ["the", "of"], np.array([[6.0, 4.0], [5.0, 4.0], [3.0, 2.0]]))
    >>> nearest_texts(table, "burrows").frame().nearest.tolist()
    ['b', 'a', 'b']
    """
    one_of("measure", measure, MEASURES)
    if count < 1:
        raise StyloError(f"{count} neighbours cannot be found; ask for one or more.")
    candidates = np.arange(len(table.texts)) if among is None else np.flatnonzero(among)
    if len(candidates) < 2:
        raise StyloError("Nearest neighbours need two texts or more; add some, or cut the text into slices.")
    count = min(count, len(candidates) - 1)
    points = _coordinates(np.asarray(table.values, np.float64), measure)
    # Single precision is twice as quick, and enough to rank by. The distances of those found are then taken exactly.
    rough = points.astype(np.float32)
    targets = np.ascontiguousarray(rough[candidates].T)
    target_sums = targets.sum(axis=0)

    column_of_text = np.full(len(points), -1)
    column_of_text[candidates] = np.arange(len(candidates))

    def exact(row: int, places: np.ndarray) -> np.ndarray:
        others = np.ascontiguousarray(points[places].T)
        return _distances(points[row : row + 1], others, others.sum(axis=0), measure)

    def search(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = _distances(rough[rows], targets, target_sums, measure)
        every_row = np.arange(len(rows))
        # No text is its own neighbour.
        own_column = column_of_text[rows]
        is_candidate = own_column >= 0
        distances[every_row[is_candidate], own_column[is_candidate]] = np.inf
        columns = np.empty((len(rows), count), np.int64)
        for rank in range(count):
            columns[:, rank] = distances.argmin(axis=1)
            distances[every_row, columns[:, rank]] = np.inf
        places = candidates[columns]
        return places, np.vstack([exact(row, own) for row, own in zip(rows, places, strict=True)])

    batches = np.array_split(np.arange(len(points)), len(points) // _ROWS_AT_ONCE + 1)
    places, distances = zip(*each(search, batches), strict=True)
    return Neighbours(table.texts, np.concatenate(places), np.concatenate(distances))


def edge_list(table: Frequencies, measure: str = "cosine", *, count: int = LINKED_NEIGHBOURS) -> pd.DataFrame:
    """A network of texts, as the table of edges that Gephi imports.

    Each text gives `count` points to its nearest neighbour, one fewer to the next, and so on. An edge's weight is the
    sum of the points that its two texts give each other.

    Parameters
    ----------
    table
        Any number of texts, as from `tabulate`.
    measure
        As for `nearest_texts`.
    count
        How many neighbours each text is linked to.

    Returns
    -------
    pandas.DataFrame
        A row for each edge: `Source`, `Target`, `Weight` and `Type`.

    Examples
    --------
    >>> table = Frequencies(["a", "b", "c"], ["the", "of"], np.array([[6.0, 4.0], [5.0, 4.0], [3.0, 2.0]]))
    >>> edge_list(table, "burrows", count=1).to_numpy().tolist()
    [['a', 'b', 2, 'Undirected'], ['b', 'c', 1, 'Undirected']]
    """
    places = nearest_texts(table, measure, count=count).places
    rows, ranks = np.indices(places.shape).reshape(2, -1)
    ends = np.sort(np.column_stack([rows, places.ravel()]), axis=1)
    edges, edge_of_link = np.unique(ends, axis=0, return_inverse=True)
    names = np.array(table.texts, object)
    weights = np.bincount(edge_of_link, count - ranks).astype(int)
    return pd.DataFrame(
        {"Source": names[edges[:, 0]], "Target": names[edges[:, 1]], "Weight": weights, "Type": "Undirected"}
    )


def _coordinates(values: np.ndarray, measure: str) -> np.ndarray:
    """The texts as points, scaled so that the measure is a plain distance between them."""
    if measure == "minmax":
        return values
    scores = z_scores(values)
    features = values.shape[1]
    if measure == "cosine":
        return scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), _TINY)
    if measure == "eder":
        # Eder's Delta weighs a feature less, the lower its rank by frequency.
        rank_weights = features + 1 - np.arange(features)
        return scores * rank_weights / features
    return scores / features


def _distances(points: np.ndarray, targets: np.ndarray, target_sums: np.ndarray, measure: str) -> np.ndarray:
    """Points by targets. `targets` has a column for each."""
    if measure == "cosine":
        cosines = points @ targets
        return np.subtract(1, cosines, out=cosines).clip(0, 2, out=cosines)
    if measure == "argamon":
        return np.sqrt(_sum_of_gaps(points, targets, True))
    gaps = _sum_of_gaps(points, targets, False)
    if measure == "minmax":
        # 1 - sum(min(a, b)) / sum(max(a, b)), since max(a, b) is (a + b + |a - b|) / 2.
        return 2 * gaps / np.maximum(points.sum(axis=1, keepdims=True) + target_sums + gaps, _TINY)
    return gaps


@kernel
def _sum_of_gaps(points: np.ndarray, targets: np.ndarray, squared: bool) -> np.ndarray:
    """SciPy's `cdist`, with the targets in the innermost loop so that several are compared in one instruction."""
    sums = np.zeros((len(points), targets.shape[1]), points.dtype)
    for first in range(0, targets.shape[1], _COLUMNS_IN_CACHE):
        for row in range(len(points)):
            running = sums[row, first : first + _COLUMNS_IN_CACHE]
            for feature in range(len(targets)):
                value = points[row, feature]
                others = targets[feature, first : first + _COLUMNS_IN_CACHE]
                for column in range(len(running)):
                    gap = abs(others[column] - value)
                    running[column] += gap * gap if squared else gap
    return sums
