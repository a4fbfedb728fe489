"""Average linkage on the likeness of texts, cut where one author is no longer the likelier explanation."""

from dataclasses import dataclass

import numpy as np

from stylo_core.attribution.calibration import Calibration, calibrate
from stylo_core.attribution.comparison import Comparison, compare_windows
from stylo_core.attribution.likeness import HeldOutWriters, Usual, lengths_of_works, pair_trials
from stylo_core.constants import Constants
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.background import Background
from stylo_core.features.design import Space
from stylo_core.features.kind import means_by_work
from stylo_core.features.windows import run_length, separate_windows, window_size
from stylo_core.runtime import jobs
from stylo_core.settings import Settings

MOST_TOGETHER = 1000
"""Of more texts, so many are clustered, and each of the others joins the group that it is most like, or none."""
_MOST_WINDOWS_OF_A_TEXT = 20
_MOST_WINDOWS = 4000
_WINDOWS_AT_ONCE = 3000


@dataclass(frozen=True)
class Links:
    """For each text: its group, and how it stands to that and to the next. Minus infinity stands for "none".

    Attributes
    ----------
    is_compared
        False for a text that is too short. It has a group to itself.
    group, nearest
        Numbers for its group, and for the other one that it is most like.
    to_own, to_nearest
        Its mean likeness to the other clustered texts of each.
    calibration
        From a likeness to a likelihood ratio.
    background
        As in `Comparison`.
    of_other_kind
        The groups of several texts, most of which are unlike the background. They may share nothing but their kind.
    """

    is_compared: np.ndarray
    group: np.ndarray
    nearest: np.ndarray
    to_own: np.ndarray
    to_nearest: np.ndarray
    calibration: Calibration
    background: dict[str, object]
    of_other_kind: np.ndarray

    def record(self, places: np.ndarray, groups: np.ndarray, means: np.ndarray) -> None:
        """Enter some texts, from their mean likeness to every group. A text of group -1 stands alone."""
        is_own = groups[:, None] == np.arange(means.shape[1])
        to_others = np.where(is_own, -np.inf, means)
        self.is_compared[places] = True
        self.group[places] = np.where(groups < 0, self.group[places], groups)
        self.nearest[places] = to_others.argmax(axis=1)
        self.to_own[places] = np.where(is_own, means, -np.inf).max(axis=1)
        self.to_nearest[places] = to_others.max(axis=1)


def link(
    corpus: Corpus, background: Background | None, settings: Settings, constants: Constants, window: int | None
) -> Links:
    """Group a corpus's texts.

    Parameters
    ----------
    corpus
        The texts.
    background
        The one that was asked for.
    settings
        What is counted.
    constants
        The statistical constants.
    window
        The words in a window, or None for about half of a short text.
    """
    count = len(corpus.works)
    half_a_text = float(np.quantile(word_counts(corpus), 0.25)) / 2
    size = window or window_size(half_a_text, corpus.source.block)
    drawn = np.sort(np.random.default_rng(0).permutation(count)[:MOST_TOGETHER])
    sample = corpus.having(corpus.works[place] for place in drawn)
    windows = separate_windows(sample, size, min(_MOST_WINDOWS, _MOST_WINDOWS_OF_A_TEXT * len(drawn)))
    clustered, text_of_window, window_counts = np.unique(windows.work, return_inverse=True, return_counts=True)
    if len(clustered) < 2:
        raise StyloError(f"Fewer than two texts have the {size} words that a comparison takes; add longer ones.")

    comparison = compare_windows(sample, windows, size, background, settings, constants, across_texts=True)
    # Without a background, each text stands for another writer's.
    folds = comparison.held_out or [HeldOutWriters(comparison.likeness, windows.work, windows)]
    usual_windows = run_length(np.median(window_counts))
    calibration = calibrate(pair_trials(folds, usual_windows, constants).joined(usual_windows), constants)
    if calibration.offset is None:
        raise StyloError("These texts are too few or too short to say how alike one author's are; give a background.")
    # Some of those stand-ins for strangers have one author, which keeps every ratio low.
    odds = constants.same_odds if comparison.held_out else 1
    least = (np.log(odds) - calibration.offset) / calibration.slope

    lengths = lengths_of_works(comparison.likeness, windows, Usual.of(folds))
    to_texts = means_by_work(comparison.likeness / lengths / lengths[:, None], windows.work)
    likeness = means_by_work(to_texts.T, windows.work)
    groups = _clusters(likeness, least)
    none = np.full(count, -np.inf)
    alone = count + np.arange(count)
    links = Links(
        is_compared=np.zeros(count, bool),
        group=alone,
        nearest=alone.copy(),
        to_own=none,
        to_nearest=none.copy(),
        calibration=calibration,
        background=comparison.background,
        of_other_kind=_of_other_kind(groups, comparison.is_other_kind),
    )
    links.record(drawn[clustered], groups, _means_without_self(likeness, groups))

    group_of_window = groups[text_of_window]
    weights = 1 / (window_counts[text_of_window] * np.bincount(groups)[group_of_window] * lengths * lengths.mean())
    averaging = (group_of_window[:, None] == np.arange(groups.max() + 1)) * weights[:, None]
    others = np.setdiff1d(np.arange(count), drawn)
    if len(others):
        _add_others(links, corpus, others, size, comparison, averaging.astype(np.float32), least)
    return links


def _clusters(likeness: np.ndarray, least: float) -> np.ndarray:
    """Each text's group, from 0. Groups are joined while their mean likeness is at `least`."""
    from scipy.cluster.hierarchy import fcluster, linkage

    highest = likeness.max()
    tree = linkage(highest - likeness[np.triu_indices(len(likeness), 1)], "average")
    return fcluster(tree, highest - least, "distance") - 1


def _of_other_kind(groups: np.ndarray, is_other_kind: np.ndarray | None) -> np.ndarray:
    if is_other_kind is None:
        return np.zeros(0, int)
    sizes = np.bincount(groups)
    return np.flatnonzero((sizes > 1) & (np.bincount(groups, is_other_kind) > sizes / 2))


def _means_without_self(likeness: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Texts by groups: the mean likeness to the group's other texts."""
    is_member = groups[:, None] == np.arange(groups.max() + 1)
    totals = (likeness - np.diag(likeness.diagonal())) @ is_member
    others = is_member.sum(axis=0) - is_member
    return np.where(others > 0, totals / np.maximum(others, 1), -np.inf)


def _add_others(
    links: Links,
    corpus: Corpus,
    others: np.ndarray,
    size: int,
    comparison: Comparison,
    averaging: np.ndarray,
    least: float,
) -> None:
    """`averaging` turns a window's likeness to the clustered windows into its mean likeness to each group."""
    likeness_of = comparison.likeness_of_others()
    space = Space.of(comparison.design)
    windows_of_a_text = -(-len(comparison.design) // MOST_TOGETHER)
    batches = np.array_split(others, len(others) * windows_of_a_text // _WINDOWS_AT_ONCE + 1)
    for done, places in enumerate(batches):
        jobs.report("Grouping", done, len(batches))
        texts = corpus.having(corpus.works[place] for place in places)
        windows = separate_windows(texts, size, windows_of_a_text * len(places))
        if len(windows):
            means = means_by_work(likeness_of(space.place(texts, windows)) @ averaging, windows.work)
            groups = np.where(means.max(axis=1) >= least, means.argmax(axis=1), -1)
            links.record(places[np.unique(windows.work)], groups, means)
