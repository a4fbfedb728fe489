import shlex
from dataclasses import replace

import invented
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

import stylo_core as stylo
from stylo_core import settings
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.folds import deal, splits
from stylo_core.evaluation.intervals import share_interval
from stylo_core.features import design
from stylo_core.io.table_source import corpus_of_table
from stylo_core.runtime.identity import Owner
from stylo_core.studies import comparison, length


def test_metrics_equal_scikit_learn(corpus):
    score = stylo.evaluate(corpus, features="char:1", segment=100)
    expected = precision_recall_fscore_support(score.truth, score.predicted, average="macro")[:3]
    assert (score.macro_precision, score.macro_recall, score.macro_f1) == pytest.approx(expected)
    assert np.array_equal(score.confusion(), confusion_matrix(score.truth, score.predicted))
    assert score.interval()[0] < score.accuracy < score.interval()[1] < 1 and score.baseline == 0.25


def test_intervals_resample_works_not_segments():
    right, weights = np.repeat([1, 1, 1, 1, 1, 0], 200), np.ones(1200)
    assert (
        share_interval(right, weights, np.arange(1200) // 200)[0]
        < 0.6
        < 0.8
        < share_interval(right, weights, np.arange(1200))[0]
    )
    assert share_interval(np.ones(6), np.ones(6), np.arange(6))[0] < 0.7


@given(
    some.lists(some.tuples(some.integers(0, 3), some.integers(0, 9)), min_size=1),
    some.integers(2, 5),
    some.integers(0, 9),
)
def test_no_group_is_on_both_sides_and_every_tested_label_is_learnt(items, folds, seed):
    labels, groups = np.array(items).T
    for train, test in splits(deal(labels, groups, folds, seed), labels, np.ones(len(labels), bool)):
        assert not set(groups[train]) & set(groups[test]) and set(labels[test]) <= set(labels[train])


def test_only_the_random_split_is_fooled_by_meaningless_authors():
    works = [stylo.Work(str(at), invented.prose(0, at, 3000), "ABCD"[at % 4]) for at in range(12)]
    unseen, random = (
        stylo.evaluate(stylo.Corpus("one hand", tuple(works)), segment=500, split=s) for s in ("work", "random")
    )
    assert unseen.accuracy < 0.5 and random.accuracy > 0.9


def test_texts_of_one_segment_have_no_optimism_to_show():
    works = [stylo.Work(str(at), invented.prose(0, at, 300 + at), "ABCD"[at % 4]) for at in range(24)]
    unseen, random = (stylo.evaluate(stylo.Corpus("notes", tuple(works)), split=split) for split in ("work", "random"))
    assert np.array_equal(unseen.predicted, random.predicted) and random.settings.split == "random"


def test_the_random_split_is_compared_on_the_same_authors(lab, tmp_path):
    # Ten names for one work's text: even a random split cannot tell them apart.
    alike = {f"Lone{letter}_Only.txt": invented.prose(9, 0, 2000, at) for at, letter in enumerate("abcdefghij")}
    folder = invented.write(tmp_path, invented.files(3, 2) | alike)
    settings = stylo.Settings(features="word:1", segment=500)
    experiment = Experiment.of(stylo.load(folder), settings)
    unseen, optimistic = experiment.score(), experiment.optimistic_score()
    of_everyone = stylo.evaluate(experiment.corpus, settings, split="random")
    assert len(of_everyone.tested) == 13 and of_everyone.accuracy < unseen.accuracy <= optimistic.accuracy
    assert (optimistic.tested, optimistic.segments) == (unseen.tested, unseen.segments)

    options = (folder, "--features", "word:1", "--segment", 500, "--json")
    [cell] = lab("compare", *options, "--model", "ridge")
    assert cell["drop"] == pytest.approx(optimistic.macro_f1 - unseen.macro_f1)
    curve = lab("sweep", *options, "--optimistic")
    assert [point["accuracy"] for point in curve] == [unseen.accuracy, optimistic.accuracy]


def test_a_copy_changes_nothing(corpus):
    copy = replace(corpus.works[0], file="A copy.docx", text=corpus.works[0].text[30:])
    doubled = stylo.evaluate(corpus.having([copy, *corpus.works]), segment=100)
    assert np.array_equal(doubled.predicted, stylo.evaluate(corpus, segment=100).predicted)


def test_works_that_share_text_and_volumes_share_a_fold(corpus):
    works = list(corpus.works)
    works[1] = replace(works[1], text=works[1].text + " " + works[0].text[:7000])
    works[3:5] = [replace(work, metadata={"volume_of": "Saga"}) for work in works[3:5]]
    for seed in range(4):
        experiment = Experiment.of(corpus.having(works), stylo.Settings(seed=seed))
        for train, _ in experiment.splits():
            trained = set(experiment.segments.work[train])
            assert (0 in trained) == (1 in trained) and (3 in trained) == (4 in trained)


def test_single_works_are_learnt_but_not_tested_and_questioned_texts_neither():
    more = [stylo.Work("lone", invented.prose(6, 0), "Lone"), stylo.Work("mystery", invented.prose(0, 7))]
    score = stylo.evaluate(invented.corpus(more=more))
    assert "4 of 5 authors tested" in score.coverage() and score.words == 13 * 4000


def test_a_large_corpus_is_counted_in_one_pass_to_the_same_table(corpus, monkeypatch):
    experiment = Experiment.of(corpus, stylo.Settings("char:3,word:2", 500))
    expected = experiment.design.dense()
    monkeypatch.setattr(design, "LARGE", 0)
    monkeypatch.setattr(design, "_WORDS_AT_ONCE", 9000)
    assert np.array_equal(
        design.Design.fit(experiment.design.extractors, experiment.known.corpus, experiment.segments).dense(), expected
    )
    monkeypatch.setattr("stylo_core.corpus.sampling.LARGE", 20_000)
    apart = invented.corpus(5).owned_by(Owner.new())
    assert stylo.attribute(apart, invented.prose(4, 9, 2000))[0].verdict == "Evans"


def test_no_silent_random_split():
    with pytest.raises(stylo.StyloError, match="No author has two separate works"):
        stylo.evaluate(invented.corpus(3, 1))
    assert stylo.evaluate(invented.corpus(3, 1), split="random").settings.split == "random"


def test_a_trait_is_tested_on_unseen_authors_and_needs_three_in_a_class(corpus):
    experiment = Experiment.of(invented.corpus(8, 2), stylo.Settings(target="Gender"))
    authors = experiment.segments.work // 2
    assert all(not set(authors[train]) & set(authors[test]) for train, test in experiment.splits())
    with pytest.raises(stylo.StyloError, match="3 authors each"):
        stylo.evaluate(corpus, target="gender")


def test_a_sweep_holds_the_text_constant_and_equals_evaluate(corpus):
    scores = stylo.sweep(corpus, [100, 500, 2000], features="char:2")
    assert len({score.words for score in scores}) == 1 and scores[0].accuracy < scores[2].accuracy
    assert np.array_equal(scores[1].predicted, Experiment.of(corpus, stylo.Settings("char:2", 500)).compute().predicted)
    assert [score.settings.segment for score in stylo.sweep(corpus, features="word:1")] == [100, 250, 500, 1000, 2500]


def test_words_needed_reads_a_log_axis():
    needed = [length.words_needed([100, 1000, 10_000], [0.5, 0.8, 1.0], target) for target in (0.4, 0.9, 1.01)]
    assert needed == [100, 3200, None]


def test_a_cell_that_cannot_run_stops_no_other(corpus):
    table = stylo.compare(corpus, ["word:1", "lemma:1"], ["ridge"], stylo.Settings(tagger="xx_none"))
    assert list(table.features) == ["word:1"] and "spacy download" in table.attrs["refusals"][0]


def test_no_cell_is_among_the_best_if_a_better_one_is_not(corpus):
    perfect = stylo.evaluate(corpus, features="word:1", segment=250)

    def wrong_where(features, is_wrong):
        predicted = (perfect.truth + is_wrong) % 4
        return replace(perfect, predicted=predicted, settings=perfect.settings.but(features=features))

    best = wrong_where("word:1", 0)
    steady = wrong_where("char:3", np.arange(perfect.segments) % 16 == 0)
    erratic = wrong_where("char:4", perfect.work < 2)
    assert steady.is_below(best) and not erratic.is_below(best) and erratic.macro_f1 < steady.macro_f1
    assert comparison.table([best, steady, erratic])["among the best"].all()


def test_the_comparison_marks_the_best_and_the_clearly_worse(corpus):
    table = stylo.compare(corpus, ["word:1", "mfw:2"], ["ridge"], stylo.Settings(segment=250))
    assert list(table.features) == ["word:1", "mfw:2"] and list(table["among the best"]) == [True, False]
    assert table["drop"].tolist() == pytest.approx((table["random split"] - table["macro F1"]).tolist())


def test_a_score_says_when_one_author_has_two_names(corpus):
    works = [replace(work, author=work.author.lower()) if at == 0 else work for at, work in enumerate(corpus.works)]
    score = stylo.evaluate(corpus.having(works), features="word:1")
    [finding] = score.findings
    assert works[0].author in finding.message and finding.message in str(score)
    assert score.as_dict()["findings"][0]["message"] == finding.message
    assert stylo.compare(corpus.having(works), ["word:1"], ["ridge"]).attrs["findings"] == [finding.message]
    assert not stylo.evaluate(corpus, features="word:1").findings


@pytest.mark.parametrize(
    ("run", "option"),
    [
        (lambda corpus: stylo.evaluate(corpus, topic_words="content"), "topic_words"),
        (lambda corpus: stylo.evaluate(corpus, tagger="en_core_web_sm"), "tagger"),
        (lambda corpus: stylo.evaluate(corpus, segments=500), "segments"),
        (lambda corpus: stylo.sweep(corpus, engine="gensim"), "engine"),
        (lambda corpus: stylo.sweep(corpus, segment=500), "segment"),
        (lambda corpus: stylo.compare(corpus, ["word:1"], settings=stylo.Settings(engine="gensim")), "engine"),
    ],
)
def test_no_option_is_ignored_in_silence(corpus, run, option):
    with pytest.raises(stylo.StyloError, match=f"option “{option}”"):
        run(corpus)


def test_a_comparison_takes_its_features_and_model_from_the_settings(corpus):
    table = stylo.compare(corpus, settings=stylo.Settings("mfw:20", model="cosine"))
    assert table[["features", "model"]].values.tolist() == [["mfw:20", "cosine"]]


def test_every_option_belongs_to_one_job():
    jobs = [fields for name, fields in vars(settings).items() if name.endswith("_FIELDS")]
    assert sorted(name for fields in jobs for name in fields) == sorted(stylo.Settings.__annotations__)


def test_word_options_are_tidied_and_cited():
    chosen = stylo.Settings(keep_words="upon, whilst by\nupon", drop_words=["of"], drop_pronouns=True)
    assert chosen == stylo.Settings(keep_words=["by", "whilst", "upon"], drop_words="of", drop_pronouns=True)
    assert " ".join(chosen.flags()) == "--segment 1000 --keep-words by,upon,whilst --drop-words of --drop-pronouns"
    with pytest.raises(stylo.StyloError, match="percentage"):
        stylo.Settings(culling=0.5)


def test_a_command_is_quoted_for_its_shell():
    parts = ["evaluate", "C:\\My novels\\", "--features", "char:3-5,word:1", 'say "no"', "D:\\plain"]
    assert shlex.split(settings.command(*parts, windows=False))[1:] == parts
    assert settings.command(*parts, windows=True) == (
        'stylo-lab evaluate "C:\\My novels\\\\" --features "char:3-5,word:1" "say ""no""" D:\\plain'
    )


def test_a_frequency_table_is_scored_by_whole_texts_and_says_so(corpus):
    frequencies = stylo.frequencies_of(corpus)
    table = corpus_of_table(
        replace(frequencies, texts=[f"{w.author}_{n}" for n, w in enumerate(corpus.works)]), "table"
    )
    score = stylo.evaluate(table)
    assert score.coverage().startswith("12 whole texts;") and table.source.limits in str(score)
    assert score.accuracy > 0.75 and score.as_dict()["words"] is None
    for refused in (lambda: stylo.sweep(table), lambda: stylo.evaluate(table, segment=2000)):
        with pytest.raises(stylo.StyloError, match="one row a text"):
            refused()


@pytest.mark.parametrize("model", ["ridge", "cosine"])
def test_word_options_act_in_a_score(corpus, model):
    def features(**options):
        experiment = Experiment.of(corpus, stylo.Settings("mfw:500", model=model, **options))
        assert experiment.score().segments == 48
        return set(experiment.design.extractors[0].names())

    everything = features()
    assert features(keep_words="The upon of") == {"the", "upon", "of"}
    assert features(drop_words="upon") == everything - {"upon"}
    assert {"he", "she"} & everything and not {"he", "she"} & features(drop_pronouns=True)
    more = [replace(corpus.works[0], text=corpus.works[0].text + " zither" * 50), *corpus.works[1:]]
    corpus = corpus.having(more)
    assert "zither" in features() - features(culling=20)


def test_with_a_word_list_a_pack_falls_back_on_its_words():
    score = stylo.evaluate(stylo.load("federalist", pack=True), drop_pronouns=True)
    assert score.settings.features == "word:1-2"
