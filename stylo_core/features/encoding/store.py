"""The vectors of stretches, kept by the model and the text alone, so that every sample and later run shares them.

They are too many for a file each, so they lie in one SQLite file in the cache's folder. A private text's stay in
memory.
"""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import Owner
from stylo_core.runtime.paths import cache_folder, megabytes

FILE = "encoder-vectors.sqlite"
NUMBERS = np.dtype("<f2")


@dataclass(frozen=True)
class Entry:
    """Where one vector is kept: under a hash of the model and the text, and for an owner if the text is private."""

    key: bytes
    owner: Owner

    @staticmethod
    def of(model: str, text: str, owner: Owner) -> Entry:
        """The entry for what a model makes of a text."""
        return Entry(hashlib.sha256(f"{model}\n{text}".encode()).digest()[:16], owner)


def read(entries: Sequence[Entry]) -> dict[Entry, np.ndarray]:
    """Those of the vectors that are kept."""
    found = {entry: _private.peek(entry) for entry in entries if entry.owner}
    shared = [entry for entry in entries if not entry.owner]
    if shared:
        with contextlib.suppress(sqlite3.Error, OSError), _opened() as database:
            for entry in shared:
                for (data,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [entry.key]):
                    found[entry] = np.frombuffer(data, NUMBERS)
    return {entry: vector for entry, vector in found.items() if vector is not None}


def write(vectors: dict[Entry, np.ndarray]) -> None:
    """Keep vectors. Past `STYLO_CACHE_MB`, the oldest go. A full or read-only cache costs time only."""
    rows = []
    for entry, vector in vectors.items():
        if entry.owner:
            _private.put(vector, entry)
        else:
            rows.append((entry.key, vector.tobytes()))
    if not rows:
        return
    most_rows = megabytes("STYLO_CACHE_MB", 2000) // (2 * len(rows[0][1]))
    with contextlib.suppress(sqlite3.Error, OSError), _opened() as database:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [most_rows])


@cached()
def _private(entry: Entry) -> np.ndarray:
    """Only `put` and `peek` are used. The cache drops the vector when its owner is forgotten."""
    raise LookupError(entry)


@contextlib.contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """One transaction. A damaged file is removed, so that the next starts afresh."""
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    path = cache_folder() / FILE
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            database.execute("BEGIN")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink(missing_ok=True)
        raise
