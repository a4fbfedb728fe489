"""The works that a model may learn from, with their labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from stylo_core.audit.overlap import overlaps, work_groups
from stylo_core.corpus.sampling import sampled
from stylo_core.corpus.source import Overlap
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus, Work
from stylo_core.errors import StyloError
from stylo_core.evaluation.folds import count_groups
from stylo_core.features.segments import LADDER

FEWEST_AUTHORS = 3
"""A class with fewer, such as a gender, cannot be told from the people in it."""
EVEN = 0.75
"""One class's segments may be this much of the length of another's, and no less."""


@dataclass(frozen=True)
class Known:
    """Labelled works. Each array has a value for each work.

    Attributes
    ----------
    corpus
        The works, sampled if that was asked for.
    target
        The metadata column that gives the labels.
    classes
        Its values, sorted.
    labels
        Each work's place in `classes`.
    words
        Each work's length.
    work_group
        The same number for works that share text, or are volumes of one.
    author_group
        The same number for works of one author, and of authors whose works share text.
    left_out
        Classes with too few authors to tell the class from the person.
    """

    corpus: Corpus
    target: str
    classes: list[str]
    labels: np.ndarray
    words: np.ndarray
    work_group: np.ndarray
    author_group: np.ndarray
    left_out: tuple[str, ...]

    def groups(self, split: str | None) -> np.ndarray:
        """What this kind of split holds out whole, and what an interval resamples."""
        by_author = split == "author" or (split != "work" and self.target != "author")
        return self.author_group if by_author else self.work_group

    @cached_property
    def group_counts(self) -> np.ndarray:
        """For each class, how many parts of it can be held out."""
        return count_groups(self.labels, self.groups(None))

    def sizes(self) -> list[int]:
        """The segment sizes that a typical work can fill, and that no tested class falls short of."""
        ladder = [size for size in LADDER if size % self.corpus.source.block == 0]
        typical = np.median(self.words)
        supported = [size for size in ladder if size <= typical and not self.cut_short(size)]
        return supported or ladder[:1]

    def cut_short(self, size: int) -> tuple[str, int] | None:
        """A class whose segments would be so much shorter than another's as to give it away, and their mean length.

        Root frequencies depend on the length of a segment, and a short work is one short segment.
        """
        tested = np.flatnonzero(self.group_counts > 1)
        if len(tested) < 2:
            return None
        segments = np.maximum(self.words // size, 1)
        class_words = np.bincount(self.labels, segments * np.minimum(self.words, size))
        class_segments = np.bincount(self.labels, segments)
        lengths = (class_words / class_segments)[tested]
        if lengths.min() >= EVEN * lengths.max():
            return None
        return self.classes[tested[lengths.argmin()]], round(lengths.min())


# A page asks a dozen times in one run. The cache would count the texts against its budget, though the corpus holds
# them anyway, so each corpus's latest answer is kept here for as long as the corpus lives.
_latest: WeakKeyDictionary[Corpus, tuple[object, Known]] = WeakKeyDictionary()


def known_works(corpus: Corpus, target: str = "author", sample: int | None = None, *, fewest: int = 2) -> Known:
    """The works that have an author and a label. Of two copies under one name, the shorter is left out.

    Parameters
    ----------
    corpus
        Any works.
    target
        The metadata column that gives the labels.
    sample
        Keep so many words of each work.
    fewest
        The classes that are needed.

    Raises
    ------
    StyloError
        If there is no such column, or there are too few classes.
    """
    question = (target, sample, fewest)
    asked, known = _latest.get(corpus, (None, None))
    if known is None or asked != question:
        known = _known_works(corpus, target, sample, fewest)
        _latest[corpus] = (question, known)
    return known


def need_lengths(corpus: Corpus, purpose: str) -> None:
    """Raise a `StyloError` if the works' lengths are unknown, as in a frequency table. `purpose` begins its message."""
    if not corpus.source.has_lengths:
        raise StyloError(
            f"{purpose} needs texts that can be cut, but {corpus.name} is a {corpus.source.kind} with one row a text; "
            "use the texts or a pack."
        )


def _known_works(corpus: Corpus, target: str, sample: int | None, fewest: int) -> Known:
    if target not in corpus.columns:
        raise StyloError(
            f"The corpus has no column “{target}”; add it to metadata.csv, or choose among {', '.join(corpus.columns)}."
        )
    pairs = overlaps(corpus)
    works = _labelled_originals(corpus, target, pairs)
    left_out = () if target == "author" else _classes_of_few_authors(works, target)
    chosen = corpus.having(work for work in works if work.label(target) not in left_out)
    classes = chosen.classes(target)
    if len(classes) < fewest:
        raise StyloError(_too_few_classes(target, classes))

    work_group = work_groups(chosen, pairs)
    author_group = _joined(work_group, _class_numbers(chosen, "author"))
    chosen = sampled(chosen, sample)
    labels = _class_numbers(chosen, target)
    return Known(chosen, target, classes, labels, word_counts(chosen), work_group, author_group, left_out)


def _labelled_originals(corpus: Corpus, target: str, pairs: Sequence[Overlap]) -> list[Work]:
    author_of = {work.file: work.author for work in corpus.works}
    copies = {pair.smaller for pair in pairs if pair.is_copy and author_of[pair.smaller] == author_of[pair.larger]}
    return [
        work
        for work, words in zip(corpus.works, word_counts(corpus), strict=True)
        if work.author and work.label(target) and words and work.file not in copies
    ]


def _classes_of_few_authors(works: list[Work], target: str) -> tuple[str, ...]:
    memberships = {(work.label(target) or "", work.author) for work in works}
    author_counts = Counter(label for label, _ in memberships)
    return tuple(sorted(label for label, count in author_counts.items() if count < FEWEST_AUTHORS))


def _too_few_classes(target: str, classes: list[str]) -> str:
    if target != "author":
        return (
            f"A model of {target} needs two classes with {FEWEST_AUTHORS} authors each; add authors, or choose "
            "another column."
        )
    return (
        f"The corpus has {'one author' if classes else 'no named author'}, and at least two are needed; add "
        "works by another, named like Author_Title.txt."
    )


def _class_numbers(corpus: Corpus, column: str) -> np.ndarray:
    number_of = {label: number for number, label in enumerate(corpus.classes(column))}
    return np.array([number_of[work.label(column) or ""] for work in corpus.works])


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The connected components of items that share a group in either grouping, each by its lowest of `first`."""
    components = first
    while True:
        lowered = _lowest_in_group(_lowest_in_group(components, second), first)
        if np.array_equal(lowered, components):
            return components
        components = lowered


def _lowest_in_group(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    lowest = np.full(group.max() + 1, values.max())
    np.minimum.at(lowest, group, values)
    return lowest[group]
