"""Kernels and classifiers, against NumPy, scikit-learn and gensim."""

import sys
import warnings
from dataclasses import replace

import invented
import needs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import digamma, softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier

import stylo_core as stylo
from stylo_core.evaluation.experiment import Experiment
from stylo_core.features import lda
from stylo_core.features.counting import Counts
from stylo_core.features.wordlists import choose_words
from stylo_core.models import cholesky, ridge, sgd
from stylo_core.models.classifiers import CLASSIFIERS, counts_of
from stylo_core.models.presets import PRESETS
from stylo_core.models.problem import CONSTANT, Problem
from stylo_core.models.steadiness import steadied
from stylo_core.runtime import disk


@pytest.fixture(scope="module")
def experiment(corpus):
    return Experiment.of(corpus, stylo.Settings("char:4,word:1-2", 250))


def problem_of(experiment, train):
    return Problem(experiment.labels, train, 4, 0.3)


def test_scaling_and_products_equal_the_dense_formula(experiment):
    design, tables = experiment.design, []
    for table in design.tables:
        roots = np.sqrt(table.counts.dense() / table.counts.totals[:, None])
        values = (roots - roots.mean(0)) / np.sqrt(roots.std(0))
        tables.append(values / np.linalg.norm(values, axis=1, keepdims=True) / 3**0.5)
    expected, random = np.hstack(tables), np.random.default_rng(0)
    left, right = random.normal(size=(len(design), 5)), random.normal(size=(design.width, 5))
    assert np.allclose(design.dense(), expected, atol=1e-4)
    assert np.allclose(design.gram(), expected @ expected.T, atol=1e-4)
    assert np.allclose(design.times(right), expected @ right, atol=1e-3)
    assert np.allclose(design.transposed_times(left), expected.T @ left, atol=1e-3)
    axes = np.linalg.svd(expected, full_matrices=False)[0]
    assert abs(np.corrcoef(design.plane()[:, 0], axes[:, 0])[0, 1]) > 0.99


def test_every_exact_ridge_solver_equals_scikit_learn(experiment):
    design, problem = experiment.design, problem_of(experiment, experiment.segments.work != 4)
    table = np.column_stack([design.dense(), np.full(len(design), CONSTANT**0.5)]).astype(float)
    peer = Ridge(0.3, fit_intercept=False).fit(table[problem.train], problem.targets()[problem.train, :4])
    direct = ridge.solve_gram(design.gram(), problem)
    assert np.allclose(design.transposed_times(direct.dual), peer.coef_.T[:-1], atol=1e-3)
    assert np.allclose(ridge.solve_each(design.gram(), [problem])[0], direct.scores[~problem.train], atol=2e-3)
    narrow = design.dense()[:, :20]
    assert np.allclose(
        ridge.solve_narrow(narrow, problem).scores, ridge.solve_gram(narrow @ narrow.T, problem).scores, atol=2e-3
    )


@pytest.fixture(scope="module")
def novels():
    return Experiment.of(stylo.load("english-12", pack=True), stylo.Settings("char:4,word:1", 500))


def test_the_iterative_solver_as_shipped_agrees_with_the_exact_one_on_real_novels(novels):
    design, folds = novels.design, novels.splits()
    problems = [
        Problem(novels.labels, train, 12, ridge.penalty_for(design), design.segments.work) for train, _ in folds
    ]
    exact = [ridge.solve_gram(design.gram(), problem).scores for problem in problems]

    def gap(solution, fold):
        held_out = exact[fold][folds[fold][1]]
        return np.linalg.norm(solution.scores[folds[fold][1]] - held_out) / np.linalg.norm(held_out)

    solutions = list(ridge.solve_iteratively(design.gram_times, problems))
    [lone] = ridge.solve_iteratively(design.gram_times, problems[:1])
    same = [
        s.scores[test].argmax(1) == e[test].argmax(1) for s, e, (_, test) in zip(solutions, exact, folds, strict=True)
    ]
    assert max(gap(solution, fold) for fold, solution in enumerate(solutions)) < 0.1 and gap(lone, 0) < 0.005
    assert np.concatenate(same).mean() > 0.97


