"""The verdict: its outcomes, its words, its evidence and its report."""

import html
import re
import textwrap
from dataclasses import replace

import invented
import numpy as np
import pytest
from drawing import by_author, cut, drawn, novels
from invented import others, prose
from needs import ROOT, SHARED, shared
from sklearn.base import clone

import stylo_core as stylo
from stylo_core.attribution.example import example
from stylo_core.attribution.rolling import rolling
from stylo_core.export.exhibits import verdicts as exhibits

FRENCH = "Le vieux jardinier ne voulait pas quitter sa maison, parce que les roses allaient fleurir bientôt. " * 12
EDITIONS = {
    "capitals": str.upper,
    "no punctuation": lambda text: re.sub(r"[^\w\s]", "", text),
    "verse lines": lambda text: " ".join(line[0].upper() + line[1:] for line in textwrap.wrap(text, 40)),
}


@pytest.fixture(scope="module")
def six():
    return invented.corpus(6, 3, 6000)


def attribute(*arguments, **options):
    """Invented prose is like no real background."""
    return stylo.attribute(*arguments, **{"background": "none", **options})


def test_candidates_are_named_and_strangers_are_not(six):
    answers = attribute(six, [prose(author, 9, 2000) for author in range(6)])
    assert [answer.verdict for answer in answers] == six.authors
    assert all(sum(answer.probabilities.values()) == pytest.approx(1) for answer in answers)
    strangers = attribute(six, [prose(author, 0, 2000) for author in range(20, 40)])
    assert sum(answer.verdict is not None for answer in strangers) <= 2
    assert np.median([answer.someone_else for answer in strangers]) > 0.8


def test_an_undecided_headline_says_so_where_someone_else_is_the_likeliest(six):
    [named] = attribute(six, prose(0, 9, 2000))
    undecided = replace(named, outcome="undecided", doubt="stranger possible")
    assert "someone else is likelier (64%) than all of these six" in replace(undecided, someone_else=0.64).sentence()
    assert replace(undecided, someone_else=0.3).sentence().startswith("Of these six, Abbot")


def test_the_evidence_is_about_the_author_whom_the_headline_calls_closer(six):
    [answer] = attribute(six, prose(2, 9, 2000), candidates=["Abbot", "Brook"])
    assert "closer to Crane" in answer.sentence() and answer.pair == (answer.leader, "Crane")
    assert "These rates were measured with all 6 of the corpus as candidates." in answer.caveats()


def test_the_tally_says_how_many_leads_cannot_be_trusted(six):
    answers = attribute(six, six.having(six.works[:2]))
    assert "cannot be trusted" not in stylo.tally(answers).sentence()
    answers[0] = replace(answers[0], outcome="undecided", doubt="edition")
    assert "In 1 of those 2, the answer says why the lead cannot be trusted" in stylo.tally(answers).sentence()


def test_a_word_list_is_named_as_what_costs_the_background():
    [answer] = stylo.attribute(invented.corpus(), prose(0, 9), background="eltec-english", drop_words="upon")
    assert "clear the word lists" in answer.background["note"]


def test_on_small_real_corpora_errors_are_rare_and_no_rarer_than_stated():
    answers = [answer for seed in range(6) for answer in stylo.attribute(*drawn([(2, 5000)] * (2 + seed % 2), seed, 5))]
    met = stylo.tally(answers)
    assert all(answer.background["used"] for answer in answers)
    assert met.likeliest > 0.85 * met.own and met.named > 0.4 * met.own
    assert met.strangers_rejected > 0.2 * met.strangers
    for name, rate in {
        "misnamed": met.misnamed / met.own,
        "excluded": met.excluded / met.own,
        "strangers_named": met.strangers_named / met.strangers,
    }.items():
        assert rate < np.mean([getattr(answer.record, name) for answer in answers]) + 0.05 < 0.15


def test_two_candidates_name_nobody_until_a_background_can_test_strangers():
    two = invented.corpus(2, 3)
    [alone] = attribute(two, prose(0, 9, 2000))
    assert (alone.leader, alone.verdict, alone.someone_else) == ("Abbot", None, None)
    assert re.fullmatch(r"Of these two, Abbot \(.*%\); whether someone else .* not be tested\.", alone.sentence())
    own, *strangers = attribute(two, [prose(author, 9, 2000) for author in (0, *range(20, 30))], background=others())
    assert own.verdict == "Abbot" and own.background["resembles"]
    assert sum(answer.outcome == "none of these" for answer in strangers) >= 5
    assert all(part in " ".join(own.caveats()) for part in ("wrong name", "is excluded", "stranger's text", "others"))


