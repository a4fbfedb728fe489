"""The cache's files: one pickle for each result, behind its checksum, within a limit on their total size."""

import contextlib
import functools
import hashlib
import importlib.metadata
import os
import pickle
import secrets
from pathlib import Path
from typing import Any

from stylo_core.runtime.identity import digest
from stylo_core.runtime.paths import PACKAGE, cache_folder, megabytes

MISSING: Any = object()
# A new version of one of these can change a result.
LIBRARIES = ("numpy", "scipy", "scikit-learn", "gensim", "tomotopy", "spacy", "chardet", "py3langid")
# And a new version of one of these can change what is read from a file.
_READERS = ("lxml", "ftfy", "striprtf", "conllu", "mail-parser-reply", "pypdfium2", "python-docx", "markdown-it-py")
_SUFFIX = ".stylo-result"
_CHECKSUM_BYTES = 32

# By folder, the bytes that may still be written before it is trimmed again.
_room: dict[Path, int] = {}


def versions() -> dict[str, str]:
    """The version of each library that results depend on. One that is not installed, as gensim may be, is left out."""
    found = {}
    for name in LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return found


@functools.cache
def release() -> str:
    """A fingerprint of the code that computes results."""
    sources = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
    readers = [importlib.metadata.version(name) for name in _READERS]
    return digest(hashlib.sha256(b"".join(sources)).hexdigest(), versions(), readers)


def path_of(key: str, code: str = "") -> Path:
    """The file of the result with this key. `code` replaces the release's fingerprint."""
    return cache_folder() / (digest(code or release(), key) + _SUFFIX)


def read(path: Path) -> Any:
    """The result in a file, or `MISSING` if the file is absent or fails its checksum."""
    try:
        data = memoryview(path.read_bytes())
    except OSError:
        return MISSING
    checksum = data[:_CHECKSUM_BYTES]
    pickled = data[_CHECKSUM_BYTES:]
    if hashlib.sha256(pickled).digest() != checksum:
        return MISSING
    with contextlib.suppress(OSError):
        os.utime(path)
    return pickle.loads(pickled)


def write(path: Path, value: object) -> None:
    """Store a result. A cache that is full or read-only costs time only, so every failure is passed over."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    draft = path.with_name(secrets.token_hex(8) + _SUFFIX)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _room[path.parent] = _room.get(path.parent, 0) - len(data) - _CHECKSUM_BYTES
        if _room[path.parent] < 0:
            _room[path.parent] = _trim(path.parent)


def _trim(folder: Path) -> int:
    """Delete the results used longest ago, down to nine tenths of the limit. Return the tenth that is free."""
    limit = megabytes("STYLO_CACHE_MB", 2000)
    files = [(path.stat(), path) for path in folder.glob("*" + _SUFFIX)]
    files.sort(key=lambda file: file[0].st_mtime, reverse=True)
    total = 0
    for status, path in files:
        total += status.st_size
        if total > 0.9 * limit:
            path.unlink(missing_ok=True)
    return limit // 10
