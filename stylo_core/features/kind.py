"""Whether a text is of the same kind as some others: a novel among novels, and not a play or a news report."""

from dataclasses import dataclass

import numpy as np

from stylo_core.corpus.work import Corpus
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.windows import run_length, run_means

GRAMMAR_WORDS = 150
COMMON_WORDS = 1000


@dataclass(frozen=True)
class Profiles:
    """Two plain measures of each window.

    Attributes
    ----------
    grammar
        The root frequencies of the commonest words and signs.
    rare
        The share of tokens that are not among the `COMMON_WORDS` commonest.
    work
        The window's work.
    """

    grammar: np.ndarray
    rare: np.ndarray
    work: np.ndarray

    @staticmethod
    def of(layering: Layering, corpus: Corpus, windows: Segments) -> Profiles:
        """Measure windows by the commonest words of the layering's own works."""
        counts = Vocabulary(layering, "word", 1, COMMON_WORDS).count(corpus, windows)
        frequencies = counts.dense() / np.maximum(counts.totals, 1)[:, None].astype(np.float32)
        return Profiles(np.sqrt(frequencies[:, :GRAMMAR_WORDS]), 1 - frequencies.sum(axis=1), windows.work)

    def followed_by(self, other: Profiles) -> Profiles:
        """These windows and another corpus's."""
        works = np.concatenate([self.work, other.work + self.work.max() + 1])
        return Profiles(np.vstack([self.grammar, other.grammar]), np.concatenate([self.rare, other.rare]), works)

    def differ_in_grammar(self, texts: Profiles, lengths: np.ndarray, usual: float) -> np.ndarray:
        """For each text, whether its mean squared z-score is above that of the share `usual` of these passages.

        `lengths` gives each text's length in windows. It is set beside passages that are as long.
        """
        mean = self.grammar.mean(axis=0)
        deviation = self.grammar.std(axis=0) + 1e-6

        def distance(grammar: np.ndarray) -> np.ndarray:
            return (((grammar - mean) / deviation) ** 2).mean(axis=1)

        limits = {
            length: np.quantile(distance(run_means(self.grammar, self.work, length)[0]), usual)
            for length in set(map(run_length, lengths))
        }
        return distance(means_by_work(texts.grammar, texts.work)) > [limits[run_length(one)] for one in lengths]

    def differ_in_vocabulary(self, texts: Profiles, lengths: np.ndarray, usual: float) -> np.ndarray:
        """For each text, whether it has more rare words than the share `usual` of these passages of its length."""
        limits = {
            length: np.quantile(run_means(self.rare, self.work, length)[0], usual)
            for length in set(map(run_length, lengths))
        }
        return means_by_work(texts.rare, texts.work) > [limits[run_length(one)] for one in lengths]


def means_by_work(values: np.ndarray, work: np.ndarray) -> np.ndarray:
    """The mean of the rows of each work that has any. A work's rows are neighbours."""
    firsts = np.flatnonzero(np.diff(work, prepend=-1))
    return (np.add.reduceat(values, firsts).T / np.diff(firsts, append=len(work))).T
