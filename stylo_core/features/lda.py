"""Latent Dirichlet allocation (Blei, Ng and Jordan 2003), with the priors of Arun et al.

With a few hundred stop words all the topics fit in the processor's cache, so an iteration of batch variational
inference is one quick pass over the counts. Here `words` is that paper's lambda, and `weights` its gamma.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stylo_core.errors import StyloError
from stylo_core.features.counting import Counts
from stylo_core.features.products import lanes
from stylo_core.runtime import jobs
from stylo_core.runtime.kernels import kernel
from stylo_core.runtime.numba_compat import LANES, load, splat, store, total

ALPHA = 1.0
"""The Dirichlet prior of a segment's topics."""
BETA = 0.1
"""The Dirichlet prior of a topic's words."""
ITERATIONS = 60
MOMENTUM = 0.85
FEW_ROWS = 200
ITERATIONS_FOR_FEW = 240
"""Few rows take longer to part into topics, and cost little."""
INFERENCE_ITERATIONS = 24
INFERENCE_MOMENTUM = 0.75
"""With the topics fixed, the shares settle sooner."""
_WARM_UP_STEPS = 8
_SETTLING_STEPS = 2


@dataclass(frozen=True)
class TopicModel:
    """A fitted model.

    Attributes
    ----------
    words
        Topics by words: the variational counts, prior included.
    shares
        The segments that it was fitted on, by topics. A row sums to one.
    """

    words: np.ndarray
    shares: np.ndarray

    @property
    def probabilities(self) -> np.ndarray:
        """Topics by words. A row sums to one."""
        return _normalised(self.words)

    def perplexity(self, counts: Counts, shares: np.ndarray | None = None) -> float:
        """How badly it predicts `counts`, given their segments' `shares`: by default, those it was fitted with."""
        expected = (self.shares if shares is None else shares) @ self.probabilities
        log_likelihood = (counts.dense() * np.log(expected)).sum(dtype=np.float64)
        return float(np.exp(-log_likelihood / counts.values.sum()))


def fit_dense(counts: Counts, topics: int, seed: int = 0) -> TopicModel:
    """Fit so many topics to a table of segments by words, by batch variational inference with momentum."""
    words = _starting_topics(counts, topics, seed)
    weights = _even_weights(counts, topics)
    last_words = words
    last_weights = weights
    steps = ITERATIONS if len(counts) > FEW_ROWS else ITERATIONS_FOR_FEW
    for step in range(steps):
        jobs.checkpoint()
        momentum = _momentum(MOMENTUM, step, steps)
        word_terms = _word_terms(words * (words / last_words) ** momentum)
        topic_terms = _exp_digamma(weights * (weights / last_weights) ** momentum)
        last_words = words
        last_weights = weights
        by_segment, by_word = _expected_counts(counts, topic_terms, word_terms)
        words = BETA + by_word
        weights = ALPHA + by_segment
    return TopicModel(words, _normalised(weights))


def fit_gensim(counts: Counts, topics: int, seed: int = 0, *, passes: int = 20) -> TopicModel:
    """The same model by gensim, in batch mode: the reference, and much slower."""
    from scipy.sparse import csr_matrix

    try:
        from gensim.matutils import Sparse2Corpus
        from gensim.models import LdaModel
    except ImportError as error:
        raise StyloError(
            "gensim is not installed; choose the dense engine, or run install_gensim.py, which comes with Stylo Lab's "
            "source, with the Python that runs Stylo Lab."
        ) from error

    documents = list(Sparse2Corpus(csr_matrix(counts.sparse()), documents_columns=False))
    model = LdaModel(
        documents,
        num_topics=topics,
        id2word={column: str(column) for column in range(counts.width)},
        passes=passes,
        random_state=seed,
        alpha=[ALPHA] * topics,
        eta=BETA,
        update_every=0,
        eval_every=None,
        decay=0.0,
    )
    weights, _ = model.inference(documents)
    return TopicModel(model.state.get_lambda(), _normalised(weights))


def infer(counts: Counts, words: np.ndarray) -> np.ndarray:
    """The shares of fixed topics, a model's `words`, in new segments."""
    weights = _even_weights(counts, len(words))
    word_terms = _word_terms(words)
    last_weights = weights
    for step in range(INFERENCE_ITERATIONS):
        momentum = _momentum(INFERENCE_MOMENTUM, step, INFERENCE_ITERATIONS)
        topic_terms = _exp_digamma(weights * (weights / last_weights) ** momentum)
        last_weights = weights
        by_segment, _ = _expected_counts(counts, topic_terms, word_terms)
        weights = ALPHA + by_segment
    return _normalised(weights)


