"""Reading many short works as one text, with the results that each would give alone.

For a letter or a news report, most of the time goes into calling NumPy, and little into what it does.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylo_core.text.tokens import RUNNING, Tokens

SHORT = 5000
"""A work of fewer words is bundled with its neighbours."""
WORDS = 40_000
"""About the words in a bundle."""


def bundled(words: np.ndarray) -> list[np.ndarray]:
    """The places of works of so many `words`, in bundles: the short in runs of about `WORDS`, each other alone."""
    is_alone = (words >= SHORT) | (words == 0)
    run = np.cumsum(np.where(is_alone, WORDS, words)) // WORDS
    ends_bundle = (np.diff(run) != 0) | is_alone[:-1]
    return np.split(np.arange(len(words)), np.flatnonzero(ends_bundle) + 1)


def can_be_joined(parts: Sequence[Tokens]) -> bool:
    """Whether every text has a word, begins with a token, and is put in lower case as the others are."""
    return all(tokens.words and not tokens.starts[0] and tokens.dotless == parts[0].dotless for tokens in parts)


def joined(parts: Sequence[Tokens], lengths: Sequence[int]) -> Tokens:
    """The tokens of texts that are laid end to end.

    Parameters
    ----------
    parts
        Each text's tokens. They must pass `can_be_joined`.
    lengths
        Each text's number of characters.
    """
    tokens = concatenated(parts, gap=0)
    sizes = [len(part.codes) for part in parts]
    shifts = np.repeat(_starts(lengths), sizes).astype(np.int32)
    # The signs before a text's first word belong to that word, and not to the last word of the text before.
    first_words = np.flatnonzero(tokens.having(RUNNING))[_starts([part.words for part in parts])]
    tokens.flags[first_words] -= RUNNING
    tokens.flags[_starts(sizes)] |= RUNNING
    return replace(tokens, starts=tokens.starts + shifts, ends=tokens.ends + shifts)


def concatenated(parts: Sequence[Tokens], gap: int) -> Tokens:
    """The tokens of several texts, with `gap` tokens of padding, all zeros, between each two texts.

    A token's `starts` and `ends` still refer to its own text.
    """

    def spaced(arrays: list[np.ndarray]) -> np.ndarray:
        pieces = [np.zeros(gap, arrays[0].dtype)] * (2 * len(arrays) - 1)
        pieces[::2] = arrays
        return np.concatenate(pieces)

    return replace(
        parts[0],
        codes=spaced([part.codes for part in parts]),
        starts=spaced([part.starts for part in parts]),
        ends=spaced([part.ends for part in parts]),
        flags=spaced([part.flags for part in parts]),
        words=sum(part.words for part in parts),
    )


def _starts(sizes: Sequence[int]) -> np.ndarray:
    return np.cumsum([0, *sizes[:-1]])
