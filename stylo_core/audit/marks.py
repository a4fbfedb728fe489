"""The marks of an edition that show in one text alone: its capitals, punctuation, verse lines and accents."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from stylo_core.text.tokens import CAPITAL, MID_SENTENCE, WORD, Tokens, code_points

FEWEST_WORDS = 200
"""A shorter text can lack capitals, accents or verse lines by chance, so its marks are not read."""
_COMMONEST_WORDS = 40
_MOST_LETTERS = 20_000


@dataclass(frozen=True)
class Mark:
    """One way in which editions differ, read from one measure.

    Between the two bounds a text is unclear, and counts for neither side. The gap is what keeps like editions from
    being told apart; docs/audit.md gives the ranges that ordinary texts have.

    Attributes
    ----------
    name
        What editions differ in, such as "capitals".
    description
        What a marked text is, to follow "is" or "are".
    measure
        A key of the measures of a text.
    marked, unmarked
        A text is marked at the first value or beyond, and unmarked at the second or beyond.
    """

    name: str
    description: str
    measure: str
    marked: float
    unmarked: float

    def read(self, measures: Mapping[str, float]) -> bool | None:
        """Whether a text with these measures has the mark, or None if that is unclear."""
        if self.measure not in measures:
            return None
        position = (measures[self.measure] - self.unmarked) / (self.marked - self.unmarked)
        if position >= 1:
            return True
        return False if position <= 0 else None


MARKS = (
    Mark("capitals", "in capitals", "capitals per letter", marked=0.6, unmarked=0.4),
    Mark("capitals", "without capitals", "capitals per letter", marked=0.001, unmarked=0.005),
    Mark("punctuation", "without punctuation", "signs per word", marked=0.01, unmarked=0.04),
    Mark("verse lines", "in verse lines that begin with a capital", "line capitals", marked=0.022, unmarked=0.011),
    Mark("accents", "without accents", "accents per letter", marked=0.0002, unmarked=0.006),
)


def measure_text(text: str, tokens: Tokens) -> dict[str, float]:
    """The measures that `MARKS` are read from.

    Parameters
    ----------
    text
        A text, folded or not.
    tokens
        Its tokens, or those of a stretch of it.

    Returns
    -------
    dict
        The measures by name. Those that the text cannot give are missing, such as capitals in Chinese.
    """
    is_word = tokens.flags & WORD > 0
    words = int(np.count_nonzero(is_word))
    if words < FEWEST_WORDS:
        return {}
    start = int(tokens.starts[0])
    points, counts = np.unique_counts(code_points(text[start : start + _MOST_LETTERS]))
    characters = dict(zip(map(chr, points.tolist()), counts.tolist(), strict=True))
    letters = _count(characters, str.isalpha)
    upper = _count(characters, str.isupper)
    cased = upper + _count(characters, str.islower)

    measures = {"signs per word": (len(is_word) - words) / words}
    if letters:
        measures["accents per letter"] = _count(characters, _is_accented) / letters
    if cased > letters / 2:
        measures["capitals per letter"] = upper / cased
        if 0 < upper < cased / 2:
            measures["line capitals"] = _line_capitals(tokens)
    return measures


def measure_counts(counts: Mapping[str, int]) -> dict[str, float]:
    """The measures that counts of lower-case tokens can give, for a corpus without text.

    Parameters
    ----------
    counts
        How often each word and sign occurs.

    Returns
    -------
    dict
        As from `measure_text`, without the measures of capitals.
    """
    signs = _count(counts, _is_punctuation)
    words = sum(counts.values()) - signs
    if words < FEWEST_WORDS:
        return {}
    characters = Counter("".join(token * count for token, count in counts.items()))
    return {
        "signs per word": signs / words,
        "accents per letter": _count(characters, _is_accented) / max(_count(characters, str.isalpha), 1),
    }


def _line_capitals(tokens: Tokens) -> float:
    """How often the commonest words have a capital inside a sentence, as *And* has at the head of a verse line.

    This needs no line breaks, which folding removes. The commonest words are taken from those in lower case, so
    names and German nouns do not count.
    """
    inside = tokens.flags & (WORD | MID_SENTENCE) == WORD | MID_SENTENCE
    has_capital = tokens.flags & CAPITAL > 0
    codes, counts = np.unique_counts(tokens.codes[inside & ~has_capital])
    commonest = np.argsort(-counts, kind="stable")[:_COMMONEST_WORDS]
    # In a title or a heading, the next word has a capital too.
    is_alone = has_capital & ~np.roll(has_capital, -1)
    capitalised = tokens.codes[inside & is_alone]
    capital_counts = np.count_nonzero(capitalised[:, None] == codes[commonest], axis=0)
    # One word, such as the German *Sie* or a company called *Bank*, must not make a verse of a text.
    capitals = np.sort(capital_counts)[:-2].sum()
    return float(capitals / max(capitals + counts[commonest].sum(), 1))


def _count(counts: Mapping[str, int], wanted: Callable[[str], bool]) -> int:
    return sum(count for item, count in counts.items() if wanted(item))


def _is_punctuation(token: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in token)


@functools.cache
def _is_accented(character: str) -> bool:
    return any(map(unicodedata.combining, unicodedata.normalize("NFD", character)))