def test_steady_makes_fewer_errors_than_ridge_on_real_novels(novels):
    steady, plain = stylo.evaluate(novels.corpus, novels.settings, model="steady"), novels.score()
    assert np.mean(steady.predicted != plain.predicted) > 0.02 and steady.accuracy > plain.accuracy


def test_attributes_own_model_names_whom_attribute_ranks_first():
    # One hand under three names, so that only the very same model could make the same choices.
    works = [stylo.Work(str(at), invented.prose(0, at, 3000), "ABC"[at % 3]) for at in range(6)]
    corpus = stylo.Corpus("one hand", tuple(works))
    experiment = Experiment.of(corpus, PRESETS["attribute"].settings())
    train, test = experiment.splits()[0]
    known = corpus.having(works[work] for work in np.unique(experiment.segments.work[train]))
    texts = np.array(stylo.passages(corpus)[0])[test].tolist()
    leaders = [answer.leader for answer in stylo.attribute(known, texts)]
    assert ["ABC"[label] for label in experiment.score().predicted[test]] == leaders and len(set(leaders)) > 1
    with pytest.raises(stylo.StyloError, match="authors only"):
        stylo.evaluate(corpus, model="attribute", target="gender")


def test_topics_are_one_model_everywhere(corpus):
    topics = PRESETS["topics"].settings()
    scores = [
        stylo.evaluate(corpus, topics),
        stylo.evaluate(corpus, features="topics:25"),
        *stylo.sweep(corpus, [1000], features="topics:25"),
    ]
    assert {score.settings for score in scores} == {topics.but(model="discriminant", split="work")}
    assert stylo.evaluate(corpus, features="topics:25,word:1").settings.model == "ridge"
    assert stylo.evaluate(corpus, features="topics:25", model="ridge").settings.model == "ridge"


@pytest.mark.parametrize("model", ["svm", "logistic"])
def test_linear_models_converge_and_silence_no_warning(corpus, model):
    with warnings.catch_warnings():
        warnings.simplefilter("error", ConvergenceWarning)
        Experiment.of(corpus, stylo.Settings("mfw:20", 100, model)).compute()
        with pytest.raises(ConvergenceWarning):
            warnings.warn("someone else's", ConvergenceWarning, stacklevel=1)


def test_the_discriminant_equals_scikit_learns(corpus):
    experiment = Experiment.of(corpus, stylo.Settings("mfw:12", 100))
    table, labels, train = experiment.design.dense(), experiment.labels, experiment.segments.work % 3 > 0
    fitted = next(CLASSIFIERS["discriminant"].fit(experiment.design, [Problem(labels, train, 4, 0.01)], 0))
    peer = LinearDiscriminantAnalysis("lsqr").fit(table[train], labels[train])
    assert np.allclose(softmax(fitted.scores, 1), peer.predict_proba(table), atol=0.01)
    ours, theirs = (weights - weights.mean(1, keepdims=True) for weights in (fitted.coefficients(), peer.coef_.T))
    assert np.allclose(ours, theirs, atol=0.02 * abs(theirs).max())


@pytest.mark.parametrize(("model", "metric"), [("burrows", "cityblock"), ("cosine", "cosine")])
def test_delta_equals_the_distances_between_z_scores(experiment, model, metric):
    train, labels = experiment.segments.work % 3 > 0, experiment.labels
    rates = np.hstack([t.counts.dense() / t.counts.totals[:, None] for t in experiment.design.tables])
    rates = rates[:, rates[train].std(0) > 0]
    z = (rates - rates[train].mean(0)) / rates[train].std(0)
    fitted = next(CLASSIFIERS[model].fit(experiment.design, [problem_of(experiment, train)], 0))
    assert np.allclose(-fitted.scores, cdist(z, [z[train & (labels == k)].mean(0) for k in range(4)], metric), 1e-4)


