"""The tokens, the running words and the language of works."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stylo_core.corpus.work import Corpus, Work
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import each
from stylo_core.text.language import detect
from stylo_core.text.tokens import Rule, Tokens, tokenize

_WORKS_FOR_LANGUAGE = 25
_CHARACTERS_WORTH_A_THREAD = 10_000


def each_work[T](function: Callable[[Work], T], works: Sequence[Work]) -> list[T]:
    """`function` of each work: on every core, unless they are so short that threads would only wait for each other."""
    if sum(len(work.text) for work in works) < _CHARACTERS_WORTH_A_THREAD * len(works):
        return [function(work) for work in works]
    return each(function, works)


def tokens_of(work: Work, rule: Rule = Rule.CURRENT) -> Tokens:
    """The words and signs of a work's text. To set them beside a corpus, give that corpus's `source.rule`."""
    return _tokens_of(work, rule.value)


@cached(bulky=True, labels=False)
def _tokens_of(work: Work, rule: str) -> Tokens:
    return tokenize(work.text, Rule(rule), divided=work.divided)


def divided_like(work: Work, corpus: Corpus) -> Work:
    """A questioned text, taken as already divided if the corpus's works were."""
    return replace(work, divided=True) if corpus.is_divided and not work.divided else work


def word_offsets(work: Work) -> np.ndarray:
    """Where each running word begins in a work's text, then the end."""
    tokens = tokens_of(work)
    return np.append(tokens.starts, len(work.text))[tokens.word_starts]


@cached(labels=False)
def word_counts(corpus: Corpus) -> np.ndarray:
    """The number of running words in each work."""
    if stored := corpus.stored_counts:
        counts = [stored.block_words[list(work.blocks)].sum() for work in corpus.works]
    else:
        counts = each_work(lambda work: tokens_of(work).words, corpus.works)
    return np.array(counts, np.int64)


def language_of(corpus: Corpus) -> str:
    """The ISO 639 code of the language of most works."""
    if stored := corpus.stored_counts:
        return stored.language
    return _commonest_language(corpus)


@cached(on_disk=True, labels=False)
def _commonest_language(corpus: Corpus) -> str:
    step = len(corpus.works) // _WORKS_FOR_LANGUAGE + 1
    languages = Counter(detect(work.text) for work in corpus.works[::step])
    return languages.most_common(1)[0][0]
