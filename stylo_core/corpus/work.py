"""Works, and the corpus that holds them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from stylo_core.corpus.annotations import Annotations
from stylo_core.corpus.divisions import Division
from stylo_core.corpus.source import TEXT, Source, StoredCounts
from stylo_core.corpus.spelling import Respelling, respellings_within
from stylo_core.errors import StyloError
from stylo_core.runtime.identity import NOBODY, Owner, digest

_PARAGRAPH_BREAK = "\n\n"
_PERIOD_YEARS = 25
_MOST_CHOICES_SHOWN = 30


@dataclass(frozen=True)
class Work:
    """One text with its labels. Without an author it is a questioned text, and is never trained on.

    Attributes
    ----------
    file
        Its path inside the corpus, which no other work there has.
    text
        The cleaned text. It is empty in a pack or a frequency table.
    author
        The author's name, or None for a questioned text.
    title
        The title, or "".
    metadata
        Further columns, such as gender and year, under lower-case names.
    cut
        The number of words that reading and cleaning left out.
    typography
        The signs that its edition used, before they were folded.
    blocks
        For a work that has no text: its rows in the stored counts.
    owner
        Whose it is, if it is private. Nothing that is computed from a private work is written to the disk.
    divisions
        Its acts, scenes, chapters, speeches and the like, in the order in which they begin.
    divided
        Whether its text is already divided into words, so that only spaces part them.
    annotations
        The lemmas and tags that its edition gives, or None.
    respellings
        The other spellings that its edition offers, in the order of the text.
    folded
        Whether its typography was folded when it was read.

    Examples
    --------
    >>> work = Work("nana.txt", "At nine the hall was still empty.", "Zola", metadata={"year": "1880"})
    >>> work.year, work.label("period")
    (1880, '1875–1899')
    """

    file: str
    text: str = field(repr=False)
    author: str | None = None
    title: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    cut: int = 0
    typography: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    blocks: tuple[int, ...] = field(default=(), repr=False)
    owner: Owner = field(default=NOBODY, repr=False, compare=False)
    divisions: tuple[Division, ...] = field(default=(), repr=False)
    divided: bool = field(default=False, repr=False)
    annotations: Annotations | None = field(default=None, repr=False)
    respellings: tuple[Respelling, ...] = field(default=(), repr=False)
    folded: bool = field(default=True, repr=False)

    def identity(self, labels: bool) -> object:
        """What its cache key is made from: the fields that decide its counts or, with `labels`, every field."""
        counted = (self.checksum, self.owner, self.divided, self.annotations)
        if not labels:
            return counted
        others = [getattr(self, name) for name in _OTHER_FIELDS]
        mappings = (sorted(self.metadata.items()), sorted(self.typography.items()))
        return counted, others, digest(self.divisions, self.respellings, mappings)

    def excerpt(self, ranges: Iterable[tuple[int, int]]) -> Work:
        """Cut the work down to some stretches of its text.

        Use this and never `replace(work, text=...)`, which would leave the divisions and annotations pointing at
        the wrong characters.

        Parameters
        ----------
        ranges
            The (start, end) of each stretch, as offsets into `text`.

        Returns
        -------
        Work
            With the same labels. Its text is the stretches, with a paragraph break between each two.
        """
        pieces = []
        divisions: dict[int, Division] = {}
        tokens = []
        respellings = []
        length = 0
        for first, stop in ranges:
            start = int(first)
            end = int(stop)
            shift = length - start
            for index in self._divisions_touching(start, end):
                whole = self.divisions[index]
                # A scene that several stretches come from stays one scene.
                new_start = divisions[index].start if index in divisions else max(whole.start, start) + shift
                divisions[index] = replace(whole, start=new_start, end=min(whole.end, end) + shift)
            if self.annotations:
                tokens += self.annotations.within(start, end, shift)
            respellings += respellings_within(self.respellings, start, end, shift)
            pieces.append(self.text[start:end])
            length += len(pieces[-1]) + len(_PARAGRAPH_BREAK)
        return replace(
            self,
            text=_PARAGRAPH_BREAK.join(pieces),
            divisions=tuple(divisions.values()),
            annotations=Annotations.of(tokens),
            respellings=tuple(respellings),
        )

    def _divisions_touching(self, start: int, end: int) -> list[int]:
        starts, ends = self._division_bounds
        return np.flatnonzero((starts < end) & (ends > start)).tolist()

    @cached_property
    def _division_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        starts = np.array([division.start for division in self.divisions], np.int32)
        ends = np.array([division.end for division in self.divisions], np.int32)
        return starts, ends

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the cleaned text in UTF-8."""
        return hashlib.sha256((self.text or repr(self.blocks)).encode("utf-8", "replace")).hexdigest()

    @property
    def year(self) -> int | None:
        """The year in its metadata, if that is a number."""
        year = self.metadata.get("year", "")
        return int(year) if year.isdecimal() and len(year) <= 4 else None

    def label(self, column: str) -> str | None:
        """Its value in a column, or None. Unless the metadata has a `period`, that is its quarter century."""
        if column in ("author", "title", "file"):
            return getattr(self, column) or None
        if column == "period" and column not in self.metadata and self.year:
            first_year = self.year // _PERIOD_YEARS * _PERIOD_YEARS
            return f"{first_year}–{first_year + _PERIOD_YEARS - 1}"
        return self.metadata.get(column) or None


