"""Blocks, designs and spaces, against the dense formulas."""

from dataclasses import dataclass

import invented
import numpy as np
import pytest

import stylo_core as stylo
from stylo_core.corpus.words import word_counts
from stylo_core.evaluation.experiment import Experiment
from stylo_core.features.counting import Counts, tally
from stylo_core.features.dense import Vectors
from stylo_core.features.design import Design, Space
from stylo_core.features.scaling import DenseBlock, Scaling
from stylo_core.features.segments import cut
from stylo_core.models.classifiers import CLASSIFIERS
from stylo_core.models.problem import Problem


@dataclass(frozen=True)
class Encoder:
    """Signed vectors far from the origin, whose first columns tell the invented authors apart."""

    label = "encoder"

    def __len__(self):
        return 12

    def prepare(self, corpus, segments):
        pass

    def count(self, corpus, segments):
        noise = np.random.default_rng(0).normal(size=(len(segments), 12))
        return Vectors(noise + 6 * np.eye(12)[segments.work // 3] - 50)


@pytest.fixture(scope="module")
def experiment(corpus):
    return Experiment.of(corpus, stylo.Settings("char:3,word:1,topics:6", 250))


@pytest.fixture(scope="module")
def mixed(experiment):
    return Design.fit([*experiment.design.extractors, Encoder()], experiment.known.corpus, experiment.segments)


def test_signed_vectors_become_z_scores_at_unit_length(mixed):
    values = mixed.tables[3].table.values
    z_scores = (values - values.mean(0)) / values.std(0)
    assert np.allclose(mixed.tables[3].dense(), z_scores / np.linalg.norm(z_scores, axis=1)[:, None], atol=1e-4)


def test_topics_are_a_dense_block_of_root_shares(mixed):
    block = mixed.tables[2]
    roots = np.sqrt(block.table.values)
    expected = (roots - roots.mean(0)) / np.sqrt(roots.std(0))
    assert isinstance(block, DenseBlock)
    assert np.allclose(block.dense(), expected / np.sqrt((expected**2).sum(1).mean()), atol=1e-4)
    assert np.allclose(block.frequencies(relative=False).sum(1), 250)


def test_products_of_sparse_and_dense_blocks_equal_the_dense_ones(mixed):
    table = mixed.dense()
    matrix = np.random.default_rng(0).normal(size=(len(mixed), 40)).astype(np.float32)
    assert np.allclose(mixed.gram(), table @ table.T, atol=1e-4)
    sources, targets = np.arange(0, len(table), 2), np.arange(len(table) // 2)[::-1].copy()
    expected = table[targets] @ (table[sources].T @ matrix[sources])
    assert np.allclose(mixed.gram_times(matrix[sources], sources, targets), expected, atol=1e-3)


def test_overwriting_a_writable_gram_matrix_spoils_no_other(mixed):
    expected = mixed.gram().copy()
    mixed.writable_gram()[:] = 0
    assert np.array_equal(mixed.gram(), expected) and np.array_equal(mixed.writable_gram(), expected)


@pytest.mark.parametrize("rows", [0, 1, 32, 45])
def test_the_cross_gram_is_a_part_of_the_gram_matrix(mixed, rows):
    few = mixed.rows(np.arange(rows) * 2)
    expected = mixed.gram()[:, : 2 * rows : 2]
    assert np.allclose(mixed.cross_gram(few), expected, atol=1e-5)
    assert np.allclose(few.cross_gram(mixed), expected.T, atol=1e-5)


def test_blocks_take_the_shares_asked_for_and_new_rows_follow(mixed, experiment):
    weighted = mixed.weighted([1, 1, 0, 6])
    first, second, _, last = (block.dense() @ block.dense().T for block in mixed.tables)
    assert np.allclose(weighted.gram(), (first + second + 6 * last) / 8, atol=1e-4)
    placed = Space.of(weighted).place(experiment.known.corpus, experiment.segments)
    assert np.allclose(placed.dense(), weighted.dense())


def test_one_design_holds_the_rows_of_a_pack_and_of_texts():
    pack = Experiment.of(stylo.load("federalist", pack=True), stylo.Settings("char:3,word:1")).design
    texts = invented.corpus(2, 1, 3000)
    placed = Space.of(pack).place(texts, cut(word_counts(texts), 1000))
    both = Design.stack([pack, placed])
    assert np.array_equal(both.dense(), np.vstack([pack.dense(), placed.dense()]))
    assert np.allclose(both.gram()[: len(pack), len(pack) :], pack.cross_gram(placed), atol=1e-4)
    assert (both.segments.work[len(pack) :] - pack.segments.work[-1]).tolist() == [1, 1, 1, 2, 2, 2]


def test_designs_of_two_spaces_are_not_mixed(mixed):
    with pytest.raises(ValueError, match="one Space"):
        Design.stack([mixed, mixed.weighted([1, 1, 1, 2])])


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_signed_features_are_fitted_or_clearly_refused(experiment, model, monkeypatch):
    monkeypatch.setattr("stylo_core.models.steadiness.FEWEST_WORDS", 0)
    design = Design.fit([Encoder()], experiment.known.corpus, experiment.segments)
    problem = Problem(experiment.labels, experiment.segments.work % 3 > 0, 4)
    if model in ("sgd", "bayes", "burrows", "cosine"):
        with pytest.raises(stylo.StyloError, match="“encoder” are not counts"):
            next(CLASSIFIERS[model].fit(design, [problem], 0))
    else:
        fitted = next(CLASSIFIERS[model].fit(design, [problem], 0))
        assert np.mean(fitted.scores.argmax(1) == experiment.labels) > 0.9


def test_counts_past_sixteen_bits_are_kept_whole():
    stream = np.repeat([0, 1, 2, 0], [70_000, 200_000, 5, 9])
    small = tally(stream, np.array([269_990]), np.array([270_014]), 3)
    large = tally(stream, np.array([0, 100]), np.array([270_014, 80_000]), 3)
    counts = Counts.stack([small, large])
    expected = np.array([[9, 10, 5], [70_009, 200_000, 5], [69_900, 10_000, 0]])
    assert np.array_equal(counts.dense(), expected)
    assert np.array_equal(Counts.of(expected, counts.totals).dense(), expected)
    block = Scaling.fit(counts).apply(counts)
    assert np.allclose(block.scaling.mean, np.sqrt(expected / counts.totals[:, None]).mean(0))
    assert np.allclose(block.times(np.eye(3, dtype=np.float32)), block.dense(), atol=1e-5)
