"""The verdict's numerical parts, each beside a slow twin."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import pairwise_distances_argmin

from stylo_core.attribution.calibration import calibrate
from stylo_core.attribution.changes import WindowSums, find_changes
from stylo_core.attribution.error_rates import error_rates
from stylo_core.attribution.likeness import Normaliser
from stylo_core.attribution.trials import STRANGER, Trials
from stylo_core.constants import CONSTANTS
from stylo_core.features.windows import run_means
from stylo_core.models.confusions import Confusions
from stylo_core.models.leave_out import LeaveOutRidge


@given(some.sets(some.integers(0, 29), max_size=8))
def test_leaving_rows_out_equals_scikit_learns_refit(out):
    rows = np.random.default_rng(0).normal(0, 0.15, (31, 50)).astype(np.float32)
    rows, new = rows[:-1], rows[-1:]
    writers = np.repeat([0, 1, 2], [12, 9, 9])
    labels = np.where(writers < 2, writers, -1)
    out = np.array(sorted(out), int)
    ridge = LeaveOutRidge(rows @ rows.T, labels, writers, 2, 0.1)
    refit = ridge.without(out)

    def predict(kept, asked):
        return Ridge(0.1).fit(rows[kept], labels[kept, None] == [0, 1]).predict(asked)

    kept = np.setdiff1d(np.arange(30), out)
    alone = np.vstack([predict(kept[kept != row], rows[[row]]) for row in kept])
    average = np.mean([alone[writers[kept] == writer].mean(0) for writer in range(3)], 0)
    expected = predict(kept, np.vstack([rows[out], new])) - average
    assert np.vstack([refit.scores, new @ rows.T @ ridge.dual(refit) + refit.intercept]) == pytest.approx(
        expected, abs=2e-3
    )


def test_the_likeness_kernel_is_within_class_covariance_normalisation():
    random = np.random.default_rng(0)
    background, texts = random.normal(1, 1, (20, 8)), random.normal(1, 1, (3, 8))
    writers = np.arange(20) // 5
    deviations = background - np.repeat(background.reshape(4, 5, 8).mean(1), 5, 0)
    centred = texts - background.mean(0)
    expected = 0.3 * centred @ np.linalg.solve(deviations.T @ deviations + 0.3 * np.eye(8), centred.T)
    normaliser = Normaliser.fit(background @ background.T, writers, np.arange(20), 0.3)
    products = texts @ background.T
    assert normaliser.kernel(texts @ texts.T, products, products) == pytest.approx(expected, abs=1e-4)


def trials(candidates, rows, seed, lead=2.0):
    """Half are strangers'. A true author scores `lead` more, so the true slope is `lead`, and the offset -lead² / 2."""
    random = np.random.default_rng(seed)
    labels = np.where(np.arange(rows) % 2, STRANGER, np.arange(rows) // 2 % candidates)
    scores = random.normal(size=(rows, candidates)) + lead * (labels[:, None] == np.arange(candidates))
    return Trials.of(scores, labels, np.arange(rows) // 2 % 50, np.arange(rows))


def test_the_calibration_finds_the_true_likelihood_ratio():
    fitted = calibrate(trials(5, 20_000, 0), CONSTANTS)
    assert (fitted.slope, fitted.offset) == pytest.approx((2, -2), abs=0.08)
    one = trials(1, 4000, 0)
    model = LogisticRegression(alpha=1e-6).fit(one.scores, one.labels == 0)
    fitted = calibrate(one, CONSTANTS)
    assert (fitted.slope, fitted.offset) == pytest.approx((model.coef_[0, 0], model.intercept_[0]), abs=0.01)


def test_trials_that_knew_one_work_of_two_are_calibrated_for_a_model_that_knows_both():
    """A work's lead is 3, plus its mean affinity with the known works, which varies less with two than with one."""

    def drawn(known_works, seed):
        random = np.random.default_rng(seed)
        work = np.repeat(np.arange(2000), 30)
        labels = work % 8
        affinity = random.normal(0, 1.5, (2000, known_works)).mean(axis=1)
        scores = random.normal(size=(len(work), 8)) + (3 + affinity[work, None]) * np.eye(8)[labels]
        return Trials.of(scores, labels, labels, work, known_share=known_works / 2)

    true_slope = calibrate(drawn(2, 0), CONSTANTS).slope
    handicapped = drawn(1, 1)
    assert calibrate(handicapped, CONSTANTS).slope == pytest.approx(true_slope, rel=0.07)
    as_they_were = replace(handicapped, known_share=np.ones(len(handicapped)))
    assert calibrate(as_they_were, CONSTANTS).slope < 0.87 * true_slope


def confused(trust):
    """Candidate 0's unseen works score as well for candidate 1 as for 0. Candidate 1's score for 1 alone."""
    profiles = np.array([[0.6, 0.6, 0], [0, 1, 0], [0, 0, 1]])
    return Confusions(np.arange(3), np.full(3, 100), 100 * profiles, trust, 1)


def test_a_window_goes_to_the_candidate_whose_unseen_works_score_as_it_does():
    scores = np.array([[0.55, 0.65, 0], [0.1, 0.9, 0], [0.2, -np.inf, 0.3]])
    assert confused(0).apply(scores) == pytest.approx(scores, abs=1e-6)
    ranked = confused(1).apply(scores)
    assert ranked.argmax(axis=1)[:2].tolist() == [0, 1] and ranked[2, 1] == -np.inf
    assert ranked.max(axis=1) == pytest.approx(scores.max(axis=1))
    assert confused(1).without([0]).apply(scores)[0].argmax() == 1


@pytest.mark.parametrize("lead", [-1, 0.01, 1])
def test_a_window_goes_to_the_nearest_profile_and_works_that_scatter_move_no_profile_far(lead):
    random = np.random.default_rng(0)
    labels = np.arange(8) % 4
    scatter = random.normal(0, 0.3, (8, 4)) * (1 - np.eye(4)[labels])
    held_out = lead * np.eye(4)[labels] + scatter - scatter.sum() / 24 * (1 - np.eye(4)[labels])
    confusions = Confusions(labels, np.full(8, 100), 100 * held_out, 1, 1)
    new = random.normal(size=(300, 4))
    ranked = confusions.apply(new).argmax(axis=1)
    assert np.array_equal(ranked, pairwise_distances_argmin(new, confusions.profiles))
    assert np.mean(ranked == new.argmax(axis=1)) > (0.95 if lead < 1 else 0.7)


def test_a_likelihood_ratio_is_no_larger_than_the_trials_support():
    fitted = calibrate(trials(1, 40, 0, lead=20), CONSTANTS)
    low, high = fitted.likelihood_ratio(np.array([[-1000.0], [1000.0]]))
    assert (low, high) == pytest.approx((1 / 21, 21))


def test_the_stated_error_rates_are_those_met_on_new_trials():
    old, new = trials(3, 6000, 0, lead=3), trials(3, 20_000, 1, lead=3)
    fitted = calibrate(old, CONSTANTS)
    stated = error_rates(old, fitted, 1000, 8)
    named, own = fitted.gives_name(new.scores), ~new.is_stranger
    met = [(named & (new.scores.argmax(1) != new.labels))[own].mean(), fitted.excludes(new.scores)[own].mean()]
    assert [stated.misnamed, stated.excluded] == pytest.approx(met, abs=0.01)
    assert 0 < stated.strangers_named - named[~own].mean() < 0.02


@given(some.lists(some.integers(1, 9), min_size=1, max_size=5), some.integers(1, 6))
def test_runs_stay_within_one_work(sizes, length):
    work = np.repeat(np.arange(len(sizes)), sizes)
    values = np.arange(len(work), dtype=float)
    means, firsts = run_means(values, work, length)
    assert set(work[firsts]) == set(work)
    assert means.tolist() == [values[at : at + min(length, sizes[work[at]])].mean() for at in firsts]
    assert all(work[at + min(length, sizes[work[at]]) - 1] == work[at] for at in firsts)


@pytest.mark.parametrize("sizes", [(30,), (12, 18), (10, 6, 14)])
def test_changes_are_found_where_the_mean_moves(sizes):
    random = np.random.default_rng(0)
    rows = random.normal(0, 0.1, (30, 200)) + np.repeat(np.eye(200)[[0, 1, 0][: len(sizes)]], sizes, 0)
    sums = WindowSums(rows @ rows.T)
    assert (
        find_changes(sums, lambda *edges: np.subtract(*sums.within_and_across(*edges)) > 0.5, 3)
        == np.cumsum(sizes)[:-1].tolist()
    )
