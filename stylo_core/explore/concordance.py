"""One word or phrase: its rate by author and along a work, and its contexts."""

import math

import numpy as np
import pandas as pd

from stylo_core.corpus.words import tokens_of, word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.explore.keywords import RATE_PER
from stylo_core.features.frequencies import true_counts
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments, blocks
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.runtime.cache import cached
from stylo_core.text.cleaning import clean
from stylo_core.text.tokens import codes_of, ngram_keys, phrase_tokens

QUESTIONED = "(questioned)"
"""What stands for the author of a work without one."""
_LONGEST_PHRASE = 20


def places(corpus: Corpus, phrase: str) -> list[np.ndarray]:
    """Find a phrase in every work.

    Parameters
    ----------
    corpus
        Texts, or a pack, which knows only its common words and phrases, and only the block that each stands in.
    phrase
        A word or a few, in any letter case.

    Returns
    -------
    list of arrays
        For each work, the running words at which the phrase begins.
    """
    codes = _codes(phrase, corpus)
    if not corpus.source.has_text:
        return _blocks_holding(corpus, phrase, codes)
    return [words for _, words in _occurrences(corpus, codes)]


def rates(corpus: Corpus, phrase: str) -> pd.DataFrame:
    """How often each author uses a phrase.

    Parameters
    ----------
    corpus, phrase
        As for `places`.

    Returns
    -------
    pandas.DataFrame
        A row for each author, highest rate first: `author`, `count`, `words`, and the `rate` in 10,000 words.
    """
    by_work = pd.DataFrame(
        {
            "author": [work.author or QUESTIONED for work in corpus.works],
            "count": [len(found) for found in places(corpus, phrase)],
            "words": word_counts(corpus),
        }
    )
    table = by_work.groupby("author").sum()
    table["rate"] = table["count"] / table["words"] * RATE_PER
    return table.sort_values("rate", ascending=False).reset_index()


def along(corpus: Corpus, phrase: str, at: int, parts: int = 20) -> pd.DataFrame:
    """How often a phrase is used from the beginning of one work to its end.

    Parameters
    ----------
    corpus, phrase
        As for `places`.
    at
        The work's place in the corpus.
    parts
        Into about how many equal parts it is cut.

    Returns
    -------
    pandas.DataFrame
        A row for each part: its first `word`, and the `rate` in 10,000 words.
    """
    words = int(word_counts(corpus)[at])
    block = corpus.source.block
    size = max(math.ceil(words / parts / block), 1) * block
    edges = np.append(np.arange(0, words, size), words)
    counts, _ = np.histogram(places(corpus, phrase)[at], edges)
    return pd.DataFrame({"word": edges[:-1], "rate": counts / np.diff(edges) * RATE_PER})


def contexts(corpus: Corpus, phrase: str, most: int = 500, width: int = 60) -> pd.DataFrame:
    """A concordance: the occurrences of a phrase, each with the text on both sides.

    Parameters
    ----------
    corpus
        Full texts.
    phrase
        A word or a few, in any letter case.
    most
        If there are more occurrences, so many are taken, evenly spread.
    width
        The characters on each side.

    Returns
    -------
    pandas.DataFrame
        A row for each occurrence: `author`, `title`, `before`, `word` and `after`.

    Examples
    --------
    >>> from stylo_core import Work
    >>> notes = Corpus("notes", (Work("note.txt", "She waited whilst he read.", "Lowe"),))
    >>> contexts(notes, "Whilst")[["before", "word", "after"]].to_numpy().tolist()
    [['She waited', 'whilst', 'he read.']]
    """
    corpus.need_text("A concordance")
    codes = _codes(phrase, corpus)
    found = [first_tokens for first_tokens, _ in _occurrences(corpus, codes)]
    work_of = np.repeat(np.arange(len(found)), [len(own) for own in found]) if found else np.zeros(0, int)
    token_of = np.concatenate([np.zeros(0, int), *found])

    rows = []
    shown = np.linspace(0, len(token_of) - 1, min(len(token_of), most)).astype(int)
    for occurrence in shown:
        work = corpus.works[work_of[occurrence]]
        tokens = tokens_of(work)
        start = tokens.starts[token_of[occurrence]]
        end = tokens.ends[token_of[occurrence] + len(codes) - 1]
        before = _one_line(work.text[max(start - width, 0) : start])
        word = _one_line(work.text[start:end])
        after = _one_line(work.text[end : end + width])
        rows.append((work.author or QUESTIONED, work.title, before, word, after))
    return pd.DataFrame(rows, columns=["author", "title", "before", "word", "after"])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _codes(phrase: str, corpus: Corpus) -> np.ndarray:
    phrase, _ = clean(phrase)
    codes = codes_of(phrase_tokens(phrase, corpus.source.rule, divided=corpus.is_divided))
    if not 0 < len(codes) <= _LONGEST_PHRASE:
        raise StyloError("There is nothing to look up; type a word or a short phrase.")
    return codes


@cached(labels=False)
def _occurrences(corpus: Corpus, codes: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each work, the tokens at which a phrase begins, and the running words that they belong to."""
    key = ngram_keys(codes, len(codes))
    found = []
    for work in corpus.works:
        tokens = tokens_of(work)
        first_tokens = np.flatnonzero(ngram_keys(tokens.codes, len(codes)) == key)
        words = np.searchsorted(tokens.word_starts, first_tokens, "right") - 1
        found.append((first_tokens, words))
    return found


def _blocks_holding(corpus: Corpus, phrase: str, codes: np.ndarray) -> list[np.ndarray]:
    """For each work of a pack, the first word of a block for each time that the phrase stands in it."""
    if not corpus.source.has_lengths:
        corpus.need_text("Counting a word")
    pieces = blocks(word_counts(corpus), corpus.source.block)
    if len(codes) == 1:
        counts = true_counts(corpus, [clean(phrase)[0]], pieces)[:, 0]
    else:
        counts = _phrase_counts(corpus, codes, pieces)
    if np.isnan(counts).any():
        corpus.need_text("A name or a rare word")
    starts = np.repeat(pieces.start, counts.astype(int))
    works = np.repeat(pieces.work, counts.astype(int))
    return np.split(starts, np.searchsorted(works, np.arange(1, len(corpus.works))))


def _phrase_counts(corpus: Corpus, codes: np.ndarray, pieces: Segments) -> np.ndarray:
    """The count of several tokens in each piece of a pack, or NaN if it does not hold them."""
    key = ngram_keys(codes, len(codes))
    vocabulary = Vocabulary(Layering(corpus), "word", len(codes))
    if not vocabulary.index.holds(key)[0]:
        return np.full(len(pieces), np.nan)
    only_phrase = vocabulary.keep(vocabulary.index.find(key).tolist())
    return only_phrase.count(corpus, pieces).dense()[:, 0]
