"""The table of classifiers. Each is a function from a design and its training rows to scores for every row."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stylo_core.corpus.work import Corpus
from stylo_core.errors import StyloError
from stylo_core.features.design import LARGEST_GRAM, MOST_FOR_GRAM, Design
from stylo_core.features.families import USUAL, held
from stylo_core.models import delta, ridge, sgd
from stylo_core.models.discriminant import discriminant
from stylo_core.models.problem import Problem
from stylo_core.models.steadiness import steadied
from stylo_core.runtime.threads import each, in_turn
from stylo_core.settings import Settings

_MOST_DENSE_FEATURES = 2000
_MOST_ITERATIONS = 20_000
_JITTER = 1e-4
"""Added to the diagonal of a Gram matrix, whose centred rows leave it singular, so that it has a Cholesky factor."""


@dataclass(frozen=True)
class Fitted:
    """What one fit gives.

    Attributes
    ----------
    scores
        Segments by classes. The highest wins.
    coefficients
        Computes the weights, features by classes. A classifier that has none gives how far each class's mean lies
        from the mean of all.
    """

    scores: np.ndarray
    coefficients: Callable[[], np.ndarray]


@dataclass(frozen=True)
class Classifier:
    """One way to fit a design.

    Attributes
    ----------
    title, help
        Its name and its tooltip on a page.
    fit
        Takes a design, the problems (one for each fold) and a seed, and yields a fit for each problem.
    features
        What it counts by default.
    has_coefficients
        Whether a fit's coefficients are the model's own weights.
    """

    title: str
    help: str
    fit: Callable[[Design, Sequence[Problem], int], Iterator[Fitted]]
    features: str = USUAL
    has_coefficients: bool = True


def usual_features(corpus: Corpus, model: str, target: str, settings: Settings | None = None) -> str:
    """Of a model's usual families, those that the corpus can give under the word lists of `settings`.

    For a target other than the author it is single words, which carry best from one author to another.
    """
    features = CLASSIFIERS[model].features
    if target != "author" and features.startswith(USUAL):
        return "word:1"
    return held(corpus, features, settings)


def counts_of(design: Design, *, relative: bool = False) -> Any:
    """A design's counts, or its relative frequencies, as one sparse array.

    A topic's count is its share of the segment's words.

    Raises
    ------
    StyloError
        If a block is signed.
    """
    from scipy.sparse import hstack

    for extractor, block in zip(design.extractors, design.tables, strict=True):
        if block.table.is_signed:
            raise StyloError(
                f"This classifier needs counts, and the features “{extractor.label}” are not counts; choose ridge, "
                "steady, discriminant, svm, rbf or logistic."
            )
    return hstack([block.frequencies(relative=relative) for block in design.tables], "csr")


def _ridge(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    for solution in ridge.solve(design, problems):
        yield Fitted(solution.scores, functools.partial(design.transposed_times, solution.dual))


def _steady(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    for problem in problems:
        [reweighted] = steadied(design, [problem.labels], problem.train)
        yield from _ridge(reweighted, [problem], seed)


def _discriminant(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    def fit(solved: tuple[Problem, ridge.Solution]) -> Fitted:
        problem, solution = solved
        scores, to_dual = discriminant(problem, solution)
        return Fitted(scores, lambda: design.transposed_times(solution.dual @ to_dual))

    return in_turn(fit, zip(problems, ridge.solve(design, problems), strict=True))


def _svm(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    from sklearn.svm import LinearSVC

    model = LinearSVC(class_weight="balanced", tol=0.01, max_iter=_MOST_ITERATIONS, random_state=seed)
    return _fit_linear(design, problems, model)


def _logistic(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=0.01, class_weight="balanced", max_iter=_MOST_ITERATIONS)
    return _fit_linear(design, problems, model)


def _sgd(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    counts = counts_of(design)

    def fit(problem: Problem) -> Fitted:
        table = sgd.tf_idf(counts, problem.train)
        rows = np.flatnonzero(problem.train)
        [(weights, intercept)] = sgd.fit(table, problem.labels, rows, problem.classes, seed=seed)
        scores = np.where(problem.sizes > 0, table @ weights + intercept, -np.inf)
        return Fitted(scores, weights.copy)

    return iter(each(fit, problems))


def _rbf(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    from sklearn.svm import SVC

    if len(design) > LARGEST_GRAM:
        raise StyloError(f"The RBF SVM takes at most {LARGEST_GRAM:,} segments; use longer ones, or a sample.")
    gram = design.gram()
    # exp(-|a - b|² / 2), from the inner products.
    kernel = np.exp((2 * gram - gram.diagonal() - gram.diagonal()[:, None]) / 2)
    for problem in problems:
        against_training = kernel[:, problem.train]
        model = SVC(C=10, kernel="precomputed", class_weight="balanced")
        model.fit(against_training[problem.train], problem.labels[problem.train])
        scores = np.eye(problem.classes)[model.predict(against_training)]
        yield Fitted(scores, functools.partial(_class_means, design, problem))


def _bayes(design: Design, problems: Sequence[Problem], seed: int) -> Iterator[Fitted]:
    from sklearn.naive_bayes import MultinomialNB

    counts = counts_of(design)
    for problem in problems:
        model = MultinomialNB(fit_prior=False).fit(counts[problem.train], problem.labels[problem.train])
        weights = model.feature_log_prob_.T
        yield _with_every_class(problem, counts @ weights, functools.partial(_centred_rows, weights))


def _delta(
    design: Design, problems: Sequence[Problem], seed: int, *, distances: Callable[..., np.ndarray]
) -> Iterator[Fitted]:
    rates = counts_of(design, relative=True)

    def fit(problem: Problem) -> Fitted:
        profiles = delta.Profiles.fit(rates, problem)
        return _with_every_class(problem, -distances(rates, profiles), profiles.z_scores.copy)

    return iter(each(fit, problems))


def _fit_linear(design: Design, problems: Sequence[Problem], model: Any) -> Iterator[Fitted]:
    """Fit one of scikit-learn's linear models with an L2 penalty."""
    from sklearn.base import clone

    table, to_features = _smallest_table(design)
    for problem in problems:
        fitted = clone(model).fit(table[problem.train], problem.labels[problem.train])
        scores = fitted.decision_function(table).reshape(table.shape[0], -1)
        coefficients = functools.partial(to_features, _column_per_class(fitted.coef_.T))
        yield _with_every_class(problem, _column_per_class(scores), coefficients)


