"""Cutting text of any script into words and punctuation.

A *token* is a word or a sign. A *running word* is what a reader would count: *l'eau* and *well-known* are one each,
though they hold two and three tokens. Where a script has no spaces, each letter is a word.

Stored counts mean what the rule that made them meant, so a text that is set beside them is cut by the same `Rule`.
Every rule finds the same running words.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import regex

from stylo_core.runtime.kernels import kernel


class Rule(StrEnum):
    """A way to cut a text into tokens, put them in lower case and find its names.

    Attributes
    ----------
    CURRENT
        That of texts, and of packs of format 2.
    FORMAT_1
        That of packs of format 1. *Won't* is *won* and *'t*, and each capital has one lower-case form.
    WORDS
        That of a frequency table which Stylo Lab wrote: as `CURRENT`, but signs are no tokens.
    STYLO
        That of stylo's own tables. Signs are no tokens, and an apostrophe only parts two words.
    """

    CURRENT = "current"
    FORMAT_1 = "format 1"
    WORDS = "words"
    STYLO = "stylo"

    @property
    def has_signs(self) -> bool:
        """Whether punctuation is counted."""
        return self in (Rule.CURRENT, Rule.FORMAT_1)


# The flags of a token.
WORD = 1
CAPITAL = 2
"""It begins with a capital, and has more than one letter."""
MID_SENTENCE = 4
RUNNING = 8
"""It begins a running word."""
SPACED = 16
"""It begins a running word in a script that puts spaces between words."""
LINE_START = 32
ALL_CAPITALS = 64

# The kinds of character, in an order that the kernels rely on: the first two begin or continue a word, and the third
# only continues one.
_LETTER, _UPPER, _MARK, _UNSPACED, _SPACE, _APOSTROPHE, _HYPHEN, _PAUSE, _SIGN = range(1, 10)
_PATTERNS = {
    _MARK: regex.compile(r"[\p{M}\u200c\u200d]"),
    _SPACE: regex.compile(r"[\s\p{Cc}\p{Cf}]"),
    _APOSTROPHE: regex.compile("['’]"),
    _HYPHEN: regex.compile("-"),
    _PAUSE: regex.compile("[,;，、；]"),
    _UPPER: regex.compile(r"[\p{Lu}\p{Lt}]"),
    _UNSPACED: regex.compile(r"(?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"),
    _LETTER: regex.compile(r"[\p{L}\p{N}]"),
}
_VOWELS = "aeiouyhàâäáãåæèéêëìíîïòóôöõœùúûüαάεέηήιίοόυύωώ"
_NEWLINE, _QUOTATION_MARK, _STRAIGHT_APOSTROPHE, _FULL_STOP = map(ord, "\n\"'.")
_SMALL_N, _SMALL_T, _CAPITAL_I, _DOTLESS_I, _CAPITAL_SIGMA, _FINAL_SIGMA = map(ord, "ntIıΣς")
# Turkish has about one ı for every two i. A text that only quotes some Turkish has far fewer.
_DOTTED_FOR_EACH_DOTLESS = 4

_HASH_SEED = np.uint64(0xCBF29CE484222325)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_KEYS_IN_CACHE = 1024

# Tables by code point, filled as characters are met, since doing all of Unicode takes a second.
_kinds = np.zeros(0x110000, np.uint8)
_is_vowel = np.zeros(0x110000, np.bool_)
_lower = np.zeros(0x110000, np.uint32)


@dataclass(frozen=True)
class Tokens:
    """The tokens of one text.

    Attributes
    ----------
    codes
        A 64-bit hash of each token in lower case, the same in every text.
    starts, ends
        Token `i` is `text[starts[i]:ends[i]]`.
    flags
        For each token, the sum of those of `WORD`, `CAPITAL` and so on that apply.
    words
        The number of running words.
    rule
        The rule that cut them.
    dotless
        Whether *I* is the capital of *ı* in this text, as it is in Turkish.
    """

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    flags: np.ndarray
    words: int
    rule: Rule = Rule.CURRENT
    dotless: bool = False

    @property
    def nbytes(self) -> int:
        """The memory that its arrays take, with an allowance for their headers."""
        return self.codes.nbytes + self.starts.nbytes + self.ends.nbytes + self.flags.nbytes + 800

    @property
    def word_starts(self) -> np.ndarray:
        """The token that begins each running word, then the end."""
        starts = np.append(np.flatnonzero(self.having(RUNNING)), len(self.flags))
        starts[0] = 0
        return starts

    def having(self, flag: int) -> np.ndarray:
        """Whether each token has a flag."""
        return self.flags & flag > 0

    def spell(self, text: str, position: int) -> str:
        """One token of `text`, as its code sees it."""
        return spelling(text[self.starts[position] : self.ends[position]], self.rule, self.dotless)

    def lower_case(self, text: str) -> np.ndarray:
        """The code points of `text`, with every token as its code sees it."""
        return _lower_case(code_points(text), _lower, self.starts, self.ends, self.rule != Rule.FORMAT_1, self.dotless)


def tokenize(text: str, rule: Rule = Rule.CURRENT, *, divided: bool = False) -> Tokens:
    """Cut a text into words and signs.

    Parameters
    ----------
    text
        Any text.
    rule
        The rule of the counts that the text will be set beside, which is their `Source.rule`.
    divided
        The text is already divided: whatever stands between two spaces is one token.

    Returns
    -------
    Tokens

    Examples
    --------
    >>> text = "I won't, said he."
    >>> tokens = tokenize(text)
    >>> [tokens.spell(text, position) for position in range(len(tokens.codes))]
    ['i', "won't", ',', 'said', 'he', '.']
    """
    points = code_points(text)
    if divided:
        starts, ends, flags = _split_at_spaces(points, _kinds)
    else:
        starts, ends, flags = _split(points, _kinds, _lower, _is_vowel, rule in (Rule.CURRENT, Rule.WORDS))
    if not rule.has_signs:
        is_word = flags & WORD > 0
        starts = starts[is_word]
        ends = ends[is_word]
        flags = flags[is_word]
    if rule == Rule.STYLO:
        starts += _kinds[points[starts]] == _APOSTROPHE
        ends -= _kinds[points[ends - 1]] == _APOSTROPHE
    dotless = rule != Rule.FORMAT_1 and "ı" in text and text.count("ı") * _DOTTED_FOR_EACH_DOTLESS > text.count("i")
    words = int(np.count_nonzero(flags & RUNNING))
    lowered = _lower_case(points, _lower, starts, ends, rule != Rule.FORMAT_1, dotless)
    return Tokens(hash_spans(lowered, starts, ends, _HASH_SEED), starts, ends, flags, words, rule, dotless)


def phrase_tokens(phrase: str, rule: Rule = Rule.CURRENT, *, divided: bool = False) -> list[str]:
    """The tokens, in lower case, of a word or phrase that someone looks up or lists.

    The pieces *l'* and *'s* are tokens only beside a word, so they are given one.
    """
    phrase = phrase.strip()
    is_clitic = not divided and bool(regex.fullmatch(r"['’]\p{L}{1,2}", phrase))
    if is_clitic and rule != Rule.STYLO:
        return [spelling(phrase, rule)]
    is_elided = not divided and bool(regex.search(r"\p{L}['’]$", phrase))
    text = phrase + "a" if is_elided else phrase
    tokens = tokenize(text, rule, divided=divided)
    return [tokens.spell(text, position) for position in range(len(tokens.codes) - is_elided)]


def spelling(token: str, rule: Rule = Rule.CURRENT, dotless: bool = False) -> str:
    """A token as its code sees it: in lower case, and with a lone apostrophe as the quotation mark that it is."""
    if token == "'":
        return '"'
    if dotless:
        token = token.replace("I", "ı")
    if token.isascii():
        return token.lower()
    if rule != Rule.FORMAT_1 and len(token) > 1 and token.endswith("Σ"):
        token = token[:-1] + "ς"
    return "".join(character.lower()[0] for character in token)


def codes_of(spellings: list[str]) -> np.ndarray:
    """The codes that tokens so spelt have."""
    edges = np.cumsum([0, *map(len, spellings)]).astype(np.int32)
    return hash_spans(_encode("".join(spellings)).copy(), edges[:-1], edges[1:], _HASH_SEED)


def code_points(text: str) -> np.ndarray:
    """The text as an array of Unicode code points."""
    points = _encode(text)
    for point in set(_unclassified(points, _kinds).tolist()):
        character = chr(point)
        lower = character.lower()[0]
        _lower[point] = ord(lower)
        _is_vowel[point] = lower in _VOWELS
        # The kind is set last: to another thread, it says that the character is ready.
        _kinds[point] = next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), _SIGN)
    return points


def _encode(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


@kernel
def hash_spans(points: np.ndarray, starts: np.ndarray, ends: np.ndarray, seed: np.uint64) -> np.ndarray:
    """A 64-bit hash of each span of code points. With a string's hash as `seed`, it is that of the two joined."""
    codes = np.empty(len(starts), np.uint64)
    for span in range(len(starts)):
        code = seed
        for point in points[starts[span] : ends[span]]:
            code = (code ^ np.uint64(point)) * _HASH_FACTOR
            code ^= code >> np.uint64(29)
        codes[span] = code
    return codes


