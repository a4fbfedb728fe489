"""From the bytes of files to their cleaned texts: out of the cache, or on every core if there is much to read."""

from collections.abc import Sequence
from dataclasses import dataclass

from stylo_core.corpus.work import Skipped
from stylo_core.errors import StyloError
from stylo_core.io.entries import unreadable_as
from stylo_core.io.formats import PLAIN, Format
from stylo_core.io.formats.document import Document
from stylo_core.io.preparing import prepared
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import Owner
from stylo_core.runtime.processes import each_by_pace
from stylo_core.runtime.threads import each

# Plain text shorter than this is read about as fast as its entry in the cache.
_WORTH_CACHING = 10_000

Reading = list[Document | Skipped] | StyloError
"""Each text of a file, or why the file cannot be read. A text that cannot be used is Skipped, under its name there."""


@dataclass(frozen=True)
class File:
    """A file's contents, and how to read them. `fold` and `divided` are as in `load`."""

    data: bytes
    format: Format
    fold: bool
    divided: bool

    @property
    def is_worth_caching(self) -> bool:
        """Whether reading it takes longer than looking it up."""
        return self.format != PLAIN or len(self.data) >= _WORTH_CACHING


def read_all(files: Sequence[File], owner: Owner) -> list[Reading]:
    """Read some files, in order. Those that have an `owner` are private, and stay in this process's memory."""
    readings = [_kept.peek(file, owner) if file.is_worth_caching else None for file in files]
    unread = [file for file, reading in zip(files, readings, strict=True) if reading is None]
    fresh = list(map(read, unread)) if owner else each_by_pace(read, unread, "Reading")
    pairs = zip(unread, fresh, strict=True)
    to_keep = [(reading, file) for file, reading in pairs if file.is_worth_caching and isinstance(reading, list)]
    each(lambda pair: _kept.put(*pair, owner), to_keep)
    remaining = iter(fresh)
    return [next(remaining) if reading is None else reading for reading in readings]


def read(file: File) -> Reading:
    """Read and clean the texts of one file. An error is returned, so that it does not stop the files beside it."""
    try:
        with unreadable_as(f"It is damaged, or is not really {file.format.name}"):
            documents = file.format.read(file.data)
    except StyloError as error:
        # A copy without its cause, which holds a library's objects that may not pickle.
        return type(error)(str(error))
    results: list[Document | Skipped] = []
    for document in documents:
        try:
            results.append(prepared(document, fold=file.fold, divided=file.divided))
        except StyloError as error:
            results.append(Skipped(document.name, str(error)))
    return results


@cached(on_disk=True, bulky=True)
def _kept(file: File, owner: Owner) -> Reading:
    """The cache of `read`, which `read_all` looks into and fills. `owner` tells it whether the file is private."""
    return read(file)