def test_a_background_of_another_kind_is_not_used():
    [answer, *_] = stylo.attribute(stylo.load("federalist", pack=True))
    assert answer.background | {"note": ""} == {"name": "eltec-english", "used": False, "resembles": False, "note": ""}


def test_a_candidate_is_left_out_of_the_background_by_name_or_by_shared_text():
    background = others()
    copied = replace(background.works[0], file="copy", author="Abbot")
    named = stylo.Work("named", prose(101, 7), "W101")
    corpus = stylo.Corpus("two", (copied, named))
    asked, elsewhere = attribute(corpus, [background.works[-1].text, prose(7, 7)], background=background)
    assert asked.model.recipe.left_out == (0, 1)
    assert (asked.without.writers, elsewhere.without.writers) == ((23,), ())
    eliot = novels().where("author", ["George Eliot", "Jane Austen"])
    recipe = stylo.attribute(eliot, example(eliot)[0])[0].model.recipe
    assert ["Eliot" in recipe.background.names[writer] for writer in recipe.left_out] == [True]


@pytest.mark.parametrize(
    ("text", "outcome"), [(prose(0, 9, 40), "too short"), ("?!", "too short"), (FRENCH, "other language")]
)
def test_an_unjudged_text_shows_no_likeliest_author(six, text, outcome):
    [answer] = attribute(six, text)
    assert (answer.outcome, answer.verdict, answer.leader, answer.someone_else) == (outcome, None, None, None)
    assert len(set(answer.probabilities.values())) == 1
    assert not any(name in str(exhibits.verdicts([answer]).table.to_dict()) for name in six.authors)
    with pytest.raises(stylo.StyloError, match="no evidence"):
        stylo.strongest_features(answer)


def test_a_text_shapes_no_other_texts_answer(six):
    [alone] = attribute(six, prose(1, 9, 1000))
    among = attribute(six, [FRENCH, prose(1, 9, 1000), six.works[3].text, prose(3, 9, 300)])
    assert alone.probabilities == pytest.approx(among[1].probabilities)
    assert alone.someone_else == pytest.approx(among[1].someone_else)


def test_texts_of_several_lengths_keep_their_order_and_each_its_own_window(six):
    texts = [prose(author, 9, words) for author, words in enumerate([1000, 120, 600, 260, 110, 1100])]
    together = attribute(six, texts)
    assert [answer.file for answer in together] == [f"text {number}" for number in range(1, 7)]
    assert [answer.model.window for answer in together] == [1000, 100, 500, 250, 100, 1000]
    for text, answer in zip(texts, together, strict=True):
        [alone] = attribute(six, text)
        assert alone.probabilities == pytest.approx(answer.probabilities, abs=1e-4)


def test_a_text_from_the_corpus_is_judged_without_its_work(six):
    work = six.works[4]
    [answer] = attribute(six, work.text[2000:9000], background=others())
    [honest] = attribute(six.having(w for w in six.works if w is not work), work.text[2000:9000], background=others())
    assert answer.left_out == ("Brook_Noon.txt",) and not honest.left_out
    assert answer.window_scores == pytest.approx(honest.window_scores, abs=2e-3)
    passage, work = example(stylo.load("french-25"))
    assert stylo.attribute(stylo.load("french-25"), passage)[0].left_out == (work.file,)


def test_the_other_authors_serve_as_imposters(six):
    own, other = attribute(six, [prose(2, 9, 2000), prose(3, 9, 2000)], candidates=["Crane"])
    assert (own.verdict, other.outcome, other.closest) == ("Crane", "none of these", "Dunne")
    assert other.probabilities == {"Crane": 1} and other.someone_else > 0.9 and other.pair == ("Crane", "Dunne")


def test_an_only_work_gets_no_verdict_and_its_author_a_caveat():
    corpus = invented.corpus(3, 2, more=[stylo.Work("lone", prose(6, 0), "Lone")])
    own, new = attribute(corpus, [prose(6, 0)[:6000], prose(6, 9, 2000)])
    assert own.outcome == "only work" and "more easily missed: Lone" in " ".join(new.caveats())


def test_what_cannot_be_measured_is_said():
    [answer] = attribute(invented.corpus(2, 1), prose(1, 9, 1000))
    assert (answer.leader, answer.verdict) == ("Brook", None) and not answer.as_dict()["calibrated"]
    assert "cannot measure" in answer.sentence() and "three authors" in " ".join(answer.caveats())


@pytest.mark.parametrize("edit", EDITIONS.values(), ids=EDITIONS)
def test_a_shared_edition_names_nobody_wrongly(six, edit):
    corpus = six.having(replace(w, text=edit(w.text)) if w.author == "Abbot" else w for w in six.works)
    answers = attribute(corpus, [edit(prose(author, 9, 2000)) for author in range(6)])
    assert [answer.leader for answer in answers] == six.authors
    assert answers[0].doubt == "edition" and answers[0].edition in answers[0].caveats()


