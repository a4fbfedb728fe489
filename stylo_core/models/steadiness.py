"""Weights that favour the features which hold steady from one of an author's works to the next."""

from collections.abc import Sequence

import numpy as np

from stylo_core.features.design import Design
from stylo_core.features.scaling import Block, group_sums
from stylo_core.runtime.threads import each

STRENGTH = 10
PARTS = 4
MOST_WORKS = 250
FEWEST_WORDS = 100_000
"""With less text, the weights are mostly noise, and none are applied."""
_WORKS_IN_A_RUN = 8


def steadied(design: Design, labellings: Sequence[np.ndarray], train: np.ndarray | None = None) -> list[Design]:
    """Divide each feature by 1 + `STRENGTH` x drift / noise.

    Drift is the feature's variance between one author's works, plus that between the quarters of one work, which
    stands in where an author has a single work. Noise is its variance within a quarter.

    Parameters
    ----------
    design
        The segments, in the order of their works.
    labellings
        Each gives every row's author.
    train
        Which rows the weights may be learnt from. By default all.

    Returns
    -------
    list of Design
        One for each labelling.
    """
    work = design.segments.work
    work_sizes = np.bincount(work)
    number_in_work = np.arange(len(work)) - (np.cumsum(work_sizes) - work_sizes)[work]
    quarter = work * PARTS + number_in_work * PARTS // work_sizes[work]

    # Neighbours in the corpus tend to share an author, so very many works are thinned in runs.
    one_in = len(work_sizes) // MOST_WORKS + 1
    is_used = work // _WORKS_IN_A_RUN % one_in == 0
    if train is not None:
        is_used &= train
    quarters, places, quarter_sizes = np.unique(quarter[is_used], return_inverse=True, return_counts=True)

    is_last_of_work = np.diff(work, append=-1) != 0
    words = design.segments.stop[is_last_of_work].sum()
    if words < FEWEST_WORDS or not len(quarters) or quarter_sizes.mean() < 2:
        return [design] * len(labellings)
    group = np.full(len(work), -1)
    group[is_used] = places

    def factors(block: Block) -> list[np.ndarray]:
        sums, squares = group_sums(block.table, group, len(quarters))
        means = np.divide(sums, quarter_sizes[:, None], out=sums)
        residual_squares = np.maximum(squares - _weighted_squares(means, quarter_sizes), 0)
        noise = residual_squares / (quarter_sizes.sum() - len(quarters))
        works, work_means, within_works = _pooled_variance(means, quarters // PARTS, quarter_sizes)
        first_rows = np.searchsorted(work, works)
        found = []
        for labels in labellings:
            _, _, between_works = _pooled_variance(work_means, labels[first_rows], work_sizes[works])
            drift = within_works + between_works
            found.append(1 / (1 + STRENGTH * (drift + 1e-13) / (noise + 1e-12)))
        return found

    by_labelling = zip(*each(factors, design.tables), strict=True)
    return [design.reweighted(block_factors) for block_factors in by_labelling]


def _pooled_variance(
    values: np.ndarray, group: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The groups, their means, and the pooled variance about them, of values that are means of `sizes` rows each.

    A value is weighted by the square of its size, so that every row adds equally to the variance. Otherwise the words
    of a short work would be weighted down for being in it, and no new text would look like its author's.
    """
    groups, places = np.unique(group, return_inverse=True)
    weights = sizes.astype(float) ** 2
    totals = np.bincount(places, weights)
    shares = weights / totals[places]
    means = np.zeros((len(groups), values.shape[1]))
    for place, share, row in zip(places.tolist(), shares.tolist(), values, strict=True):
        means[place] += share * row
    squares = _weighted_squares(values, weights) - _weighted_squares(means, totals)
    degrees_of_freedom = (totals - np.bincount(places, weights**2) / totals).sum()
    if degrees_of_freedom <= 1e-9:
        return groups, means, np.zeros_like(squares)
    return groups, means, np.maximum(squares, 0) / degrees_of_freedom


def _weighted_squares(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights @ table**2`, without a second table."""
    return np.einsum("i,ij,ij->j", weights.astype(float), table, table)
