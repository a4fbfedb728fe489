"""Cutting works into segments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from stylo_core.corpus.words import word_offsets
from stylo_core.corpus.work import Corpus, Work

LADDER = (100, 150, 250, 500, 750, 1000, 1500, 2000, 2500, 5000, 7500, 10_000)
"""The segment sizes that the pages offer."""


@dataclass(frozen=True)
class Segments:
    """Ranges of running words, in the order of the works. None crosses from one work into another.

    Attributes
    ----------
    work
        Each segment's work, by its place in the corpus.
    start, stop
        Its first word, and the word after its last.
    tested
        False for what is left at a work's end, which is trained on but is too short to be tested.
    """

    work: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    tested: np.ndarray

    def __len__(self) -> int:
        return len(self.work)

    def __getitem__(self, rows: np.ndarray | slice) -> Segments:
        return Segments(self.work[rows], self.start[rows], self.stop[rows], self.tested[rows])

    @property
    def words(self) -> np.ndarray:
        """Each segment's length."""
        return self.stop - self.start

    def by_work(self) -> Iterator[tuple[int, slice]]:
        """Each work that has segments, and their rows."""
        firsts = np.flatnonzero(np.diff(self.work, prepend=-1)).tolist()
        for first, last in pairwise([*firsts, len(self)]):
            yield int(self.work[first]), slice(first, last)

    @staticmethod
    def stack(parts: Sequence[Segments]) -> Segments:
        """The segments of several corpora. Each part's works are numbered on from the highest of the part before."""
        offsets = np.cumsum([0, *(part.work.max(initial=-1) + 1 for part in parts[:-1])])
        return Segments(
            np.concatenate([part.work + offset for part, offset in zip(parts, offsets, strict=True)]),
            np.concatenate([part.start for part in parts]),
            np.concatenate([part.stop for part in parts]),
            np.concatenate([part.tested for part in parts]),
        )


def cut(words: np.ndarray, size: int) -> Segments:
    """Consecutive segments of `size` words, from works of so many `words`.

    A work shorter than `size` is one segment. A rest of under half a segment is dropped.
    """
    counts = np.maximum((words + size // 2) // size, words > 0)
    work, number = _numbered(counts)
    start = number * size
    stop = np.minimum(start + size, words[work])
    return Segments(work, start, stop, tested=(stop - start == size) | (number == 0))


def whole(words: np.ndarray) -> Segments:
    """Each work, of so many `words`, as one segment."""
    return Segments(np.arange(len(words)), np.zeros_like(words), words, np.ones(len(words), bool))


def blocks(words: np.ndarray, size: int) -> Segments:
    """Consecutive segments of `size` words that hold every word, however few are left for a work's last."""
    work, number = _numbered(_divide_up(words, size))
    start = number * size
    stop = np.minimum(start + size, words[work])
    return Segments(work, start, stop, np.ones(len(work), bool))


def windows(words: np.ndarray, size: int, step: int, block: int = 1) -> Segments:
    """Overlapping segments, evenly spaced, that cover each work to its end.

    Parameters
    ----------
    words
        The length of each work.
    size
        The length of a segment.
    step
        The most words from the start of one to the start of the next.
    block
        Segments start on multiples of this.
    """
    spare = np.maximum(words - size, 0)
    counts = _divide_up(spare, step) + (words > 0)
    work, number = _numbered(counts)
    exact_start = number * spare[work] // np.maximum(counts[work] - 1, 1)
    start = _divide_up(exact_start, block) * block
    stop = np.minimum(start + size, words[work])
    return Segments(work, start, stop, np.ones(len(work), bool))


def passages_of(work: Work, corpus: Corpus, ranges: Iterable[tuple[int, int]]) -> list[Work]:
    """Ranges of the running words of one of a corpus's works, each as a work without an author."""
    if stored := corpus.stored_counts:
        rows = (work.blocks[start // stored.block : -(-stop // stored.block)] for start, stop in ranges)
        return [Work(work.file, "", title=work.title, blocks=blocks, owner=work.owner) for blocks in rows]
    offsets = word_offsets(work)
    last = len(offsets) - 1
    unlabelled = replace(work, author=None, metadata={}, cut=0)
    passages = []
    for first_word, stop_word in ranges:
        start = int(offsets[first_word])
        text = work.text[start : offsets[min(stop_word, last)]]
        margin = len(text) - len(text.lstrip())
        passages.append(unlabelled.excerpt([(start + margin, start + max(len(text.rstrip()), margin))]))
    return passages


def _divide_up(numbers: np.ndarray, divisor: int) -> np.ndarray:
    return -(-numbers // divisor)


def _numbered(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For works with so many segments each: every segment's work, and its number within that work."""
    work = np.repeat(np.arange(len(counts)), counts)
    firsts = np.cumsum(counts) - counts
    return work, np.arange(len(work)) - firsts[work]