def test_the_audit_stands_beside_the_verdict(six):
    corpus = six.having([replace(six.works[0], author="abbot"), *six.works[1:]])
    [answer] = attribute(corpus, prose(0, 9, 1000))
    assert any("may be one author" in note for note in answer.caveats())
    assert "may be one author" in stylo.report([answer])


def test_as_typed_learns_what_folding_removes(tmp_path):
    habits = {"Abbot": (", ", " , "), "Brook": (". ", ".\n"), "Crane": (", ", ",")}
    files = {f"{name}_{title}.txt": (name, 3 * a + w) for a, name in enumerate(habits) for w, title in enumerate("XYZ")}
    invented.write(tmp_path, {file: prose(0, work, 1500).replace(*habits[a]) for file, (a, work) in files.items()})
    texts = [prose(0, 20 + work, 1000).replace(*habit) for work in range(3) for habit in habits.values()]
    typed, folded = (attribute(stylo.load(tmp_path, fold=fold), texts) for fold in (False, True))
    assert [answer.leader for answer in typed] == [*habits] * 3 != [answer.leader for answer in folded]


def test_options_take_effect_or_are_refused(six):
    [answer] = attribute(six, prose(2, 9, 1000), model="burrows", segment=200)
    recipe = answer.model.recipe
    assert (answer.leader, recipe.window, recipe.features, recipe.settings.model) == (
        "Crane",
        200,
        "mfw:500",
        "burrows",
    )
    assert "Burrows" in stylo.report([answer])
    for options in ({"model": "nonsense"}, {"folds": 5}, {"split": "random"}, {"model": "svm", "background": others()}):
        with pytest.raises(stylo.StyloError):
            attribute(six, prose(2, 9, 1000), **options)


def test_for_a_trait_the_texts_whole_author_is_left_out():
    corpus = invented.corpus(8, 2)
    [answer] = stylo.attribute(corpus, corpus.works[0].text[:6000], target="gender")
    assert len(answer.left_out) == 2 and answer.someone_else is None


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_give_almost_no_verdicts(seed):
    corpus = invented.corpus(8, 3)
    labels = np.random.default_rng(seed).permutation([work.author for work in corpus.works]).tolist()
    shuffled = corpus.having(replace(work, author=label) for work, label in zip(corpus.works, labels, strict=True))
    assert sum(bool(one.verdict) for one in attribute(shuffled, [prose(at % 8, at, 1000) for at in range(8, 40)])) <= 2


@pytest.mark.parametrize(("words", "features"), [(130, None), (2345, None), (1200, "word:1,topics:5")])
def test_the_shades_add_up_to_the_log_odds(six, words, features):
    [answer] = attribute(six, prose(0, 9, words), features=features)
    first, second = (answer.probabilities[name] for name in answer.pair)
    stretches = stylo.shading(answer)
    assert sum(one.pull for one in stretches) == pytest.approx(np.log(first / second), rel=1e-3)
    assert "".join(one.text for one in stretches) == answer.text.works[0].text


def test_a_word_that_only_one_candidate_uses_is_what_is_shaded(six):
    corpus = six.having(
        replace(w, text=w.text.replace(" the ", " ye ")) if w.author == "Crane" else w for w in six.works
    )
    plain = prose(2, 9, 1000).replace(" the ", " ")
    [answer] = attribute(corpus, plain + " Ye old ye young ye strange ye quiet.", features="word:1")
    assert max(stylo.shading(answer), key=lambda one: one.pull).text.count("ye") >= 2


def test_evidence_gives_true_rates_and_real_examples(six):
    [answer] = attribute(six, text := prose(0, 9, 1000), features="mfw:50")
    top = stylo.strongest_features(answer).query("`rate here` > 0").iloc[0]
    assert top["rate here"] == pytest.approx(10 * re.findall(r"\w+", text.lower()).count(top.feature))
    assert top.towards == "Abbot" and any(top["example in Abbot"] in work.text for work in six.works[:3])


def test_other_methods_are_tried_at_several_numbers_of_words(six):
    [opinions] = stylo.second_opinions(attribute(six, prose(3, 9, 2000)))
    assert {opinion.method for opinion in opinions} == {"Cosine Delta", "SVM", "Imposters", "Common ground"}
    assert {opinion.name for opinion in opinions} == {"Dunne"}


def test_a_text_that_changes_hands_is_mixed(six):
    texts = [prose(0, 9, 3000) + " " + prose(4, 9, 2500), prose(0, 9, 5500)]
    spliced, plain = attribute(six, texts)
    [change] = spliced.changes
    assert (change.before, change.after) == ("Abbot", "Evans") and abs(change.word - 3000) <= 500
    assert (spliced.outcome, spliced.verdict, plain.verdict) == ("mixed", None, "Abbot")
    assert spliced.sentence().startswith("More than one hand: most like Abbot at first; then Evans")


