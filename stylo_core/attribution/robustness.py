"""Does the answer hinge on the settings? Four well-known methods, each on three numbers of the commonest words."""

import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylo_core.attribution.verdict import Attribution
from stylo_core.corpus.words import word_counts
from stylo_core.corpus.work import Corpus
from stylo_core.features.common_ground import is_common
from stylo_core.features.frequencies import work_counts
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.wordlists import choose_words
from stylo_core.models.recipe import Recipe
from stylo_core.runtime.cache import cached
from stylo_core.runtime.threads import one_blas_thread

WORD_COUNTS = (100, 300, 1000)
_DRAWS = 100
_MOST_WINDOWS = 2000


@dataclass(frozen=True)
class Opinion:
    """Whom one method points to. None of them asks whether the author is someone else.

    Attributes
    ----------
    method, words
        The method, and how many of the commonest words it used.
    name
        The nearest of all the corpus's authors. None where imposters find no steady winner.
    score
        For Delta, the distance; for the SVM, its margin; for imposters, the share of draws won.
    """

    method: str
    words: int
    name: str | None
    score: float


@dataclass(frozen=True)
class _Rates:
    """Word rates in units of their deviation between known windows: the known windows', and the texts'."""

    known: np.ndarray
    labels: np.ndarray
    texts: np.ndarray
    least_common: float

    @cached_property
    def authors(self) -> np.ndarray:
        return np.unique(self.labels)

    @cached_property
    def profiles(self) -> np.ndarray:
        members = (self.labels == self.authors[:, None]).astype(np.float32)
        return members @ self.known / members.sum(axis=1, keepdims=True)

    def of_words(self, columns: np.ndarray | slice) -> _Rates:
        return _Rates(self.known[:, columns], self.labels, self.texts[:, columns], self.least_common)


_Found = tuple[np.ndarray, np.ndarray]
"""For each text: the author's number, or -1; and the score."""


def _cosine_delta(rates: _Rates) -> _Found:
    """Smith and Aldridge (2011), to each author's mean profile."""
    profiles = rates.profiles
    centre = profiles.mean(axis=0)
    directions = [rows - centre for rows in (rates.texts, profiles)]
    texts, authors = (rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12) for rows in directions)
    distances = 1 - texts @ authors.T
    return rates.authors[distances.argmin(axis=1)], distances.min(axis=1)


def _common_ground(rates: _Rates) -> _Found:
    """Cosine Delta on the words that every author uses."""
    return _cosine_delta(rates.of_words(is_common(rates.profiles, rates.least_common)))


def _svm(rates: _Rates) -> _Found:
    from sklearn.svm import LinearSVC

    centre = rates.known.mean(axis=0)
    unit = np.sqrt(len(centre))
    model = LinearSVC(class_weight="balanced", tol=0.01, dual=True, max_iter=10_000, random_state=0)
    model.fit((rates.known - centre) / unit, rates.labels)
    texts = (rates.texts - centre) / unit
    margins = model.decision_function(texts)
    return model.predict(texts), np.abs(margins) if margins.ndim == 1 else margins.max(axis=1)


def _imposters(rates: _Rates) -> _Found:
    """Koppel and Winter (2014): min-max likeness on random halves of the words and of the other authors."""
    profiles = rates.profiles
    halves, turns = _draws(*profiles.shape)
    totals = profiles @ halves

    @functools.cache
    def rivals_of(author: int) -> np.ndarray:
        is_drawn = turns <= np.median(np.delete(turns, author, axis=0), axis=0)
        is_drawn[author] = False
        return is_drawn

    winners = []
    shares = []
    for text in rates.texts:
        used = np.flatnonzero(text)
        in_half = halves[used]
        minima = np.minimum(text[used], profiles[:, used]) @ in_half
        likeness = minima / (totals + text[used] @ in_half - minima + 1e-12)
        nearest = int(likeness.mean(axis=1).argmax())
        shares.append((likeness[nearest] > (likeness * rivals_of(nearest)).max(axis=0)).mean())
        winners.append(rates.authors[nearest] if shares[-1] > 0.5 else -1)
    return np.array(winners), np.array(shares)


