"""A text as characters: folded to lower case and even spacing, or as it was typed.

Blanking the rarer words hides the topic and keeps the typing. The field calls it *text distortion*.
"""

import numpy as np

from stylo_core.runtime.kernels import kernel
from stylo_core.text.tokens import RUNNING, SPACED, Tokens, code_points

BLANK_LETTER = "▫"
LONGEST_RUN = 4
"""A replaced word holds at most so many like characters in a row, as spaCy's `Token.shape_` does."""
_SPACE = ord(" ")
_COPY_WIDTH = 16
"""A short token is copied with so many characters, whatever its length. The copy needs that much room to spare."""


def blanks(points: np.ndarray) -> np.ndarray:
    """A blank for each code point."""
    return np.full(len(points), ord(BLANK_LETTER), np.uint32)


def shapes(points: np.ndarray) -> np.ndarray:
    """For each code point, that of "X" for a capital, "0" for a digit or "x" for a letter. Apostrophes stay."""
    table = np.arange(int(points.max(initial=0)) + 1, dtype=np.uint32)
    for point in np.flatnonzero(np.bincount(points)).tolist():
        character = chr(point)
        if character not in "'’":
            table[point] = ord("X" if character.isupper() else "0" if character.isdigit() else "x")
    return table[points]


def respace(text: str, tokens: Tokens, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A text in lower case, with one space before each running word and none elsewhere: spacing is the edition's.

    Parameters
    ----------
    text, tokens
        The text and its tokens.
    masks
        For each token, the one code point that stands for it, or zero to keep it.

    Returns
    -------
    codes
        The code points of the copy.
    word_starts
        Where each running word begins in `codes`, then the end.
    """
    return _respace(tokens.lower_case(text), tokens.starts, tokens.ends, tokens.flags, masks)


def retype(
    text: str,
    tokens: Tokens,
    masks: np.ndarray,
    is_replaced: np.ndarray | None = None,
    replacements: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """A text with its own capitals, spacing and line breaks.

    Parameters
    ----------
    text, tokens, masks
        As for `respace`.
    is_replaced
        For each token, whether its characters are replaced. By default none is.
    replacements
        For each character of the text, the code point that replaces it in such a token.

    Returns
    -------
    codes, word_starts
        As for `respace`.
    """
    if is_replaced is None or replacements is None:
        is_replaced = np.zeros(len(masks), bool)
        replacements = np.empty(0, np.uint32)
    return _retype(code_points(text), tokens.starts, tokens.ends, tokens.flags, masks, is_replaced, replacements)


@kernel
def _respace(
    points: np.ndarray, starts: np.ndarray, ends: np.ndarray, flags: np.ndarray, masks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    codes = np.empty(len(points) + len(starts) + _COPY_WIDTH, np.uint32)
    word_starts = np.empty(len(starts) + 1, np.int32)
    size = 0
    words = 0
    for token in range(len(starts)):
        # Both are written for every token, and overwritten unless it begins a word: that is quicker than a branch.
        word_starts[words] = size
        codes[size] = _SPACE
        words += flags[token] & RUNNING > 0
        size += flags[token] & SPACED > 0
        if masks[token]:
            codes[size] = masks[token]
            size += 1
            continue
        start = starts[token]
        length = ends[token] - start
        if length <= _COPY_WIDTH <= len(points) - start:
            # A loop of fixed length needs no branch. The next token overwrites what was copied too much.
            for offset in range(_COPY_WIDTH):
                codes[np.uint64(size + offset)] = points[np.uint64(start + offset)]
        else:
            for offset in range(length):
                codes[size + offset] = points[start + offset]
        size += length
    word_starts[words] = size
    word_starts[0] = 0
    return codes[:size].copy(), word_starts[: words + 1].copy()


@kernel
def _retype(
    points: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    flags: np.ndarray,
    masks: np.ndarray,
    is_replaced: np.ndarray,
    replacements: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    codes = np.empty(len(points), np.uint32)
    word_starts = np.empty(len(starts) + 1, np.int32)
    size = 0
    words = 0
    copied = 0
    for token in range(len(starts)):
        for at in range(copied, starts[token]):
            codes[size] = points[at]
            size += 1
        copied = starts[token]
        word_starts[words] = size
        words += flags[token] & RUNNING > 0
        if masks[token]:
            codes[size] = masks[token]
            size += 1
            copied = ends[token]
        elif is_replaced[token]:
            run = 0
            for at in range(starts[token], ends[token]):
                run = run + 1 if run and replacements[at] == replacements[at - 1] else 1
                if run <= LONGEST_RUN:
                    codes[size] = replacements[at]
                    size += 1
            copied = ends[token]
    for at in range(copied, len(points)):
        codes[size] = points[at]
        size += 1
    word_starts[words] = size
    word_starts[0] = 0
    return codes[:size].copy(), word_starts[: words + 1].copy()
