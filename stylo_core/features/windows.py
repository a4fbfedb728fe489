"""The windows in which a verdict reads texts. Root frequencies are comparable only at one length."""

from dataclasses import replace

import numpy as np

from stylo_core.corpus.sampling import STRETCH, stretches
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.segments import Segments, cut, windows

WINDOW_SIZES = (100, 250, 500, 750, 1000)
NEARLY = 0.85
"""A text may fall this far short of a length, and still count as having it."""
RUN_LENGTHS = (1, 2, 3, 5, 10, 20)
"""Trials are made on passages of so many windows."""


def window_size(words: float, block: int = 1) -> int:
    """The longest window that so many words fill, and that is a multiple of a source's `block`."""
    sizes = [size for size in WINDOW_SIZES if size % block == 0] or [block]
    return max((size for size in sizes if NEARLY * size <= words), default=sizes[0])


def run_length(windows: float) -> int:
    """The longest of `RUN_LENGTHS` that a text of so many windows fills."""
    return max((length for length in RUN_LENGTHS if NEARLY * length <= windows), default=1)


def reading_windows(texts: Corpus, size: int) -> Segments:
    """Windows that overlap by half and cover each questioned text."""
    return _covering(texts, size, max(size // 2, texts.source.block))


def covering_windows(corpus: Corpus, size: int, most: int) -> Segments:
    """Up to `most` windows that cover known works, overlapping only so that nothing is left over."""
    return _thinned(_covering(corpus, size, size), most, size)


def separate_windows(corpus: Corpus, size: int, most: int) -> Segments:
    """Up to `most` windows that share no word, and that are nearly full."""
    segments = cut(word_counts(corpus), size)
    return _thinned(segments[np.flatnonzero(segments.words >= NEARLY * size)], most, size)


def run_means(values: np.ndarray, passage: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Average over runs of neighbouring windows, as for texts `length` windows long.

    Parameters
    ----------
    values
        A row for each window.
    passage
        The same number for neighbouring rows that are of one work.
    length
        The windows in a run. Runs overlap by half, and a shorter work is one run.

    Returns
    -------
    means, first_rows
        For each run.
    """
    firsts = np.flatnonzero(np.diff(passage, prepend=passage[:1] - 1))
    sizes = np.diff(firsts, append=len(passage))
    place = np.arange(len(passage)) - np.repeat(firsts, sizes)
    size = np.repeat(sizes, sizes)
    begins_run = (place % -(-length // 2) == 0) & (place <= np.maximum(size - length, 0))
    starts = np.flatnonzero(begins_run)
    lengths = np.minimum(size[starts], length)
    totals = np.zeros((len(starts), *values.shape[1:]))
    for offset in range(length):
        goes_on = lengths > offset
        totals[goes_on] += values[starts[goes_on] + offset]
    return (totals.T / lengths).T, starts


def _covering(corpus: Corpus, size: int, step: int) -> Segments:
    """A work's last window takes in a small rest, for which a further window would only repeat it."""
    words = word_counts(corpus)
    rest = np.maximum(words - size, 0) % step
    small_rest = np.where(rest < size / NEARLY - size, rest, 0)
    segments = windows(words - small_rest, size, step, corpus.source.block)
    is_last = np.diff(segments.work, append=-1) != 0
    return replace(segments, stop=np.where(is_last, words[segments.work], segments.stop))


def _thinned(segments: Segments, most: int, size: int) -> Segments:
    """Every work is cut to one quota, in evenly spread stretches. If that is not enough, works are drawn at random."""
    if len(segments) <= most:
        return segments
    counts = np.bincount(segments.work)
    quotas = range(1, min(int(counts.max()), most) + 1)
    quota = max((quota for quota in quotas if np.minimum(counts, quota).sum() <= most), default=1)
    rows: list[int] = []
    for work, own in segments.by_work():
        for start, stop in stretches(counts[work], min(quota, counts[work]), max(STRETCH // size, 1)):
            rows += range(own.start + start, own.start + stop)
    return segments[np.sort(np.random.default_rng(0).permutation(rows)[:most])]
