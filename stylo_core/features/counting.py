"""Counting n-grams: the one kernel behind every feature family."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from stylo_core.runtime.kernels import kernel

MOST_COLUMNS = 65_000
"""A column's number is stored in 16 bits."""
_ROOTS = np.sqrt(np.arange(2**16, dtype=np.float32))


@dataclass(frozen=True)
class Counts:
    """A table of segments by features, in compressed sparse rows. A row's columns are in no order.

    Attributes
    ----------
    pointers
        Where each row's entries begin, then the end.
    columns
        Each entry's feature.
    values
        Each entry's count: 16 bits wide, or 32 in a table where some count needs it.
    totals
        Each segment's n-grams, those outside the vocabulary included.
    width
        The number of features.
    """

    pointers: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    totals: np.ndarray
    width: int
    is_signed: ClassVar[bool] = False

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: np.ndarray) -> Counts:
        lengths = np.diff(self.pointers)[rows]
        pointers = np.concatenate([[0], np.cumsum(lengths)])
        starts = self.pointers[:-1][rows]
        columns = _gather_spans(self.columns, starts, pointers)
        values = _gather_spans(self.values, starts, pointers)
        return Counts(pointers, columns, values, self.totals[rows], self.width)

    @property
    def roots(self) -> np.ndarray:
        """The square root of every count that may occur, since looking one up is quicker than taking it."""
        return _ROOTS if self.values.dtype == np.uint16 else self._roots_of_large_counts

    @cached_property
    def _roots_of_large_counts(self) -> np.ndarray:
        return np.sqrt(np.arange(self.values.max(initial=0) + 1, dtype=np.float32))

    def sparse(self) -> Any:
        """The table as a SciPy array of compressed rows, with sorted columns."""
        from scipy.sparse import csr_array

        index_type = np.int32 if self.pointers[-1] < 2**31 else np.int64
        arrays = (self.values.astype(np.float32), self.columns.astype(index_type), self.pointers.astype(index_type))
        # Transposing the layout twice sorts each row's columns, in a third of the time that sorting takes.
        return csr_array(arrays, shape=(len(self), self.width)).tocsc().tocsr()

    def dense(self) -> np.ndarray:
        """The table, filled in."""
        table = np.zeros((len(self), self.width), np.float32)
        return _fill(self.pointers, self.columns, self.values, table)

    @staticmethod
    def of(table: np.ndarray, totals: np.ndarray) -> Counts:
        """The sparse form of a full table of whole numbers, whose rows were counted among `totals` n-grams."""
        rows, columns = np.nonzero(table)
        pointers = np.searchsorted(rows, np.arange(len(table) + 1))
        values = _narrowed(table[rows, columns])
        return Counts(pointers, columns.astype(np.uint16), values, totals.astype(np.int64), table.shape[1])

    @staticmethod
    def stack(parts: Sequence[Counts]) -> Counts:
        """The rows of all the parts, in order."""
        pointers = np.cumsum(np.concatenate([[0], *(np.diff(part.pointers) for part in parts)]))
        columns = np.concatenate([part.columns for part in parts])
        values = np.concatenate([part.values for part in parts])
        return Counts(pointers, columns, values, np.concatenate([part.totals for part in parts]), parts[0].width)


class Pile:
    """Counts stacked as they come. Its arrays grow in place, so a large table is never in memory twice."""

    def __init__(self) -> None:
        self._columns = np.empty(0, np.uint16)
        self._values = np.empty(0, np.uint16)
        self._lengths = [np.zeros(1, np.int64)]
        self._totals: list[np.ndarray] = []
        self._width = 0

    def add(self, parts: Sequence[Counts]) -> None:
        """Append the rows of these tables."""
        value_type = np.result_type(self._values.dtype, *{part.values.dtype for part in parts})
        self._values = self._values.astype(value_type, copy=False)
        _extend(self._columns, [part.columns for part in parts])
        _extend(self._values, [part.values for part in parts])
        self._lengths += [np.diff(part.pointers) for part in parts]
        self._totals += [part.totals for part in parts]
        self._width = parts[0].width

    def counts(self) -> Counts:
        """All the rows. Nothing may be added afterwards."""
        pointers = np.cumsum(np.concatenate(self._lengths))
        return Counts(pointers, self._columns, self._values, np.concatenate(self._totals), self._width)


@dataclass(init=False, eq=False, repr=False)
class Index:
    """A hash table, with linear probing, that finds the place of 64-bit keys in a list of them.

    Parameters
    ----------
    keys
        Distinct hashes, whose high bits are evenly spread.
    """

    keys: np.ndarray
    """Those given, then a zero. They stand for the index in the cache."""

    def __init__(self, keys: np.ndarray) -> None:
        bits = max(len(keys).bit_length() + 3, 8)
        self.keys = np.append(keys, np.uint64(0))
        self._shift = np.uint64(64 - bits)
        self._slots = _build_slots(self.keys, 1 << bits, self._shift)
        self.nbytes = self.keys.nbytes + self._slots.nbytes

    def __len__(self) -> int:
        return len(self.keys) - 1

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's place. A key that is not there gets the list's length."""
        return _find(keys, self.keys, self._slots, self._shift)

    def holds(self, keys: np.ndarray) -> np.ndarray:
        """Whether each key is there."""
        return self.find(keys) < len(self)


def frequencies(keys: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in some arrays, in rising order, and how often each occurs."""
    ordered = np.concatenate([np.empty(0, np.uint64), *keys])
    ordered.sort()
    counts = _merge_runs(ordered)
    return ordered[: len(counts)].copy(), counts


