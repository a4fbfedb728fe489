"""The files of a folder or an upload, and their paths inside a corpus."""

import contextlib
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from stylo_core.errors import StyloError

LITTER = re.compile(r"(?:^|/)(?:\.(?!\.)|~\$|(?:__MACOSX|Thumbs\.db|desktop\.ini|Icon\r)(?:/|$))|~$", re.I)
"""Hidden files, lock files and backups."""
_EXTENSION = re.compile(r"(?:\.tar)?\.(?:gz|bz2|xz)\Z|\.[a-z][a-z0-9]{0,7}\Z")


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet.

    Attributes
    ----------
    path
        Inside the corpus, with forward slashes.
    size
        In bytes, as its folder or archive states it.
    open
        Gives a stream of its contents.
    beside
        The files of the same folder tree, upload or archive, by path. They can be read as long as this one can.
    """

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    beside: Mapping[str, Entry] = field(default_factory=dict, repr=False, compare=False)

    def read(self) -> bytes:
        """Its contents."""
        with unreadable_as("It is damaged"), self.open() as stream:
            # Asking for the stated size keeps a zip that understates it from filling the memory.
            return stream.read(self.size + 1)


@contextlib.contextmanager
def unreadable_as(cause: str) -> Iterator[None]:
    """Turn any error into a StyloError with this cause. Libraries raise errors of every kind on a damaged file."""
    try:
        yield
    except StyloError, ImportError:
        raise
    except PermissionError as error:
        raise StyloError("You lack permission to read it; change its permissions.") from error
    except Exception as error:
        raise StyloError(f"{cause}; save or copy it again.") from error


def extension(path: str) -> str:
    """In lower case, with its dot. The end of `Mr. Smith` or of `vol.2` is no extension, and `.tar.gz` is one."""
    found = _EXTENSION.search(path.lower())
    return found[0] if found else ""


def stem(path: str) -> str:
    """The path without its extension."""
    return path[: len(path) - len(extension(path))]


def tidy_path(path: str) -> str:
    """A relative path with forward slashes and composed accents, which cannot lead out of the corpus."""
    readable = path.encode("utf-8", "replace").decode()
    parts = unicodedata.normalize("NFC", readable).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def wrapping_folder(paths: list[str]) -> str:
    """The one folder that holds everything, with its slash, unless its name says what the files are."""
    tops = {path[: path.find("/") + 1] for path in paths}
    return tops.pop() if len(tops) == 1 and tops != {"secondary_set/"} else ""


def in_memory(path: str, data: bytes) -> Entry:
    """An uploaded file."""
    return Entry(tidy_path(path), len(data), partial(io.BytesIO, data))


def on_disk(path: Path, name: str) -> Entry:
    """A file on the disk, which the corpus knows as `name`."""
    size = path.stat().st_size if os.path.isfile(path) else -1
    return Entry(tidy_path(name), size, partial(_open_file, path, size))


def _open_file(path: Path, size: int) -> IO[bytes]:
    if size < 0:
        raise StyloError("It is a broken link, or cannot be opened; put a copy of the file in its place.")
    return path.open("rb")


def in_folder(root: Path) -> Iterator[Entry]:
    """The files under a folder, following links once. A subfolder that cannot be listed comes as an unreadable file."""
    closed: list[OSError] = []
    seen = set()
    for folder, subfolders, files in os.walk(root, onerror=closed.append, followlinks=True):
        real_path = os.path.realpath(folder)
        if real_path in seen:
            subfolders.clear()
            continue
        seen.add(real_path)
        subfolders[:] = sorted(name for name in subfolders if not LITTER.search(name))
        prefix = Path(folder).relative_to(root).as_posix()
        for name in files:
            yield on_disk(Path(folder, name), f"{prefix}/{name}")
    for error in closed:
        yield on_disk(Path(error.filename), os.path.relpath(error.filename, root))
