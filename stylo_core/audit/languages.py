"""Works in another language than the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from stylo_core.audit.findings import examined, finding_about
from stylo_core.corpus.words import tokens_of, word_counts
from stylo_core.corpus.work import Corpus, Finding, Work
from stylo_core.runtime.kernels import kernel
from stylo_core.text.language import detect
from stylo_core.text.tokens import WORD

FEWEST_WORDS = 100
"""The detector is not trusted on less."""
_MOST_DETECTED = 300
_SAMPLE_WORKS = 25
_TOKENS_READ = 3000
_COMMONEST_WORDS = 20
_SUSPECT_RATIO = 0.45


def foreign_works(corpus: Corpus) -> Iterator[Finding]:
    """A finding for the works in another language. In a corpus of modest size, the detector reads every work."""
    works = _long_enough(corpus)
    yield from _finding(works, works if len(works) <= _MOST_DETECTED else _suspects(works))


def plainly_foreign_works(corpus: Corpus) -> Iterator[Finding]:
    """The same, but the detector is loaded only if some work lacks the common words of the others."""
    works = _long_enough(corpus)
    yield from _finding(works, _suspects(works))


def _long_enough(corpus: Corpus) -> list[Work]:
    return list(compress(corpus.works, (word_counts(corpus) >= FEWEST_WORDS) & np.array(examined(corpus), bool)))


def _sample(works: Sequence[Work]) -> Sequence[Work]:
    return works[:: len(works) // _SAMPLE_WORKS + 1]


def _suspects(works: Sequence[Work]) -> list[Work]:
    """The works that use little of a typical work's commonest words, and then a sample of the rest.

    The sample is there because the typical work may itself be the one in another language.
    """
    if len(works) < 2:
        return []
    words = [_middle_words(work) for work in works]
    sample = words[:: len(works) // _SAMPLE_WORKS + 1]
    lists = [_commonest(own) for own in sample[:: len(sample) // 5 + 1]]
    typical = max(lists, key=lambda commonest: _coverage(sample, commonest).mean())
    coverage = _coverage(words, typical)
    is_suspect = coverage < _SUSPECT_RATIO * np.quantile(coverage, 0.9)
    if not is_suspect.any():
        return []
    return [*compress(works, is_suspect), *_sample(list(compress(works, ~is_suspect)))]


def _middle_words(work: Work) -> np.ndarray:
    tokens = tokens_of(work)
    start = max(len(tokens.codes) - _TOKENS_READ, 0) // 2
    span = slice(start, start + _TOKENS_READ)
    return tokens.codes[span][tokens.flags[span] & WORD > 0]


def _commonest(words: np.ndarray) -> np.ndarray:
    codes, counts = np.unique_counts(words)
    return codes[np.argsort(-counts, kind="stable")[:_COMMONEST_WORDS]]


def _coverage(texts: list[np.ndarray], commonest: np.ndarray) -> np.ndarray:
    """The share of each text's words that are among the commonest."""
    return np.array([_count_among(words, commonest) / max(len(words), 1) for words in texts])


@kernel
def _count_among(words: np.ndarray, wanted: np.ndarray) -> int:
    count = 0
    for code in wanted:
        for place in range(len(words)):
            count += words[place] == code
    return count


def _finding(works: Sequence[Work], suspects: Sequence[Work]) -> Iterator[Finding]:
    if not suspects:
        return
    usual = Counter(detect(work.text) for work in _sample(works)).most_common(1)[0][0]
    foreign = {work.file for work in suspects if detect(work.text) != usual}
    yield from finding_about(
        (work for work in works if work.file in foreign),
        "language",
        f"Not in the corpus's language ({usual}), so a model would learn the language and not the author: ",
        ". Leave them out.",
    )
