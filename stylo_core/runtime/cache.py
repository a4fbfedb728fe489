"""The one way to keep results: the `cached` decorator. They stay in memory under one budget, and some on disk."""

import contextlib
import dataclasses
import functools
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from cachetools import LRUCache

from stylo_core.runtime import disk, jobs
from stylo_core.runtime.disk import MISSING
from stylo_core.runtime.identity import NOBODY, Identity, NoIdentityError, Owner, identify
from stylo_core.runtime.paths import megabytes

_lock = threading.RLock()
_computing: weakref.WeakValueDictionary[Identity, Any] = weakref.WeakValueDictionary()


def cached[**P, T](
    *, on_disk: bool = False, bulky: bool = False, if_repeated: bool = False, labels: bool = True, code: str = ""
) -> Callable[[Callable[P, T]], Cached[P, T]]:
    """Keep a module-level function's results, under a key derived from its name and its arguments.

    Parameters
    ----------
    on_disk
        Keep them between runs too. A result that depends on private data is never written.
    bulky
        The results are large and quick to make again, so they must not push out the small, slow ones.
    if_repeated
        Keep a result only when it is computed for the second time, so that work which is done once holds no memory.
    labels
        False if the results depend on the texts of works, but not on their labels.
    code
        A fingerprint of the code that the results depend on, for those that should outlive a release.

    Returns
    -------
    callable
        The decorator.
    """
    return lambda function: Cached(function, on_disk, bulky, if_repeated, labels, code)


class Cached[**P, T]:
    """A function whose results are kept. However many threads ask for one result, it is computed once."""

    def __init__(
        self, function: Callable[P, T], on_disk: bool, bulky: bool, if_repeated: bool, labels: bool, code: str
    ) -> None:
        functools.update_wrapper(self, function)
        self.compute = function
        self._on_disk = on_disk
        self._bulky = bulky
        self._if_repeated = if_repeated
        self._labels = labels
        self._code = code

    def __reduce__(self) -> str:
        """Pickled by name, as a plain function is."""
        return self.compute.__name__

    def __call__(self, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            key = self._key(arguments, options)
        except NoIdentityError:
            return self.compute(*arguments, **options)
        result = _in_memory(key)
        if result is not MISSING:
            return result
        with _lock:
            key_lock = _computing.setdefault(key, threading.RLock())
        # At a checkpoint, a waiting page can abandon its run, or hand its job slot to the thread that is computing.
        while not key_lock.acquire(timeout=0.2):
            jobs.checkpoint()
        try:
            result = self._find(key)
            if result is MISSING:
                result = self.compute(*arguments, **options)
                if not self._if_repeated or self._is_repeat(key):
                    self._keep(key, result)
            return result
        finally:
            key_lock.release()

    def peek(self, *arguments: P.args, **options: P.kwargs) -> T | None:
        """The result for these arguments if it is kept, or else None. Nothing is computed."""
        result = self._find(self._key(arguments, options))
        return None if result is MISSING else result

    def put(self, result: T, *arguments: P.args, **options: P.kwargs) -> T:
        """Keep, and return, the result for these arguments that was computed elsewhere, as on a cluster."""
        self._keep(self._key(arguments, options), result)
        return result

    def _key(self, arguments: tuple[object, ...], options: dict[str, object]) -> Identity:
        return identify(self.compute.__module__, self.compute.__name__, arguments, options, labels=self._labels)

    def _find(self, key: Identity) -> Any:
        result = _in_memory(key)
        if result is not MISSING or not self._on_disk or key.owners:
            return result
        result = disk.read(disk.path_of(key.digest, self._code))
        if result is not MISSING:
            self._keep_in_memory(key, result)
        return result

    def _is_repeat(self, key: Identity) -> bool:
        """Whether this was asked before. The note that it leaves is evicted and forgotten as a result would be."""
        note = identify(key, "was computed")
        is_repeat = _in_memory(note) is not MISSING
        self._keep_in_memory(note, None)
        return is_repeat

    def _keep(self, key: Identity, result: object) -> None:
        self._keep_in_memory(key, result)
        if self._on_disk and not key.owners:
            disk.write(disk.path_of(key.digest, self._code), result)

    def _keep_in_memory(self, key: Identity, result: object) -> None:
        if isinstance(result, np.ndarray):
            result.flags.writeable = False
        size = size_in_bytes(result) + 500
        small, bulk = _pools()
        pool = bulk if self._bulky or size > small.maxsize / 8 else small
        with _lock, contextlib.suppress(ValueError):  # Raised for a result larger than the whole budget.
            pool[key] = (result, size)


def forget(owner: Owner = NOBODY) -> None:
    """Drop from memory the results that depend on this owner's data; by default, those that are shared."""
    with _lock:
        for pool in _pools():
            for key in list(pool):
                if owner in (key.owners or {NOBODY}):
                    del pool[key]


def size_in_bytes(value: object) -> int:
    """Roughly the memory that a value holds. A class may say so itself, with `nbytes`."""
    return _size_of_new(value, set())


def _size_of_new(value: object, counted: set[int]) -> int:
    """An object that several parts refer to, as a model's tables all do to its corpus, is counted once."""
    if id(value) in counted:
        return 0
    counted.add(id(value))
    if isinstance(value, str):
        return sys.getsizeof(value)
    if (nbytes := getattr(value, "nbytes", None)) is not None:
        return int(nbytes) + 200
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(_size_of_new(part, counted) for pair in value.items() for part in pair)
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(_size_of_new(part, counted) for part in value)
    return sys.getsizeof(value)


def _in_memory(key: Identity) -> Any:
    with _lock:
        for pool in _pools():
            if key in pool:
                return pool[key][0]
    return MISSING


@functools.cache
def _pools() -> tuple[LRUCache[Identity, tuple[Any, int]], ...]:
    """Two pools, so that one pass over a large corpus's layers cannot flush the small results that were slow."""
    budget = megabytes("STYLO_MEMORY_MB", 900)
    return tuple(LRUCache(budget * share, getsizeof=lambda entry: entry[1]) for share in (0.2, 0.8))