def gibbs_shares(counts: Any, topics: int, seed: int, iterations: int) -> np.ndarray:
    """Each row's topic shares by collapsed Gibbs sampling, from a sparse table. An empty row gets even shares."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=ALPHA, eta=BETA, seed=seed)
    model.optim_interval = 0  # Otherwise alpha is re-estimated.
    names = np.arange(counts.shape[1]).astype(str)
    filled_rows = np.flatnonzero(np.diff(counts.indptr))
    for row in filled_rows:
        entries = slice(counts.indptr[row], counts.indptr[row + 1])
        tokens = np.repeat(names[counts.indices[entries]], counts.data[entries].astype(int))
        model.add_doc(tokens.tolist())
    model.train(iterations, workers=1)  # With more workers, a run cannot be repeated.
    shares = np.full((counts.shape[0], topics), 1 / topics)
    shares[filled_rows] = [document.get_topic_dist() for document in model.docs]
    return shares


def _momentum(full: float, step: int, steps: int) -> float:
    """How far along the last update's direction the next one starts. It takes a fifth as many updates to settle."""
    return full * min(step / _WARM_UP_STEPS, 1) * (step < steps - _SETTLING_STEPS)


def _starting_topics(counts: Counts, topics: int, seed: int) -> np.ndarray:
    """Blends of two real segments and the whole, with noise: from noise alone, topics take long to part."""
    random = np.random.default_rng(seed)
    rows = random.integers(len(counts), size=2 * topics)
    pairs = counts[rows].dense().reshape(topics, 2, -1).sum(axis=1)
    word_totals = np.bincount(counts.columns, counts.values, counts.width)
    noise = random.gamma(20, 0.05, pairs.shape)
    words = (BETA + (pairs + 2 * word_totals / len(counts)) * noise).astype(np.float32)
    words *= word_totals.sum() / words.sum() or 1
    return words


def _even_weights(counts: Counts, topics: int) -> np.ndarray:
    words_before = np.concatenate([[0], np.cumsum(counts.values, dtype=np.int64)])
    lengths = np.diff(words_before[counts.pointers]).astype(np.float32)
    return np.repeat(ALPHA + lengths[:, None] / topics, topics, axis=1)


def _expected_counts(counts: Counts, topic_terms: np.ndarray, word_terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The E-step: share each count among the topics, in proportion to the segment's term times the word's.

    Returns
    -------
    by_segment, by_word
        The shares, summed: segments by topics, and topics by words.
    """
    topics = len(word_terms)
    vectors = -(-topics // LANES)

    def as_vectors(table: np.ndarray) -> np.ndarray:
        padded = lanes(len(table) * vectors)
        padded.reshape(len(table), -1)[:, :topics] = table
        return padded

    of_segments = as_vectors(topic_terms)
    word_sums = lanes(counts.width * vectors)
    _sum_ratios(
        counts.pointers, counts.columns, counts.values, vectors, of_segments, as_vectors(word_terms.T), word_sums
    )
    by_segment = of_segments.reshape(len(counts), -1)[:, :topics]
    return by_segment, word_terms * word_sums.reshape(counts.width, -1)[:, :topics].T


@kernel
def _sum_ratios(
    pointers: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    vectors: int,
    of_segments: np.ndarray,
    of_words: np.ndarray,
    word_sums: np.ndarray,
) -> None:
    """Each segment and each word has so many `vectors` of terms. A *ratio* is a count over the two's inner product.

    A segment's terms become its shares. To a word's sums are added the segments' terms, times their ratios.
    """
    ratios = np.empty(len(of_words), np.float32)
    for row in range(len(pointers) - 1):
        first = np.uint64(pointers[row])
        entries = np.uint64(pointers[row + 1] - pointers[row])
        ratios[:entries] = 0
        for part in range(vectors):
            terms = load(of_segments, row * vectors + part)
            for entry in range(entries):
                ratios[entry] += total(terms * load(of_words, columns[first + entry] * vectors + part))
        for entry in range(entries):
            ratios[entry] = np.float32(values[first + entry]) / ratios[entry]
        for part in range(vectors):
            terms = load(of_segments, row * vectors + part)
            weighted_words = splat(0)
            for entry in range(entries):
                word = columns[first + entry] * vectors + part
                weighted_words += ratios[entry] * load(of_words, word)
                store(word_sums, word, load(word_sums, word) + ratios[entry] * terms)
            store(of_segments, row * vectors + part, terms * weighted_words)


def _word_terms(words: np.ndarray) -> np.ndarray:
    """exp(E[log p(word | topic)])."""
    # The start, or momentum, can lie below the prior, where a rare word would vanish from every topic.
    words = np.maximum(words, BETA)
    return _exp_digamma(words) / _exp_digamma(words.sum(axis=1, keepdims=True))


def _exp_digamma(x: np.ndarray) -> np.ndarray:
    """exp(digamma(x)), to four digits: two steps of the recurrence, then the asymptotic series."""
    shifted = x + 1.5
    return (shifted + 1 / (24 * shifted)) * np.exp(-1 / x - 1 / (x + 1))


def _normalised(table: np.ndarray) -> np.ndarray:
    return table / table.sum(axis=1, keepdims=True)