def test_a_hand_that_is_no_candidate_is_found_and_drawn(six):
    text = " ".join(prose(author, 9, 3000) for author in (0, 4, 2))
    [answer] = attribute(six, text, candidates=["Abbot", "Crane"])
    assert [change.after for change in answer.changes] == ["Evans", "Crane"]
    assert set(rolling(answer).leading(2).candidate) == {"Abbot", "Evans", "Crane"}


def test_a_real_text_that_is_partly_a_strangers_is_not_given_to_one_candidate():
    authors = by_author()
    known = novels().having(cut(work, 0, 5000) for own in authors[:5] for work in own[:2])
    parts = [(cut(own[2], 0, 6000), cut(other[2], 0, 4000)) for own in authors[:5] for other in authors[6:]]
    texts = novels().having(stylo.Work("spliced", "", blocks=own.blocks + other.blocks) for own, other in parts)
    outcomes = [answer.outcome for answer in stylo.attribute(known, texts)]
    assert outcomes.count("mixed") >= 0.25 * len(outcomes) and outcomes.count("named") <= 0.2 * len(outcomes)


def test_samples_cut_from_the_text_itself_still_show_the_change():
    parts = [prose(0, 0, 18_000), prose(1, 0, 30_000)]
    samples = [stylo.Work(name, part[3000:53_000], name) for name, part in zip(("Abbot", "Brook"), parts, strict=True)]
    [answer] = attribute(stylo.Corpus("samples", tuple(samples)), " ".join(parts))
    assert answer.outcome == "mixed" and [abs(change.word - 18_000) <= 500 for change in answer.changes] == [True]


def test_the_report_is_self_contained_and_keeps_text_as_text(six):
    hostile = '<img src="x" onerror="y">'
    corpus = six.having(replace(work, author=hostile) if work.author == "Abbot" else work for work in six.works)
    page = stylo.report(attribute(corpus, [prose(0, 9, 2000) + " <script>z</script>", "Hello."]))
    assert not re.search(r"<img|<script|<link|(?:href|src)=\"http", page) and hostile in html.unescape(page)
    assert all(
        part in page for part in (corpus.works[0].checksum, "<svg", "Ridge regression", "Imposters", "Too short")
    )


def test_the_estimator_is_attributes_model(six):
    texts = [prose(author, 9, 1000) for author in range(6)]
    model = clone(stylo.AuthorClassifier(background="none"))
    model.fit((work.text for work in six.works), [work.author for work in six.works])
    expected = [[answer.probabilities[name] for name in six.authors] for answer in attribute(six, texts)]
    assert model.predict_proba(texts) == pytest.approx(np.array(expected)) and model.score(texts, six.authors) == 1


def test_the_command_says_how_it_did_on_labelled_texts(lab, folder, tmp_path):
    invented.write(tmp_path, {f"{name}_New.txt": prose(at, 9, 2000) for at, name in enumerate(invented.AUTHORS[:5])})
    printed = lab("attribute", folder, tmp_path, "--background", "none")
    assert "of 4 texts by a candidate, the true author led in 4" in printed and "Of 1 text by others" in printed
    [row] = lab("attribute", folder, tmp_path, "--text", "Crane_New.txt", "--background", "none", "--json")
    assert row["verdict"] in row["sentence"] and row["settings"]["fold"] and len(row["second_opinions"]) >= 3


def test_all_packs_stay_within_45_megabytes_and_12_more_for_vectors():
    assert sum(path.stat().st_size for path in (ROOT / "data").rglob("*.stylo")) <= 57e6


@shared
def test_the_roman_de_la_rose_changes_hands_a_fifth_of_the_way_in(lab):
    [row] = lab("attribute", SHARED / "cases/rose", "--json")
    assert row["outcome"] == "mixed" and (row["changes"][0]["before"], row["changes"][0]["after"]) == (
        "Guillaume",
        "Jean",
    )
    assert row["changes"][0]["word"] / row["words"] == pytest.approx(0.19, abs=0.015)


@shared
def test_henry_viii_gives_a_table_by_scene_and_no_name_for_its_edition(lab):
    case = SHARED / "cases/henry-viii"
    rows = lab(
        "attribute", case / "known", case / "henry-viii.xml", "--split-by", "scene", "--exhibit", "verdicts", "--json"
    )
    assert {"I.1", "III.2", "V.4"} <= {row["text"] for row in rows}
    assert not any("Shakespeare" in row["verdict"] for row in rows)