def test_a_large_gram_matrix_equals_a_small_one(experiment, monkeypatch):
    expected = experiment.design.gram()
    monkeypatch.setattr("stylo_core.features.design.MOST_FOR_GRAM", 10)
    uncached = replace(experiment.design, tables=[table.made_from(None) for table in experiment.design.tables])
    assert np.allclose(uncached.gram(), expected, atol=1e-6)


def test_an_author_with_little_text_is_not_swamped():
    small = [stylo.Work(f"small {at}", invented.prose(5, at, 1000), "Small") for at in range(3)]
    score = stylo.evaluate(invented.corpus(3, 3, 12_000, small), segment=250)
    assert min(row["recall"] for row in score.by_class()) > 0.8


def test_sgd_takes_scikit_learns_steps(experiment):
    labels = experiment.labels
    table = sgd.tf_idf(counts_of(experiment.design).astype(float), np.ones(len(labels), bool))
    order = np.random.default_rng(0).permutation(len(labels))
    peer = SGDClassifier(penalty="l1", alpha=1e-4, max_iter=5, tol=None, shuffle=False).fit(table[order], labels[order])
    [(weights, intercept)] = sgd.fit(table, labels, order, 4, alpha=1e-4, epochs=(5,), seed=None)
    assert np.allclose(weights.T, peer.coef_, atol=1e-6) and np.allclose(intercept, peer.intercept_)


def test_a_model_on_the_gram_factor_equals_one_on_the_features(experiment):
    design, problem = experiment.design, problem_of(experiment, experiment.segments.work % 3 > 0)
    fitted = next(CLASSIFIERS["logistic"].fit(design, [problem], 0))
    peer = LogisticRegression(alpha=0.01, class_weight="balanced").fit(
        design.dense()[problem.train], problem.labels[problem.train]
    )
    assert np.corrcoef(fitted.coefficients().ravel(), peer.coef_.T.ravel())[0, 1] > 0.99


@pytest.mark.parametrize("authors", [2, 4])
@pytest.mark.parametrize("model", CLASSIFIERS)
def test_every_classifier_tells_invented_authors_apart(model, authors):
    assert stylo.evaluate(invented.corpus(authors), model=model, segment=500).accuracy > 0.75


def test_steadiness_prefers_habits_to_subjects_and_ignores_held_out_labels(corpus, monkeypatch):
    monkeypatch.setattr("stylo_core.models.steadiness.FEWEST_WORDS", 0)
    experiment = Experiment.of(corpus, stylo.Settings("word:1", 250))
    design, train = experiment.design, experiment.segments.work % 3 > 0
    first, second = steadied(design, [experiment.labels, np.where(train, experiment.labels, 0)], train)
    factor = dict(
        zip(design.extractors[0].names(), first.tables[0].scaling.weight / design.tables[0].scaling.weight, strict=True)
    )
    assert np.mean([factor[word] for word in invented.SMALL]) > 1.3 * np.mean(
        [factor[word] for word in invented.THINGS]
    )
    assert np.array_equal(first.tables[0].scaling.weight, second.tables[0].scaling.weight)