@kernel
def ngram_keys(codes: np.ndarray, n: int) -> np.ndarray:
    """A 64-bit hash of each run of `n` codes."""
    keys = np.empty(max(len(codes) - n + 1, 0), np.uint64)
    for first in range(0, len(keys), _KEYS_IN_CACHE):
        piece = keys[first : first + _KEYS_IN_CACHE]
        piece[:] = 0
        for offset in range(n):
            shifted = codes[first + offset :]
            for at in range(len(piece)):
                piece[at] = (piece[at] + np.uint64(shifted[at])) * _HASH_FACTOR
    return keys


@kernel
def _unclassified(points: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    count = 0
    for point in points:
        count += kinds[point] == 0
    return points[kinds[points] == 0] if count else points[:0].copy()


@kernel
def _lower_case(
    points: np.ndarray, lower: np.ndarray, starts: np.ndarray, ends: np.ndarray, final_sigma: bool, dotless: bool
) -> np.ndarray:
    """`spelling`, for a whole text at once."""
    lowered = np.empty(len(points), np.uint32)
    for at in range(len(points)):
        lowered[at] = lower[points[at]]
    if dotless:
        lowered[points == _CAPITAL_I] = _DOTLESS_I
    for token in range(len(starts)):
        last = ends[token] - 1
        if points[last] == _STRAIGHT_APOSTROPHE and last == starts[token]:
            lowered[last] = _QUOTATION_MARK
        elif points[last] == _CAPITAL_SIGMA and last > starts[token] and final_sigma:
            lowered[last] = _FINAL_SIGMA
    return lowered


@kernel
def _split(
    points: np.ndarray, kinds: np.ndarray, lower: np.ndarray, is_vowel: np.ndarray, is_current: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The starts, ends and flags of the tokens."""
    size = len(points)
    starts = np.empty(size, np.int32)
    ends = np.empty(size, np.int32)
    flags = np.empty(size, np.uint8)
    count = 0
    start = 0
    mid_sentence = False
    line_start = True
    joined = False  # Whether the next word continues the running word, after a hyphen or an apostrophe.
    while start < size:
        first = kinds[points[start]]
        end = start + 1
        if first == _SPACE:
            line_start |= points[start] == _NEWLINE
            start = end
            continue
        flag = 0
        is_inside_word = first >= _APOSTROPHE and 0 < start < size - 1
        is_inside_word = is_inside_word and kinds[points[start - 1]] <= _MARK and kinds[points[end]] <= _UPPER
        if first <= _UPPER or (first == _APOSTROPHE and is_inside_word):
            while end < size and kinds[points[end]] <= _MARK:
                end += 1
            flag = WORD | MID_SENTENCE * mid_sentence | (RUNNING | SPACED) * (not joined)
            if first == _UPPER and end - start > 1:
                flag |= CAPITAL | ALL_CAPITALS * (kinds[points[start + 1]] == _UPPER)
            elif first == _APOSTROPHE and is_current and end - start > 3 and kinds[points[start + 1]] == _UPPER:
                flag |= CAPITAL  # O'Brien
            # Cut at its apostrophe, a negation would leave another word (won, can, haven), so it stays whole.
            if is_current and end + 1 < size and kinds[points[end]] == _APOSTROPHE:
                is_negation = lower[points[end - 1]] == _SMALL_N and lower[points[end + 1]] == _SMALL_T
                if is_negation and (end + 2 == size or kinds[points[end + 2]] > _MARK):
                    end += 2
            joined = end + 1 < size and kinds[points[end]] == _APOSTROPHE and kinds[points[end + 1]] <= _UPPER
            # An elision comes before a vowel and keeps its apostrophe (l' eau). A clitic takes it along (he 's).
            if joined and is_vowel[points[end + 1]]:
                end += 1
            mid_sentence = True
        elif first == _UNSPACED:
            while end < size and kinds[points[end]] == _MARK:
                end += 1
            flag = WORD | RUNNING
            joined = False
            mid_sentence = True
        else:
            if first == _HYPHEN or points[start] == _FULL_STOP:
                while end < size and points[end] == points[start]:
                    end += 1
            joined = first == _HYPHEN and is_inside_word
            mid_sentence = first == _PAUSE or joined
        starts[count] = start
        ends[count] = end
        flags[count] = flag | LINE_START * line_start
        count += 1
        line_start = False
        start = end
    return starts[:count].copy(), ends[:count].copy(), flags[:count].copy()


@kernel
def _split_at_spaces(points: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same for a divided text. A token with a letter or a digit is a word. One in capitals is a tag, not a name."""
    size = len(points)
    starts = np.empty(size, np.int32)
    ends = np.empty(size, np.int32)
    flags = np.empty(size, np.uint8)
    count = 0
    start = 0
    mid_sentence = False
    line_start = True
    while start < size:
        first = kinds[points[start]]
        if first == _SPACE:
            line_start |= points[start] == _NEWLINE
            start += 1
            continue
        end = start
        is_word = False
        while end < size and kinds[points[end]] != _SPACE:
            is_word |= kinds[points[end]] <= _UNSPACED
            end += 1
        flag = LINE_START * line_start
        if is_word:
            flag |= WORD | RUNNING | SPACED | MID_SENTENCE * mid_sentence
            if first == _UPPER and end - start > 1 and kinds[points[start + 1]] == _LETTER:
                flag |= CAPITAL
        starts[count] = start
        ends[count] = end
        flags[count] = flag
        count += 1
        mid_sentence = is_word or first == _PAUSE
        line_start = False
        start = end
    return starts[:count].copy(), ends[:count].copy(), flags[:count].copy()
