"""Pairs of words that one small change turns into each other, such as *very* and *verie*."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_LONGEST_WORD = 12
_FEWEST_LETTERS_KEPT = {0: 2, 1: 2, 2: 3}
"""By the number of letters that are changed. With fewer kept, any two short words would be a pair."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FACTORS = np.cumprod(np.full(_LONGEST_WORD + 2, _MULTIPLIER))


@dataclass(frozen=True)
class Cuts:
    """Every way to take up to two neighbouring letters out of some words, in the order of `rest`.

    Attributes
    ----------
    word
        The place of the word that was cut.
    rest
        A hash of what is left, and of where the gap is.
    first, last
        The first and the last letter that were taken out, or 0 if none was.
    length
        How many were taken out.
    before
        The letter before the gap, or 0.
    is_ending
        Whether the gap ends the word.
    """

    word: np.ndarray
    rest: np.ndarray
    first: np.ndarray
    last: np.ndarray
    length: np.ndarray
    before: np.ndarray
    is_ending: np.ndarray


@dataclass(frozen=True)
class Pairs:
    """Pairs of words, each with a hash of its *rule*: the change, such as "y to ie at the end".

    A pair is listed twice. Its second rule includes the letter before the change, since "an e at the end" may hold
    for few words where "an e after a last s" holds for all.
    """

    first: np.ndarray
    second: np.ndarray
    rule: np.ndarray


def cuts_of(words: Sequence[str]) -> Cuts:
    """Cut words in every way.

    Parameters
    ----------
    words
        Any strings. Very long ones are passed over.

    Returns
    -------
    Cuts
    """
    sizes = np.array([len(word) for word in words], np.int64)
    letters = np.zeros((len(words), _LONGEST_WORD + 2), np.uint64)
    letters[:, 1:-1] = np.array(words, f"<U{_LONGEST_WORD}").view(np.uint32).reshape(-1, _LONGEST_WORD)
    # The hash of some letters is their sum, each times a factor for its distance from the word's start, or its end.
    places = np.arange(_LONGEST_WORD + 2)
    heads = np.cumsum(letters * _FACTORS, axis=1)
    from_end = letters * _FACTORS.take(sizes[:, None] - places, mode="clip")
    tails = np.cumsum(from_end[:, ::-1], axis=1)[:, ::-1]

    kept = sizes[:, None, None] - np.arange(3)[:, None]
    is_allowed = kept >= np.array(list(_FEWEST_LETTERS_KEPT.values()))[:, None]
    is_allowed &= sizes[:, None, None] <= _LONGEST_WORD
    word, length, start = np.nonzero(is_allowed & (np.arange(_LONGEST_WORD + 1) <= kept))
    rest = _hash(heads[word, start], start, tails[word, start + length + 1])

    order = np.argsort(rest)
    word = word[order]
    length = length[order]
    start = start[order]
    return Cuts(
        word=word,
        rest=rest[order],
        first=np.where(length, letters[word, start + 1], 0),
        last=np.where(length, letters[word, start + length], 0),
        length=length,
        before=letters[word, start],
        is_ending=start + length == sizes[word],
    )


def pairs_between(first: Cuts, second: Cuts) -> Pairs:
    """The pairs of a word of `first` and a word of `second`, which may be the same words.

    Parameters
    ----------
    first, second
        From `cuts_of`.

    Returns
    -------
    Pairs
        Those in which a letter is changed, one becomes two or two one, or up to two are added or dropped.
    """
    starts = np.searchsorted(second.rest, first.rest)
    matches = np.searchsorted(second.rest, first.rest, "right") - starts
    left = np.repeat(np.arange(len(starts)), matches)
    right = np.arange(len(left)) + np.repeat(starts + matches - np.cumsum(matches), matches)

    # Where the letters agree at either end of the gap, a narrower gap gives the same pair.
    is_wanted = (first.first[left] != second.first[right]) & (first.last[left] != second.last[right])
    is_wanted &= first.length[left] + second.length[right] < 4
    left = left[is_wanted]
    right = right[is_wanted]

    taken = _hash(first.first[left], first.last[left], first.length[left])
    put = _hash(second.first[right], second.last[right], second.length[right])
    rule = _hash(taken, put, first.is_ending[left])
    rules = np.concatenate([rule, _hash(rule, first.before[left])])
    return Pairs(np.tile(first.word[left], 2), np.tile(second.word[right], 2), rules)


def _hash(code: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    for part in parts:
        code = ((code ^ (code >> np.uint64(29))) * _MULTIPLIER + part.astype(np.uint64)) * _MULTIPLIER
    return code