@functools.lru_cache(len(WORD_COUNTS))
def _draws(authors: int, words: int) -> tuple[np.ndarray, np.ndarray]:
    """Words by draws: 1 for those in the draw's half. And authors by draws: numbers that put them in random order."""
    random = np.random.default_rng(0)
    is_in_half = random.random((_DRAWS, words)).argsort(axis=1) < words / 2
    return np.ascontiguousarray(is_in_half.T, np.float32), random.random((authors, _DRAWS))


METHODS: dict[str, Callable[[_Rates], _Found]] = {
    "Cosine Delta": _cosine_delta,
    "SVM": _svm,
    "Imposters": _imposters,
    "Common ground": _common_ground,
}
QUICK_METHODS = tuple(name for name in METHODS if name != "SVM")


@one_blas_thread
def second_opinions(answers: Sequence[Attribution], methods: Sequence[str] = tuple(METHODS)) -> list[list[Opinion]]:
    """See whether other methods, and other numbers of words, point to the same author.

    Parameters
    ----------
    answers
        From `attribute`.
    methods
        Some of "Cosine Delta", "SVM", "Imposters" and "Common ground".

    Returns
    -------
    list of lists of Opinion
        For each answer, every method at 100, 300 and 1,000 words. The list is empty for a text that was not judged,
        for a lone candidate, and for a trait.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> answers = stylo.attribute(stylo.load("federalist", pack=True))
    >>> [opinion.name for opinion in stylo.second_opinions(answers[-1:], ["Cosine Delta"])[0]]
    ['Madison', 'Madison', 'Madison']
    """
    batches = defaultdict(list)
    for place, answer in enumerate(answers):
        if answer.is_judged and answer.model.by_author and answer.model.recipe.candidates > 1:
            batches[id(answer.model), answer.text.source.checksum, answer.without.works].append(place)
    opinions: list[list[Opinion]] = [[] for _ in answers]
    for places in batches.values():
        first = answers[places[0]]
        texts = first.text.having(answers[place].text.works[0] for place in places)
        rates = _rates(first.model.recipe, texts, first.without.works)
        sizes = sorted({min(count, rates.known.shape[1]) for count in WORD_COUNTS})
        rates_by_size = {words: rates.of_words(slice(words)) for words in sizes}
        for method in methods if len(rates.authors) > 1 else ():
            for words, commonest in rates_by_size.items():
                authors, scores = METHODS[method](commonest)
                for place, author, score in zip(places, authors, scores.tolist(), strict=True):
                    name = first.model.known.classes[author] if author >= 0 else None
                    opinions[place].append(Opinion(method, words, name, score))
    return opinions


@cached()
def opinions_on(answer: Attribution) -> list[Opinion]:
    """The `second_opinions` on one answer. They are kept, since its sentence, its table and its report all ask."""
    [opinions] = second_opinions([answer])
    return opinions


def agreement(answer: Attribution, opinions: Sequence[Opinion]) -> str:
    """How many of the opinions point the answer's way, as a sentence."""
    agreeing = sum(opinion.name == answer.closest for opinion in opinions)
    return f"{agreeing} of {len(opinions)} other methods and settings also put {answer.closest} nearest."


def _rates(recipe: Recipe, texts: Corpus, left_out: tuple[int, ...]) -> _Rates:
    vocabulary, known, work = _known_rates(recipe)
    kept = ~np.isin(work, left_out)
    known = known[kept]
    deviation = known.std(axis=0) + np.float32(1e-6)
    questioned = work_counts(vocabulary, texts) / word_counts(texts)[:, None].astype(np.float32)
    labels = recipe.labels[work[kept]]
    return _Rates(known / deviation, labels, questioned / deviation, recipe.constants.common_rate)


@cached()
def _known_rates(recipe: Recipe) -> tuple[Vocabulary, np.ndarray, np.ndarray]:
    vocabulary = choose_words(recipe.without_background().layering, "all", max(WORD_COUNTS))
    windows = recipe.windows
    is_first = np.diff(recipe.labels[windows.work], prepend=-1) != 0
    windows = windows[np.flatnonzero(is_first | (np.arange(len(windows)) % (len(windows) // _MOST_WINDOWS + 1) == 0))]
    rates = vocabulary.count(recipe.corpus, windows).dense() / windows.words[:, None].astype(np.float32)
    return vocabulary, rates, windows.work
