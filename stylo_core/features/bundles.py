"""One layer of a long work, or of several short ones end to end, ready to be counted."""

from dataclasses import dataclass

import numpy as np

from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.layers import Layer, Layering
from stylo_core.features.short_works import bundled
from stylo_core.text.tokens import ngram_keys

_LARGE_PART = 0.25


def bundles_of(corpus: Corpus, places: np.ndarray | None = None) -> list[np.ndarray]:
    """Bundles of works that are counted together, and that hold the works at these places, or all.

    For a large part of the corpus they are its usual bundles, whose layers are likely to be in the cache. Those may
    hold other works too.
    """
    words = word_counts(corpus)
    if places is None:
        return bundled(words)
    if len(places) < _LARGE_PART * len(words):
        return [places[own] for own in bundled(words[places])]
    is_wanted = np.isin(np.arange(len(words)), places)
    return [usual for usual in bundled(words) if is_wanted[usual].any()]


@dataclass(frozen=True)
class Bundle:
    """One layer of one or more works.

    Attributes
    ----------
    layer
        The works' units, one work after the other.
    edges
        Where each work begins in the layer's `codes`, then the end.
    word_edges
        Where each work begins in the layer's `word_starts`, then the end.
    """

    layer: Layer
    edges: np.ndarray
    word_edges: np.ndarray

    @staticmethod
    def of(layering: Layering, layer: str, corpus: Corpus, places: np.ndarray) -> Bundle:
        """The bundle of the works at these places in a corpus."""
        joined = layering.layer(layer, *(corpus.works[place] for place in places.tolist()))
        word_edges = np.concatenate([[0], np.cumsum(word_counts(corpus)[places])])
        edges = np.append(joined.word_starts[word_edges[:-1]], len(joined.codes))
        return Bundle(joined, edges, word_edges)

    def places(self, works: np.ndarray, words: np.ndarray, n: int) -> np.ndarray:
        """Where these works' words begin in `codes`, held back so that no n-gram before runs into the next work."""
        after_last_ngram = np.maximum(self.edges[1:] - n + 1, self.edges[:-1])
        return np.minimum(self.layer.word_starts[self.word_edges[works] + words], after_last_ngram[works])

    def keys(self, n: int) -> np.ndarray:
        """The keys of the n-grams that lie within one work."""
        keys = ngram_keys(self.layer.codes, n)
        crossings = self.crossings(n)
        return np.delete(keys, crossings) if len(crossings) else keys

    def crossings(self, n: int) -> np.ndarray:
        """The places in `codes` at which an n-gram would run from one work into the next."""
        places = (self.edges[1:-1, None] - np.arange(1, n)).ravel()
        return places[(places >= 0) & (places <= len(self.layer.codes) - n)]