def commonest(keys: Iterable[np.ndarray], size: int) -> np.ndarray:
    """Up to `size` of the keys in some arrays, commonest first."""
    distinct, counts = frequencies(keys)
    if len(counts) > size:
        is_common = counts >= np.partition(counts, -size)[-size]
        distinct = distinct[is_common]
        counts = counts[is_common]
    return distinct[np.argsort(-counts, kind="stable")[:size]]


def tally(stream: np.ndarray, starts: np.ndarray, stops: np.ndarray, width: int) -> Counts:
    """Count the features in ranges of a text.

    Parameters
    ----------
    stream
        The column of the n-gram at each place. The column `width` stands for all that are not features.
    starts, stops
        The ranges of places.
    width
        The number of features.

    Returns
    -------
    Counts
        A row for each range.
    """
    starts = np.minimum(starts, len(stream)).astype(np.int64)
    stops = np.minimum(stops, len(stream)).astype(np.int64)
    narrow = stream.astype(np.uint16, copy=False).view()
    # A stream from the cache is read-only. If all are, the kernel is compiled only once.
    narrow.flags.writeable = False
    pointers, columns, values = _tally(narrow, starts, stops, width)
    return Counts(pointers, columns, _narrowed(values), stops - starts, width)


def _narrowed(counts: np.ndarray) -> np.ndarray:
    return counts.astype(np.uint16 if counts.max(initial=0) < 2**16 else np.uint32)


def _extend(array: np.ndarray, pieces: list[np.ndarray]) -> None:
    filled = len(array)
    array.resize(filled + sum(map(len, pieces)), refcheck=False)
    np.concatenate(pieces, out=array[filled:])


@kernel
def _merge_runs(ordered: np.ndarray) -> np.ndarray:
    """The length of each run of equal keys. One key of each run is moved to the front of the array."""
    counts = np.empty(len(ordered), np.int64)
    if not len(ordered):
        return counts
    run = np.uint64(0)
    length = 0
    previous = ordered[0]
    for key in ordered:
        # Without a branch, which would be mispredicted.
        is_new = key != previous
        run += np.uint64(is_new)
        length = length * (not is_new) + 1
        counts[run] = length
        ordered[run] = key
        previous = key
    return counts[: run + np.uint64(1)]


@kernel
def _build_slots(keys: np.ndarray, size: int, shift: np.uint64) -> np.ndarray:
    absent = len(keys) - 1
    slots = np.full(size + absent + 1, absent, np.uint32)
    for place in range(absent):
        slot = np.int64(keys[place] >> shift)
        while slots[slot] != absent:
            slot += 1
        slots[slot] = place
    return slots


@kernel
def _find(wanted: np.ndarray, keys: np.ndarray, slots: np.ndarray, shift: np.uint64) -> np.ndarray:
    absent = np.uint32(len(keys) - 1)
    places = np.empty(len(wanted), np.int32)
    # Keys whose first slot holds another are listed without a branch, which would be mispredicted, and probed after.
    collided = np.empty(len(wanted) + 1, np.uint32)
    collisions = np.uint64(0)
    for number in range(len(wanted)):
        place = slots[wanted[number] >> shift]
        places[number] = place
        collided[collisions] = number
        collisions += np.uint64((place != absent) & (keys[place] != wanted[number]))
    for again in collided[:collisions]:
        slot = np.int64(wanted[again] >> shift) + 1
        while (slots[slot] != absent) * (keys[slots[slot]] != wanted[again]):
            slot += 1
        places[again] = slots[slot]
    return places


@kernel
def _tally(stream: np.ndarray, starts: np.ndarray, stops: np.ndarray, width: int) -> tuple[np.ndarray, ...]:
    room = np.minimum(stops - starts, width).sum() + 1
    columns = np.empty(room, np.uint16)
    values = np.empty(room, np.uint32)
    pointers = np.zeros(len(starts) + 1, np.int64)
    seen = np.zeros(width + 1, np.uint32)
    seen[width] = 1  # What is no feature is never met for the first time, and so gets no entry.
    end = np.uint64(0)
    for row in range(len(starts)):
        for column in stream[starts[row] : stops[row]]:
            # Every column is written, but only a new one is kept, which saves a branch.
            columns[end] = column
            end += np.uint64(seen[column] == 0)
            seen[column] += 1
        for entry in range(np.uint64(pointers[row]), end):
            values[entry] = seen[columns[entry]]
            seen[columns[entry]] = 0
        pointers[row + 1] = end
    return pointers, columns[:end].copy(), values[:end]


@kernel
def _fill(pointers: np.ndarray, columns: np.ndarray, values: np.ndarray, table: np.ndarray) -> np.ndarray:
    for row in range(len(table)):
        for entry in range(pointers[row], pointers[row + 1]):
            table[row, columns[entry]] = values[entry]
    return table


@kernel
def _gather_spans(array: np.ndarray, starts: np.ndarray, pointers: np.ndarray) -> np.ndarray:
    joined = np.empty(pointers[-1], array.dtype)
    for row, start in enumerate(starts):
        source = array[start:]
        target = joined[pointers[row] : pointers[row + 1]]
        for entry in range(len(target)):
            target[entry] = source[entry]
    return joined