def _smallest_table(design: Design) -> tuple[Any, Callable[[np.ndarray], np.ndarray]]:
    """A table that stands for the design, and what turns weights for its columns into weights for the features.

    A model with an L2 penalty sees only inner products, so a factor of the Gram matrix serves for the features.
    """
    from scipy.linalg import solve_triangular
    from scipy.sparse import hstack

    if design.width <= min(len(design), _MOST_DENSE_FEATURES):
        return design.dense(), np.asarray
    if len(design) > MOST_FOR_GRAM:
        # Uncentred, to stay sparse. The intercept takes up the difference.
        return hstack([block.uncentred() for block in design.tables], "csr") * design.share, np.asarray
    factor = np.linalg.cholesky(design.precise_gram().astype(np.float64) + _JITTER * np.eye(len(design)))
    return factor, lambda weights: design.transposed_times(solve_triangular(factor.T, weights))


def _column_per_class(values: np.ndarray) -> np.ndarray:
    """For two classes, scikit-learn gives only the second's column."""
    return np.hstack([-values, values]) if values.shape[1] == 1 else values


def _with_every_class(problem: Problem, scores: np.ndarray, coefficients: Callable[[], np.ndarray]) -> Fitted:
    """From scores for the classes that were trained on. The others can never win."""
    all_scores = np.full((len(scores), problem.classes), -np.inf)
    all_scores[:, problem.sizes > 0] = scores
    return Fitted(all_scores, coefficients)


def _class_means(design: Design, problem: Problem) -> np.ndarray:
    return design.transposed_times(problem.members())


def _centred_rows(weights: np.ndarray) -> np.ndarray:
    return weights - weights.mean(axis=1, keepdims=True)


CLASSIFIERS = {
    "ridge": Classifier("Ridge", "Least squares with a penalty. Quick, and hard to beat.", _ridge),
    "steady": Classifier(
        "Steady ridge",
        "Ridge that trusts what holds across an author's works.",
        _steady,
        features=USUAL + ",ending:2-3,skeleton:3-4",
    ),
    "discriminant": Classifier(
        "Discriminant", "Fisher's linear discriminant. It suits few features, such as topics.", _discriminant
    ),
    "svm": Classifier("Linear SVM", "The usual choice in the literature.", _svm),
    "sgd": Classifier("L1 SGD", "Haaf and Fortier-Dubois's sparse SVMs, on tf-idf.", _sgd),
    "rbf": Classifier("RBF SVM", "An SVM with a curved boundary.", _rbf, has_coefficients=False),
    "logistic": Classifier("Logistic", "Multinomial logistic regression.", _logistic),
    "bayes": Classifier("Naive Bayes", "Multinomial, on the raw counts.", _bayes),
    "burrows": Classifier(
        "Burrows's Delta",
        "The nearest author by mean z-score gap.",
        functools.partial(_delta, distances=delta.burrows),
        features="mfw:500",
        has_coefficients=False,
    ),
    "cosine": Classifier(
        "Cosine Delta",
        "The nearest author by the angle of z-scores.",
        functools.partial(_delta, distances=delta.cosine),
        features="mfw:500",
        has_coefficients=False,
    ),
}
