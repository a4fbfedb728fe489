"""A space without the texts that it was learnt from, so that it can be stored or passed on.

An extractor refers to its known works, and learns from them when it is first used. Here the results stand in for the
works: the n-grams, the topics, and the lists of words by which names are found.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from stylo_core.corpus.source import BlockCounts, StoredCounts
from stylo_core.corpus.work import Corpus
from stylo_core.features import lda
from stylo_core.features.counting import Index
from stylo_core.features.design import Extractor, Space
from stylo_core.features.encoder import Encoder
from stylo_core.features.layers import Layering
from stylo_core.features.lexicon import word_lists
from stylo_core.features.tagging import tagger_for
from stylo_core.features.topics import Topics
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import digest


def detached(space: Space) -> Space:
    """A space that places texts exactly as one that was learnt from texts does, and holds none of those."""
    return Space([_detached_extractor(extractor) for extractor in space.extractors], space.scalings)


@dataclass(frozen=True, eq=False, kw_only=True)
class _WordLists(StoredCounts):
    """A source that holds a lexicon, and no counts."""

    lists: Mapping[str, list[str]] = field(repr=False)

    def strings(self, member: str) -> list[str]:
        return self.lists[member]

    def table(self, table: str) -> BlockCounts:
        raise KeyError(table)


@dataclass(frozen=True, kw_only=True)
class _FixedVocabulary(Vocabulary):
    keys: np.ndarray
    spellings: list[str]

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        return self.spellings if columns is None else [self.spellings[column] for column in columns]


@dataclass(frozen=True, kw_only=True)
class _FixedTopics(Topics):
    fitted: lda.TopicModel

    @property
    def model(self) -> lda.TopicModel:
        return self.fitted


def _detached_extractor(extractor: Extractor) -> Extractor:
    if isinstance(extractor, Vocabulary):
        return _detached_vocabulary(extractor)
    if isinstance(extractor, Topics):
        words = _detached_vocabulary(extractor.words)
        return _FixedTopics(words, extractor.segments, extractor.number, fitted=extractor.model)
    if isinstance(extractor, Encoder):
        return replace(extractor, layering=_detached_layering(extractor.layering, "word"))
    return extractor


def _detached_vocabulary(vocabulary: Vocabulary) -> Vocabulary:
    if isinstance(vocabulary, _FixedVocabulary):
        return vocabulary
    layering = _detached_layering(vocabulary.layering, vocabulary.layer)
    keys = vocabulary.index.keys[:-1]
    return _FixedVocabulary(layering, vocabulary.layer, vocabulary.n, keys=keys, spellings=vocabulary.names())


def _detached_layering(layering: Layering, layer: str) -> Layering:
    tagger = tagger_for(layering.known, layering.tagger).model if layering.is_tagged(layer) else None
    return replace(layering, known=_lexicon_alone(layering.known), tagger=tagger)


@cached(labels=False)
def _lexicon_alone(known: Corpus) -> Corpus:
    lists = word_lists(known)
    source = _WordLists(
        lists=lists,
        checksum=digest(lists),
        owner=known.owner,
        rule=known.source.rule,
        language="",
        block_words=np.empty(0, int),
        tables=(),
        remedy="fit the features again",
    )
    return Corpus("fitted features", (), source=source)
