"""Topics as features: each segment's share of every topic of an LDA model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from stylo_core.corpus.work import Corpus
from stylo_core.features import lda
from stylo_core.features.dense import Vectors
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments
from stylo_core.features.vocabulary import SIZE, Vocabulary
from stylo_core.features.wordlists import choose_words
from stylo_core.runtime.cache import cached
from stylo_core.runtime.identity import identify
from stylo_core.runtime.threads import each
from stylo_core.settings import Settings

ENGINES = {"dense": lda.fit_dense, "gensim": lda.fit_gensim}
MOST_WORDS = {"dense": 2000, "gensim": SIZE}
MOST_SEGMENTS = 4000
"""Topics are learnt on at most so many segments, evenly spread, and then inferred for all."""
_SEGMENTS_AT_ONCE = 2000


@dataclass(frozen=True)
class Topics:
    """The extractor of topic shares. Its model is fitted when it is first needed, and sees no labels.

    Attributes
    ----------
    words
        The words that topics are made of.
    segments
        The segments of the known works that the topics are learnt from.
    number
        How many topics there are.
    engine
        One of `ENGINES`.
    seed
        For the model's random start.
    """

    words: Vocabulary
    segments: Segments
    number: int
    engine: str = "dense"
    seed: int = 0

    @staticmethod
    def of(layering: Layering, segments: Segments, number: int, settings: Settings) -> Topics:
        """So many topics, with the kind of words, the engine and the seed that `settings` give."""
        words = choose_words(layering, settings.topic_words, MOST_WORDS[settings.engine])
        return Topics(words, segments, number, settings.engine, settings.seed)

    @property
    def label(self) -> str:
        """Such as "topics:25"."""
        return f"topics:{self.number}"

    @property
    def model(self) -> lda.TopicModel:
        """The fitted model."""
        return _fit_and_store(self) if self.engine == "gensim" else _fit(self)

    def __len__(self) -> int:
        return self.number

    def prepare(self, corpus: Corpus, segments: Segments) -> None:
        """Tag the corpus, if the words need it."""
        self.words.prepare(corpus, segments)

    def top_words(self, count: int = 10) -> list[list[str]]:
        """Each topic's most telling words, by p(word | topic) log(p(word | topic) / p(word))."""
        model = self.model
        inside = model.probabilities
        overall = model.words.sum(axis=0) / model.words.sum()
        ranked = np.argsort(-inside * np.log(inside / overall))[:, :count]
        names = self.words.names()
        return [[names[word] for word in topic] for topic in ranked]

    def names(self, columns: Iterable[int] | None = None) -> list[str]:
        """These topics, or all, each by its number and three words."""
        names = [f"{topic}: {' '.join(words)}" for topic, words in enumerate(self.top_words(3), 1)]
        return names if columns is None else [names[column] for column in columns]

    def shares(self, corpus: Corpus, segments: Segments) -> np.ndarray:
        """Segments by topics. A row sums to one."""
        fitted_on = identify(self.words.layering.known, self.segments, labels=False)
        if len(segments) <= MOST_SEGMENTS and identify(corpus, segments, labels=False) == fitted_on:
            return self.model.shares
        return _infer(self, corpus, segments)

    def count(self, corpus: Corpus, segments: Segments) -> Vectors:
        """The shares, as a table for a design."""
        return Vectors(self.shares(corpus, segments), totals=segments.words)


@cached(labels=False)
def _fit(topics: Topics) -> lda.TopicModel:
    available = len(topics.segments)
    rows = np.linspace(0, available - 1, min(available, MOST_SEGMENTS)).astype(int)
    counts = topics.words.count(topics.words.layering.known, topics.segments[rows])
    return ENGINES[topics.engine](counts, topics.number, topics.seed)


@cached(on_disk=True, labels=False)
def _fit_and_store(topics: Topics) -> lda.TopicModel:
    return _fit.compute(topics)


@cached(labels=False)
def _infer(topics: Topics, corpus: Corpus, segments: Segments) -> np.ndarray:
    batches = np.array_split(np.arange(len(segments)), len(segments) // _SEGMENTS_AT_ONCE + 1)
    counts = topics.words.count(corpus, segments)
    words = topics.model.words
    return np.vstack(each(lambda rows: lda.infer(counts[rows], words), batches))
