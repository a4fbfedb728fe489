"""Files to cleaned texts and tables, before any of them is labelled."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from stylo_core.corpus.work import Skipped, Work
from stylo_core.errors import StyloError
from stylo_core.io import archives, frequency_tables, layout, sheets
from stylo_core.io.documents import File, Reading, read, read_all
from stylo_core.io.entries import Entry, extension, tidy_path, unreadable_as
from stylo_core.io.formats import BY_EXTENSION, PLAIN, TEI, Format, format_of
from stylo_core.io.formats.document import Document, OwnOutputError
from stylo_core.io.formats.plain import without_references
from stylo_core.io.limits import LimitError, Tally
from stylo_core.io.preparing import prepared
from stylo_core.io.saving import MANIFEST, Saved, read_manifest, with_text
from stylo_core.io.sheets import Sheet
from stylo_core.runtime.identity import Owner

_MOST_UNREAD_BYTES = 100_000_000
_XINCLUDE = b"http://www.w3.org/2001/XInclude"
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Text:
    """A text that has been read.

    Attributes
    ----------
    work
        The text under its path, with no labels unless `is_labelled`.
    stated
        The labels that its file gives it, in a header or in its row.
    container
        The path of its file, if that holds several texts.
    is_row
        Whether it is a row of a table.
    is_labelled
        Whether its labels are settled, as they are in a saved corpus.
    """

    work: Work
    stated: Mapping[str, str] = field(default_factory=dict)
    container: str = ""
    is_row: bool = False
    is_labelled: bool = False

    @property
    def path(self) -> str:
        """Its path in the corpus."""
        return self.work.file

    def at(self, path: str) -> Text:
        """The same text under another path."""
        return replace(self, work=replace(self.work, file=path))


def is_readable(path: str) -> bool:
    """Whether a file's name is that of a text or a table."""
    return extension(path) in BY_EXTENSION or extension(path) in sheets.EXTENSIONS


def is_metadata(path: str) -> bool:
    """Whether a file's name says that it is a table of metadata."""
    return "metadata" in posixpath.basename(path).lower() and extension(path) in sheets.EXTENSIONS


