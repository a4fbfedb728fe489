"""Deriving a cache key, and whose the result is, from the values that a result is computed from."""

import dataclasses
import functools
import hashlib
import secrets
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

_PLAIN = frozenset([str, int, float, bool, type(None), range])


class Owner(str):
    """Marks private data, such as an upload. What is computed from it never reaches the disk."""

    __slots__ = ()

    @classmethod
    def new(cls) -> Owner:
        """An owner whose name cannot be guessed."""
        return cls(secrets.token_hex(16))


NOBODY = Owner("")
"""The owner of whatever may be shared and kept on disk."""


class Identity(NamedTuple):
    """What stands for some values in the cache.

    Attributes
    ----------
    digest
        The same for equal values, in every process.
    owners
        The owners of the private data among them.
    """

    digest: str
    owners: frozenset[str] = frozenset()


class NoIdentityError(Exception):
    """Raised by a value that cannot say what it was made from. Results computed from it are not cached."""


def digest(*parts: object) -> str:
    """A short hash of the parts' `repr`."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()[:32]


def identify(*values: object, labels: bool = True) -> Identity:
    """The identity of some values.

    A frozen dataclass stands for its fields, unless it has a method `identity(labels)`, which returns what stands
    for it.

    Parameters
    ----------
    *values
        Numbers, strings, bytes, arrays, functions, frozen dataclasses, and tuples, lists or mappings of these.
    labels
        Whether the labels of works (file, author, title, metadata) count, or their texts alone.

    Returns
    -------
    Identity
    """
    owners: set[str] = set()
    described = _describe(values, labels, owners)
    return Identity(digest(described), frozenset(owners))


def _describe(value: Any, labels: bool, owners: set[str]) -> object:
    """Plain data whose `repr` tells this value from others. Owners that are met are added to `owners`."""
    if type(value) in _PLAIN:
        return value
    if hasattr(value, "__dataclass_fields__"):
        value = _identity_of_dataclass(value, labels)
    if isinstance(value, Identity):
        owners.update(value.owners)
        return value.digest
    if isinstance(value, (tuple, list)):
        return [item if type(item) in _PLAIN else _describe(item, labels, owners) for item in value]
    if isinstance(value, Owner):
        owners.update([value] if value else [])
        return None
    if isinstance(value, (dict, Mapping)):
        return _describe(sorted(value.items()), labels, owners) if value else []
    if isinstance(value, StrEnum):
        return value.value
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, functools.partial):
        return _describe((value.func, value.args, value.keywords), labels, owners)
    if isinstance(value, Callable) and "<" not in value.__qualname__:  # type: ignore[arg-type]
        return value.__module__, value.__qualname__
    raise TypeError(f"no cache key can be derived from a {type(value).__name__}")


def _identity_of_dataclass(value: Any, labels: bool) -> Identity:
    """A frozen value cannot change, so it keeps its identity once that is worked out."""
    attribute = "_identity" if labels else "_identity_without_labels"
    if attribute not in vars(value):
        if hasattr(value, "identity"):
            parts = value.identity(labels)
        else:
            parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
        vars(value)[attribute] = identify(type(value).__name__, parts, labels=labels)
    return vars(value)[attribute]
