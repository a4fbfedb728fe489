"""Distances, stylo's files, trees, keywords and the concordance."""

import io

import invented
import numpy as np
import pandas as pd
import pytest
from needs import SHARED, shared
from sklearn.decomposition import PCA

import stylo_core as stylo
from stylo_core.explore import concordance, overview, trees
from stylo_core.explore.maps import map_of, principal_components
from stylo_core.explore.nearest import edge_list, nearest_texts
from stylo_core.explore.tables import tabulate
from stylo_core.io.frequencies import Frequencies
from stylo_core.io.frequency_tables import read_table
from stylo_core.io.pack import read_pack
from stylo_core.io.table_source import corpus_of_table
from stylo_core.models.distances import MEASURES, z_scores
from stylo_core.text.sentences import sentence_ends
from stylo_core.text.tokens import tokenize


def matrix(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


@shared
@pytest.mark.parametrize("measure", MEASURES)
def test_distances_equal_stylo(lab, measure):
    reference = SHARED / "reference" / "stylo"
    ours = matrix(lab("distances", reference / "table_with_frequencies.txt", "--measure", measure, "--mfw", 100))
    pd.testing.assert_frame_equal(ours, pd.read_csv(reference / f"{measure}.csv", index_col=0), atol=1e-6, rtol=0)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_feature_without_variance_yields_no_nan(measure):
    found = stylo.distances(np.array([[0.1, 0, 2], [0.1, 0, 3], [0.1, 0, 4]]), measure)
    assert np.isfinite(found).all() and found[0, 2] > found[0, 1] > 0 and not found.diagonal().any()
    assert np.isfinite(stylo.distances(np.zeros((2, 2)), measure)).all()


def test_stylos_files_are_written_and_read(lab, folder, tmp_path):
    table, words = tmp_path / "table.txt", tmp_path / "words.txt"
    direct = lab("distances", folder, "--mfw", 30, "--write-table", table, "--write-wordlist", words)
    pd.testing.assert_frame_equal(matrix(lab("distances", table, "--mfw", 30, "--wordlist", words)), matrix(direct))
    header, first = table.read_text().splitlines()[:2]
    assert len(header.split()) + 1 == len(first.split()) == 13
    assert all(
        row["author"] == row["nearest author"] for row in lab("distances", folder, "--mfw", 40, "--nearest", "--json")
    )


@pytest.mark.parametrize(
    "text",
    [
        '"A x" "B"\n"l\'" 1.5 2\n"é" 3 4\n',
        "A x\tB\nl'\t1.5\t2\né\t3\t4",
        "\ufeff,A x,B\r\nl',1.5,2\r\n\r\né,3,4\r\n,,\r\n",
        ",,A x,B,\n,l',1.5,2,\n,é,3,4,\n,Total,4.5,6,\n",
        "My table;;\nword;A x;B\nl';1,5;2\né;3,0;4\n",
    ],
)
def test_a_table_as_people_save_it(text):
    table = read_table(text.encode(), "table")
    assert (table.texts, table.features, table.values.tolist()) == (["A x", "B"], ["l'", "é"], [[1.5, 3], [2, 4]])


def test_culling_and_word_lists():
    table = Frequencies(["a", "b"], ["x", "y", "z"], np.array([[3, 0, 1], [3, 2, 1]]))
    assert table.select(2, culling=100).features == ["x", "z"] and table.select(
        9, words=["Z", "new", "y"]
    ).features == ["z", "y"]


def test_the_map_equals_scikit_learn_and_trees_find_the_authors(corpus):
    table = stylo.frequencies_of(corpus).select(40)
    points, loadings, shares = principal_components(table)
    peer = PCA(2).fit(z := z_scores(table.values))
    assert np.allclose(abs(points), abs(peer.transform(z))) and np.allclose(shares, peer.explained_variance_ratio_)
    assert loadings[3, 0] == pytest.approx(np.corrcoef(z[:, 3], points[:, 0])[0, 1])

    def clusters(branch):
        return [set(branch.leaves()), *(found for child in branch.children for found in clusters(child))]

    for tree in (trees.ward_tree, trees.consensus_tree):
        found = clusters(tree(table, "cosine"))
        assert len(found[0]) == 12 and all({at, at + 1, at + 2} in found for at in (0, 3, 6, 9))


def test_keywords_follow_their_formulas():
    corpus = invented.corpus(2, 2, 6000)
    marked = stylo.Work("marked", "forsooth " * 8 + "the " * 5992, "Abbot")
    row = stylo.keywords(corpus.having([*corpus.works, marked]), "Abbot").set_index("word").loc["forsooth"]
    assert row.zeta == pytest.approx(1 / 6)
    assert row["log-likelihood"] == pytest.approx(2 * 8 * np.log(8 / 4.8))


def test_a_words_rate_and_contexts_from_texts_and_packs(corpus):
    count = sum(work.text.lower().replace(",", "").replace(".", "").split().count("upon") for work in corpus.works)
    pack = read_pack(stylo.export(corpus, features="word:1"), "pack")
    assert concordance.rates(corpus, "Upon")["count"].sum() == concordance.rates(pack, "upon")["count"].sum() == count
    assert concordance.along(corpus, "upon", 0).equals(concordance.along(pack, "upon", 0))
    assert set(stylo.contexts(corpus, "of the").word.str.lower()) == {"of the"} and stylo.contexts(corpus, "yak").empty


def test_plain_measures():
    text = "Mr. Hale came home. Did he like it? He did!"
    tokens = tokenize(text)
    assert (overview.sentence_length(text, tokens, "en"), overview.word_length(tokens)) == (10 / 3, 3.0)
    short, long = (overview.richness(tokenize(invented.prose(0, 0, words))) for words in (2000, 40_000))
    assert short == pytest.approx(long, rel=0.05)


@pytest.mark.parametrize(
    ("language", "text", "sentences"),
    [
        ("en", "Mrs. Lowe poured tea.", 1),
        ("en", "MRS. LOWE POURED TEA. PROF. HALE DRANK IT.", 2),
        ("en", "So did I. J. R. Hale paid 3.50 for it, e.g. On Monday. Really?! Yes", 4),
        ("en", '"Stop!" she cried. "Why?" He sat on. Mr. Hale left...', 4),
        ("en", "it rained. we stayed in.", 2),
        ("fr", "MM. Roux et Blanc sont là. Il y en a. Mme. Roux sort.", 3),
        ("de", "Er kam bzw. Sie kam. Das ist z.B. Nr. 4.", 2),
        ("zh", "我们走。他们来！好", 3),
        ("no such language", "Ave. Vale.", 2),
        ("en", "...", 0),
        ("en", "", 0),
    ],
)
def test_sentences(language, text, sentences):
    assert len(sentence_ends(text, tokenize(text), language)) == sentences


@pytest.mark.parametrize("choice", [{"mfw": 40}, {"mfw": 80, "culling": 50}, {"mfw": 5, "words": ["Of", "yak", "a"]}])
@pytest.mark.parametrize("as_pack", [False, True])
def test_the_table_of_whole_works_is_stylos(corpus, choice, as_pack):
    source = read_pack(stylo.export(corpus, features="word:1"), "pack") if as_pack else corpus
    ours = tabulate(source, **choice).frequencies
    theirs = stylo.frequencies_of(source).select(**choice)
    assert (ours.texts, ours.features) == (theirs.texts, theirs.features)
    assert np.allclose(ours.values, theirs.values)


def test_character_ngrams_are_in_per_cent_of_all():
    texts = stylo.Corpus("two", (stylo.Work("a.txt", "aaab"), stylo.Work("a.docx", "abab")))
    table = tabulate(texts, features="char:2", words=["aa", "ab"]).frequencies
    assert (table.texts, table.values.tolist()) == (["a.txt", "a.docx"], [[50, 25], [0, 50]])


@pytest.mark.parametrize("features", ["words", "char:3", "word:1-2"])
def test_the_slices_of_one_unlabelled_text_part_where_its_hand_changes(features):
    book = stylo.Corpus("book", (stylo.Work("book.txt", f"{invented.prose(0, 0)} {invented.prose(1, 0)}"),))
    table = tabulate(book, features=features, slices=1000, mfw=60)
    assert table.frequencies.texts[1] == "book 1001-2000" and table.labels() == [None] * 8
    halves = trees.tree_of(table.frequencies).root.children
    assert sorted(sorted(half.leaves()) for half in halves) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert abs(np.sign(map_of(table.frequencies).points.x) @ np.repeat([1, -1], 4)) == 8
    assert (nearest_texts(table.frequencies).places[:, 0] // 4).tolist() == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    ("choice", "cause"),
    [({"slices": 5}, "too short"), ({"slices": 1010}, "multiple of 50"), ({"features": "topics:5"}, "topics")],
)
def test_a_table_that_cannot_be_made(choice, cause):
    with pytest.raises(stylo.StyloError, match=cause):
        tabulate(stylo.load("federalist", pack=True), **choice)


@pytest.mark.parametrize("measure", MEASURES)
def test_nearest_neighbours_equal_those_of_the_square_matrix(measure):
    values = np.random.default_rng(0).gamma(1, size=(400, 7))
    table = Frequencies(list(map(str, range(400))), list("abcdefg"), values)
    among = np.arange(400) % 5 > 0
    square = np.where(among & ~np.eye(400, dtype=bool), stylo.distances(values, measure), np.inf)
    found = nearest_texts(table, measure, count=3, among=among)
    assert np.array_equal(found.places, np.argsort(square)[:, :3])
    assert np.allclose(found.distances, np.sort(square)[:, :3])


def test_nearest_neighbours_past_the_limit_of_the_square_matrix():
    values = np.repeat(np.random.default_rng(0).gamma(1, size=(3000, 10)), 2, axis=0)
    found = nearest_texts(Frequencies(list(map(str, range(6000))), list("abcdefghij"), values), "burrows")
    assert np.array_equal(found.places[:, 0], np.arange(6000) ^ 1)


def test_an_edge_weighs_the_ranks_that_its_texts_give_each_other():
    table = Frequencies(["a", "b", "c", "d"], ["the"], np.array([[0.0], [1], [3], [7]]))
    edges = edge_list(table, "burrows", count=2)
    assert dict(zip(edges.Source + edges.Target, edges.Weight, strict=True)) == {
        "ab": 4,
        "ac": 2,
        "bc": 3,
        "bd": 1,
        "cd": 2,
    }


def test_newick_keeps_names_as_text_and_takes_any_depth():
    pair = trees.Branch(1, (trees.Branch(0, leaf=0), trees.Branch(0, leaf=1)), support=0.7)
    assert trees.Tree(pair, ["O'Neill (a, b):1;", "x_y\nz"]).newick() == "('O''Neill (a, b):1;':1,'x_y z':1)0.7;\n"
    chain = trees.Branch(0, leaf=0)
    for leaf in range(1, 2000):
        chain = trees.Branch(leaf, (chain, trees.Branch(0, leaf=leaf)))
    assert trees.Tree(chain, ["t"] * 2000).newick().count("'t'") == len(chain.leaves()) == 2000


def test_a_map_of_texts_that_do_not_differ():
    assert map_of(Frequencies(["a", "b"], ["the"], np.ones((2, 1)))).shares == (0, 0)
    assert map_of(Frequencies(["a", "b"], ["the"], np.array([[1.0], [2]]))).shares == pytest.approx((1, 0))


def test_pronouns_and_listed_words_are_dropped(corpus):
    plain = tabulate(corpus, mfw=60).frequencies.features
    fewer = tabulate(corpus, mfw=30, drop_words=["The"], drop_pronouns=True).frequencies.features
    assert fewer == [word for word in plain if word not in ("the", "he", "she", "it", "his", "her", "they")][:30]


def test_a_frequency_table_as_a_corpus(corpus):
    table = corpus_of_table(stylo.frequencies_of(corpus), "table")
    assert np.allclose(tabulate(table).frequencies.values[:, :9], tabulate(corpus).frequencies.values[:, :9], atol=0.01)
    assert stylo.audit(table) == []
    with pytest.raises(stylo.StyloError, match="full text"):
        tabulate(table, slices=1000)