@dataclass
class Intake:
    """What the files of one corpus have given so far.

    Attributes
    ----------
    tally
        What they have used of the limits.
    fold, divided, owner
        As in `load`.
    texts, skipped
        What could be read, and what could not.
    metadata
        The tables of metadata, each with its path.
    passed_over
        The paths of READMEs, results and other paperwork.
    """

    tally: Tally
    fold: bool
    divided: bool
    owner: Owner
    texts: list[Text] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    metadata: list[tuple[str, Sheet]] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    _awaited: dict[str, Saved] = field(default_factory=dict)
    _included: set[str] = field(default_factory=set)
    _unread: list[tuple[str, File]] = field(default_factory=list)
    _unread_bytes: int = 0

    def read(self, entries: Iterable[Entry]) -> None:
        """Read some files. Only a corpus past its limits, a damaged manifest or a dead worker raises an error."""
        for entry in archives.unpacked(entries, self.tally, wanted=is_readable, first=MANIFEST):
            if isinstance(entry, Skipped):
                self.skipped.append(entry)
            elif posixpath.basename(entry.path) == MANIFEST:
                self._awaited |= read_manifest(entry)
            else:
                self._add_or_skip(entry)
        self._read_documents()
        for saved in self._awaited.values():
            if saved.work:
                self.skipped.append(
                    Skipped(saved.work.file, "Its text is missing from the saved corpus; save it again.")
                )
        # A file that another includes is a part of that work, and no work itself.
        self.texts = [text for text in self.texts if (text.container or text.path) not in self._included]
        self.skipped = [skipped for skipped in self.skipped if skipped.file not in self._included]

    def _add_or_skip(self, entry: Entry) -> None:
        if layout.is_paperwork(entry.path) and not self._has_one_file:
            self.passed_over.append(entry.path)
            return
        try:
            self._add(entry)
        except StyloError as error:
            self._skip(entry.path, error)
        # No worker shares an upload, so it is read file by file, and refused as soon as it passes a limit.
        if self.owner or self._unread_bytes > _MOST_UNREAD_BYTES:
            self._read_documents()

    @property
    def _has_one_file(self) -> bool:
        """A file that is given alone is meant, whatever its name."""
        return self.tally.files == 1

    def _skip(self, path: str, error: StyloError) -> None:
        if isinstance(error, LimitError):
            raise error
        if isinstance(error, OwnOutputError) and not self._has_one_file:
            self.passed_over.append(path)
        else:
            self.skipped.append(Skipped(path, str(error)))

    def _add(self, entry: Entry) -> None:
        kind = extension(entry.path)
        if not is_readable(entry.path):
            choices = "XLSX or CSV" if kind == ".numbers" else "DOCX or plain text"
            raise StyloError(f"{kind} files are not read; if it belongs to the corpus, save it as {choices}.")
        saved = self._awaited.pop(entry.path, None)
        data = entry.read()
        if saved and saved.is_intact(data):
            if saved.work:
                self.texts.append(Text(with_text(saved.work, data), is_labelled=True))
        elif not data:
            raise StyloError("It is empty; put the text in it, or remove it.")
        elif kind in frequency_tables.EXTENSIONS and not saved and frequency_tables.holds_frequencies(data):
            raise StyloError("It is a table of numbers, not a text; if it holds word frequencies, give it alone.")
        elif kind in sheets.EXTENSIONS:
            self._add_tables(entry.path, data)
        elif saved and saved.work:
            self._add_edited(saved.work, data)
        else:
            self._add_unread(entry, data, format_of(kind, data))

    def _add_edited(self, saved: Work, data: bytes) -> None:
        """A saved text that was edited keeps its labels, but no offset into it holds any longer."""
        reading = read(File(data, PLAIN, saved.folded, saved.divided))
        if isinstance(reading, StyloError):
            raise reading
        (document,) = reading
        if isinstance(document, Skipped):
            raise StyloError(document.reason)
        work = replace(
            saved,
            text=document.text,
            cut=document.cut,
            divisions=document.divisions,
            annotations=None,
            respellings=(),
        )
        self.texts.append(Text(work, is_labelled=True))

    def _add_unread(self, entry: Entry, data: bytes, format: Format) -> None:
        """Documents wait to be read together, so that several cores can share them."""
        if format.zipped:
            archives.check_package(entry.path, data, self.tally)
        if format is TEI and _XINCLUDE in data:
            data = self._with_inclusions(entry, data)
        self._unread.append((entry.path, File(data, format, self.fold, self.divided)))
        self._unread_bytes += len(data)

    def _read_documents(self) -> None:
        readings = read_all([file for _, file in self._unread], self.owner)
        for (path, _), reading in zip(self._unread, readings, strict=True):
            self._add_documents(path, reading)
        self._unread.clear()
        self._unread_bytes = 0

    def _add_documents(self, file: str, documents: Reading) -> None:
        if isinstance(documents, StyloError):
            self._skip(file, documents)
            return
        self.tally.add_files(len(documents) - 1)
        container = file if len(documents) > 1 else ""
        for number, document in enumerate(documents, 1):
            name = document.file if isinstance(document, Skipped) else document.name
            path = _inside(container, name.replace("/", " ")[:_LONGEST_NAME], number) if container else file
            if isinstance(document, Skipped):
                self.skipped.append(Skipped(path, document.reason))
            else:
                self.texts.append(Text(self._work(path, document), document.labels, container))

    def _with_inclusions(self, entry: Entry, data: bytes) -> bytes:
        from stylo_core.io.formats.xinclude import expanded

        fetched = []
        # The whole counts as one file, however often it includes each part.
        whole = Tally(replace(self.tally.limits, total_bytes=self.tally.limits.file_bytes))

        def fetch(path: str) -> bytes | None:
            part = entry.beside.get(path)
            if part is None or not is_readable(path):
                return None
            whole.add_files(1)
            whole.add_bytes(path, part.size)
            if path in self._included:
                self.tally.add_bytes(path, part.size)
            fetched.append(path)
            return part.read()

        with unreadable_as("It is damaged, or is not really TEI"):
            data = expanded(entry.path, data, fetch)
        self._included.update(fetched)
        return data

    def _add_tables(self, path: str, data: bytes) -> None:
        if extension(path) in sheets.ZIPPED:
            archives.check_package(path, data, self.tally)
        with unreadable_as("It is damaged, or is not really a spreadsheet"):
            tables = sheets.read_tables(data, extension(path), self.tally.limits.files)
        if not any(table.rows for table in tables):
            raise StyloError("It has a header but no rows; fill it in, or remove it.")
        rows: list[dict[str, str]] = []
        for table in tables:
            if "file" in table.columns and (is_metadata(path) or not table.holds_texts):
                self.metadata.append((path, table))
            elif is_metadata(path):
                raise StyloError("It has no column named “file”; give that name to the column of file names.")
            else:
                rows += table.rows
        self.tally.add_files(max(len(rows) - 1, 0))
        # A workbook stores a repeated cell once, so its rows can hold far more than its size says.
        self.tally.add_bytes(path, max(sum(len(row["text"]) for row in rows) - len(data), 0))
        for number, row in enumerate(rows, 1):
            self._add_row(path, _inside(path, row.get("file", ""), number), row)

    def _add_row(self, table: str, path: str, row: dict[str, str]) -> None:
        labels = {column: cell for column, cell in row.items() if column not in ("file", "text")}
        try:
            document = prepared(Document(without_references(row["text"])), fold=self.fold, divided=self.divided)
        except StyloError as error:
            self.skipped.append(Skipped(path, str(error)))
        else:
            self.texts.append(Text(self._work(path, document), labels, table, is_row=True))

    def _work(self, path: str, document: Document) -> Work:
        return Work(
            path,
            document.text,
            cut=document.cut,
            typography=document.typography,
            divisions=document.divisions,
            folded=self.fold,
            divided=self.divided,
            annotations=document.annotations,
            respellings=document.respellings,
        )


def _inside(container: str, name: str, number: int) -> str:
    """The path of one of the texts in a file: by its name, or else by its number."""
    return f"{container}/{tidy_path(name.strip()) or f'{number:05}'}"