_DIGESTED_FIELDS = ("text", "divisions", "respellings", "metadata", "typography")
_OTHER_FIELDS = [one.name for one in fields(Work) if one.name not in _DIGESTED_FIELDS]


@dataclass(frozen=True)
class Skipped:
    """A file that gave no work.

    Attributes
    ----------
    file
        Its path inside the corpus.
    reason
        One sentence with the cause and the remedy.
    """

    file: str
    reason: str


@dataclass(frozen=True)
class Finding:
    """Something about a corpus that could make a result false.

    Attributes
    ----------
    kind
        A short name, the same for all findings of one check.
    files
        The files concerned.
    message
        What was found, and what to do.
    """

    kind: str
    files: tuple[str, ...]
    message: str


@dataclass(frozen=True, eq=False)
class Corpus:
    """Works that are studied together. It never changes: its methods give a new corpus.

    Attributes
    ----------
    name
        What pages and messages call it.
    works
        The known works and the questioned texts.
    skipped
        The files that could not be read, each with its reason.
    notes
        What reading the files found, such as metadata rows without a file.
    source
        Where its counts come from: the texts, a pack or a frequency table.
    spare_rows
        Rows of its metadata that name no file. They label files that are added later.

    Examples
    --------
    >>> corpus = Corpus("mine", (Work("a.txt", "One.", "Ann"), Work("b.txt", "Two.", "Bob"), Work("c.txt", "Three.")))
    >>> corpus.authors
    ['Ann', 'Bob']
    """

    name: str
    works: tuple[Work, ...] = field(repr=False)
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)
    notes: tuple[Finding, ...] = field(default=(), repr=False)
    source: Source = field(default=TEXT, repr=False)
    spare_rows: tuple[Mapping[str, str], ...] = field(default=(), repr=False)

    def identity(self, labels: bool) -> object:
        """What stands for it in the cache."""
        return self.source, self.works

    @property
    def stored_counts(self) -> StoredCounts | None:
        """Its source, if that is not the text. Code above `features/` asks `source` instead."""
        return self.source if isinstance(self.source, StoredCounts) else None

    @cached_property
    def owner(self) -> Owner:
        """The owner of its first private work."""
        return next((work.owner for work in self.works if work.owner), NOBODY)

    @property
    def is_private(self) -> bool:
        """Whether it holds a work that may never reach the disk."""
        return bool(self.owner)

    @cached_property
    def is_divided(self) -> bool:
        """Whether its words were taken as they stand between spaces."""
        return any(work.divided for work in self.works)

    @property
    def is_folded(self) -> bool:
        """False if all its texts were read as they were typed, with `fold=False`."""
        return not self.works or any(work.folded for work in self.works)

    def owned_by(self, owner: Owner) -> Corpus:
        """The same corpus as this owner's private data."""
        return self.having(replace(work, owner=owner) for work in self.works)

    @property
    def authors(self) -> list[str]:
        """The authors' names, sorted."""
        return self.classes("author")

    @property
    def columns(self) -> list[str]:
        """The metadata columns, `author` first. Years give a `period`, by quarter century."""
        labelled = [work for work in self.works if work.metadata]
        columns = {column for work in labelled for column in work.metadata}
        return ["author", *sorted(columns | {"period" for work in labelled if work.year})]

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it takes."""
        total = 0
        for work in self.works:
            tokens = len(work.annotations.starts) if work.annotations else 0
            spans = len(work.divisions) + len(work.respellings) + tokens
            total += 2 * len(work.text) + 40 * len(work.blocks) + 200 * spans + 500
        return total

    def classes(self, column: str) -> list[str]:
        """The values that its works have in a column, sorted."""
        # Under a local name, since a thread that asks at the same moment may replace the property's dictionary.
        by_column = self._classes
        if column not in by_column:
            by_column[column] = sorted({label for work in self.works if (label := work.label(column))})
        return list(by_column[column])

    @cached_property
    def _classes(self) -> dict[str, list[str]]:
        """By column. A page asks at every run, and there may be very many works."""
        return {}

    def having(self, works: Iterable[Work]) -> Corpus:
        """The same corpus with these works in place of its own."""
        return replace(self, works=tuple(works))

    def where(self, column: str, values: Iterable[str]) -> Corpus:
        """Narrow the corpus by a column.

        Parameters
        ----------
        column
            "author", or a column of the metadata.
        values
            The values to keep. One that no work has is refused.

        Returns
        -------
        Corpus
            The works that have one of the values, and the questioned texts.

        Examples
        --------
        >>> corpus = Corpus("mine", (Work("a.txt", "One.", "Ann"), Work("b.txt", "Two.", "Bob")))
        >>> corpus.where("author", ["Bob"]).authors
        ['Bob']
        """
        wanted = set(values)
        present = self.classes(column)
        if unknown := sorted(wanted - set(present)):
            choices = ", ".join(present[:_MOST_CHOICES_SHOWN] or self.columns)
            raise StyloError(f"No work has {column} “{unknown[0]}”; choose among {choices}.")
        return self.having(work for work in self.works if work.label(column) in wanted or work.author is None)

    def need_text(self, purpose: str) -> None:
        """Raise StyloError if it holds counts alone. `purpose` opens the message, as in "A concordance"."""
        if stored := self.stored_counts:
            raise StyloError(
                f"{purpose} needs the full text, but {self.name} is a {stored.kind} of counts; {stored.remedy}."
            )