def test_without_gensim_its_engine_says_how_to_get_it_and_the_rest_works(corpus, monkeypatch):
    for module in ("gensim", "gensim.matutils", "gensim.models"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(disk, "LIBRARIES", ("numpy", "no-such-library"))
    assert list(disk.versions()) == ["numpy"]
    with pytest.raises(stylo.StyloError, match=r"install_gensim\.py"):
        stylo.evaluate(corpus, features="topics:3", engine="gensim")
    assert stylo.evaluate(corpus, features="topics:3").accuracy > 0


@needs.gensim
def test_dense_lda_is_as_good_as_gensim(experiment):
    counts = choose_words(experiment.layering, "all").count(experiment.known.corpus, experiment.segments)
    ours, theirs = lda.fit_dense(counts, 5), lda.fit_gensim(counts, 5, passes=15)
    assert ours.perplexity(counts) < 1.01 * theirs.perplexity(counts)
    assert np.allclose(lda.infer(counts, ours.words), ours.shares, atol=0.02)
    x = np.geomspace(0.1, 1e4, 50)
    assert np.allclose(lda._exp_digamma(x), np.exp(digamma(x)), rtol=1e-3)


@given(st.integers(1, 8), st.sampled_from([2, 25, 100]), st.sampled_from([0.01, 1, 300]), st.integers(0, 99))
def test_topics_are_finite_with_few_segments_and_absent_words(rows, topics, rate, seed):
    table = np.random.default_rng(seed).poisson(rate * np.arange(30) ** 2 / 900, (rows, 30))
    counts, others = (Counts.of(one, one.sum(1)) for one in (table, table + 1))
    model = lda.fit_dense(counts, topics)
    assert np.allclose(model.shares.sum(1), 1) and np.allclose(lda.infer(others, model.words).sum(1), 1)


def test_topics_take_the_words_asked_for(experiment):
    stop, content = (set(choose_words(experiment.layering, kind).names()) for kind in ("stopwords", "content"))
    assert {"the", "upon"} <= stop and "river" in content and not stop & content and not {",", "Ⓝ"} & (stop | content)
    french = stylo.load("french-25")
    assert {"l'", "de"} <= set(choose_words(Experiment.of(french, stylo.Settings()).layering, "stopwords").names())


def test_topics_past_one_vector_are_shared_as_the_dense_formula_says():
    random = np.random.default_rng(0)
    table = random.poisson(0.5, (9, 30))
    topic_terms, word_terms = random.random((9, 70), np.float32), random.random((70, 30), np.float32)
    by_segment, by_word = lda._expected_counts(Counts.of(table, table.sum(1)), topic_terms, word_terms)
    ratios = table / (topic_terms @ word_terms)
    assert np.allclose(by_segment, topic_terms * (ratios @ word_terms.T), rtol=1e-4)
    assert np.allclose(by_word, word_terms * (topic_terms.T @ ratios), rtol=1e-4)


@pytest.mark.parametrize("words", [100, 2000])
def test_the_iterative_solver_copes_with_many_classes_and_few_features(words):
    design = Experiment.of(stylo.load("eltec-english", pack=True), stylo.Settings(f"mfw:{words}", sample=10_000)).design
    work = design.segments.work
    trains = [np.arange(len(design)) % 3 != fold for fold in range(2)]
    problems = [Problem(work, train, work.max() + 1, ridge.penalty_for(design)) for train in trains]
    solution = next(ridge.solve_iteratively(design.gram_times, problems))
    exact = ridge.solve_gram(design.gram(), problems[0]).scores[~trains[0]]
    assert np.linalg.norm(solution.scores[~trains[0]] - exact) < 0.12 * np.linalg.norm(exact)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("size", [1, 64, 131])
def test_lapack_solves_and_inverts_as_numpy_does(size, kind):
    table = np.random.default_rng(0).normal(size=(size, 9)).astype(kind)
    gram = table @ table.T
    rows = np.arange(size)
    expected = np.linalg.inv(gram + 1 + 2 * np.eye(size))
    assert np.allclose(cholesky.inverse(cholesky.system_of(gram, rows, 1.0, 2.0)), expected, atol=1e-4)
    assert np.allclose(cholesky.solve(cholesky.system_of(gram, rows, 1.0, 2.0), table), expected @ table, atol=1e-4)
    with pytest.raises(np.linalg.LinAlgError):
        cholesky.inverse(cholesky.system_of(-gram, rows, 0.0, 0.0))


@pytest.mark.parametrize("model", ["svm", "logistic"])
def test_a_linear_model_takes_short_segments_whose_rounded_gram_matrix_has_no_factor(model):
    experiment = Experiment.of(stylo.load("federalist", pack=True), stylo.Settings("char:3", 100, model))
    design = experiment.design
    table = design.dense()
    assert np.abs(design.precise_gram() - table @ table.T).max() < 5e-6
    assert design.precise_gram() is design.precise_gram()
    assert np.abs(design.gram() - table @ table.T).max() < 1e-4
    assert experiment.score().accuracy > 0.6
