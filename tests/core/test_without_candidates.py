"""Same author, how many hands, and who belongs together."""

import itertools
from dataclasses import replace

import invented
import numpy as np
import pytest
from drawing import by_author, cut, novels
from invented import others, prose
from needs import SHARED, shared

import stylo_core as stylo
from stylo_core.attribution.example import two_hands
from stylo_core.attribution.hands_evidence import features_around, passages_around, style_along
from stylo_core.corpus.structure import marked


def test_pairs_of_real_novels_are_often_decided_and_seldom_wrongly():
    authors = by_author()
    outcomes = {True: [], False: []}
    for own in authors:
        asked = [cut(work, 0, 5000) for work in (*own[1:3], *(other[1] for other in authors if other is not own))]
        answers = stylo.verify(novels().having([cut(own[0], 0, 5000)]), novels().having(asked))
        for found, work in zip(answers, asked, strict=True):
            outcomes[work.author == own[0].author].append(found.outcome)
    same, different = np.array(outcomes[True]), np.array(outcomes[False])
    assert np.mean(same == "different") <= 0.05 and np.mean(different == "same") <= 0.05
    assert np.mean(same == "same") >= 0.4 and np.mean(different == "different") >= 0.35


def test_a_verification_gives_a_ratio_a_posterior_and_both_error_rates():
    same, different = stylo.verify(prose(0, 0), [prose(0, 1), prose(1, 1)], background=others())
    assert (same.outcome, different.outcome) == ("same", "different") and same.log10_ratio > 0 > different.log10_ratio
    assert same.probability(0.1) == pytest.approx(same.ratio / (same.ratio + 9))
    assert same.ratio <= len(others().works) + 1 and f"{same.ratio:.0f} times as likely" in same.sentence()
    assert "called the same" in same.caveats()[0] and "called different" in same.caveats()[0]
    assert all(part in stylo.report([same]) for part in ("Verification report", "Pairs by two authors", "towards"))


def test_attribute_with_one_author_is_the_same_question():
    known = invented.corpus(1, 2)
    [answer] = stylo.attribute(known, prose(0, 9), background=others())
    [found] = stylo.verify(known, prose(0, 9), background=others())
    assert answer.verdict == "Abbot" and answer.someone_else == pytest.approx(1 - found.probability())


def test_a_background_may_have_no_labels():
    unlabelled = others().having(replace(work, author=None) for work in others().works[24:])
    same, different = stylo.verify(prose(0, 0), [prose(0, 1), prose(1, 1)], background=unlabelled)
    assert same.answer.someone_else < 0.5 < different.answer.someone_else
    assert "halves of one work" in " ".join(same.caveats())


@pytest.mark.parametrize("background", ["auto", "none"])
def test_without_a_like_background_nothing_is_measured(background):
    papers = stylo.load("federalist", pack=True)
    known, asked = (papers.having([papers.works[at]]) for at in (29, 31))
    [found] = stylo.verify(known, asked, background=background)
    assert (found.outcome, found.log10_ratio) == ("cannot be measured", None) and "other writers" in found.sentence()


def test_shared_text_and_several_known_authors_are_named_as_the_cause():
    assert stylo.verify(prose(0, 0), prose(0, 0)[:9000], background=others())[0].outcome == "shared text"
    with pytest.raises(stylo.StyloError, match="several authors"):
        stylo.verify(invented.corpus(), prose(0, 9))


def test_a_short_quotation_of_the_known_text_makes_no_same_author():
    known = prose(0, 0, 2000)
    quoting = f"{prose(1, 1, 2000)} {' '.join(known.split()[500:610])}"
    [found] = stylo.verify(known, quoting, background=others())
    assert (found.outcome, found.ratio, found.probability()) == ("shared text", None, None)
    [found] = stylo.verify([known, prose(0, 1)], quoting, background=others())
    assert found.outcome == "different" and found.as_dict()["left_out"] == ("known text 1",)
    assert "shares a passage with known text 1" in found.caveats()[0]


def test_known_texts_under_several_names_are_said_to_be_taken_as_one():
    [found] = stylo.verify(invented.corpus(2, 1), prose(0, 9), background=others())
    assert "several names (Abbot, Brook), and were taken as one" in found.caveats()[0]


def test_among_few_other_authors_the_bundled_background_serves():
    few = novels().where("author", ["Jane Austen", "James Otis", "Baroness Orczy"])
    [found] = stylo.verify(few, few.having(few.works[:1]), author="Jane Austen")
    assert (found.outcome, found.answer.background["name"]) == ("same", "eltec-english")


def test_no_case_shapes_anothers_answer(lab, tmp_path):
    invented.write(tmp_path / "others", {f"{work.author}/{work.file}.txt": work.text for work in others().works})
    for case, author in (("a", 0), ("b", 1)):
        invented.write(tmp_path / "cases" / case, {"known1.txt": prose(0, 0), "unknown.txt": prose(author, 5)})
    background = ("--background", tmp_path / "others", "--json")
    rows = lab("verify", "--cases", tmp_path / "cases", *background)
    [alone] = lab("verify", tmp_path / "cases/b/known1.txt", tmp_path / "cases/b/unknown.txt", *background)
    assert [(row["case"], row["outcome"]) for row in rows] == [("a", "same"), ("b", "different")]
    assert rows[1]["log10_ratio"] == pytest.approx(alone["log10_ratio"])


@shared
def test_a_frequency_table_serves_for_verdicts_and_verification(lab):
    table = SHARED / "reference/stylo/table_with_frequencies.txt"
    corpus = stylo.load(table)
    zola = next(work for work in corpus.works if "Zola" in work.author)
    [found] = lab("verify", table, "--author", zola.author, "--text", zola.file, "--json")
    assert found["outcome"] == "same"
    text = (SHARED / "corpora/french-25" / f"{zola.file}.txt").read_text("utf-8")[20_000:120_000]
    [answer] = stylo.attribute(corpus.having(work for work in corpus.works if work is not zola), text)
    assert answer.leader == zola.author and answer.outcome != "none of these"


def test_splices_of_real_novels_are_placed_and_single_works_are_left_whole():
    firsts = [own[0] for own in by_author()]
    pairs = [(cut(a, 0, 5000).blocks, cut(b, 0, 5000).blocks) for a, b in itertools.pairwise(firsts)]
    spliced = stylo.hands(novels().having(stylo.Work("spliced", "", blocks=a + b) for a, b in pairs))
    assert np.mean([[abs(change.word - 5000) <= 500 for change in one.changes] == [True] for one in spliced]) >= 0.7
    assert sum(bool(one.changes) for one in stylo.hands(novels().having(firsts))) <= 2


def test_stretches_that_go_together_share_a_letter_and_changes_are_named_by_chapter():
    chapters = [f"Chapter {at + 1}\n\n{prose(author, 0, 4000, at)}" for at, author in enumerate((0, 0, 2, 0))]
    corpus = marked(stylo.Corpus("book", (stylo.Work("book", "\n\n".join(chapters)),)), "Chapter")
    headed = [replace(work, text=f"Chapter {at % 5}\n\n{work.text}") for at, work in enumerate(others().works)]
    [found] = stylo.hands(corpus, background=others().having(headed))
    assert [part.hand for part in found.parts] == ["A", "B", "A"] and "new narrator" in found.caveats()[0]
    assert [change.division for change in found.changes] == ["Chapter 3", "Chapter 4"]
    assert passages_around(found, found.changes[0])[1].startswith("Chapter 3")
    style = style_along(found).groupby("hand")["style"]
    assert style.min()["A"] > style.max()["B"] or style.min()["B"] > style.max()["A"]
    features = features_around(found, found.changes[0])
    assert ((features["rate before"] > features["rate after"]) == (features.towards == "before")).all()


def test_without_a_background_hands_says_what_it_could_not_measure():
    spliced, short = stylo.hands([prose(0, 0) + " " + prose(1, 0), "A few words."], background="none")
    assert abs(spliced.strongest.word - 4000) <= 250 and not spliced.is_measured
    assert "could not be measured" in spliced.sentence() and short.sentence().startswith("Too short")


def test_a_window_of_a_thousand_words_is_used_when_asked_for_though_it_is_the_usual_segment(lab, tmp_path):
    (tmp_path / "text.txt").write_text(prose(0, 0, 5000))
    assert lab("hands", tmp_path, "--json")[0]["background"]
    assert lab("hands", tmp_path, "--segment", 1000, "--json")[0]["sentence"].endswith("takes 6,000.")
    assert stylo.verify(prose(0, 0), prose(0, 1, 600), background=others(), segment=1000)[0].outcome == "too short"
    with pytest.raises(stylo.StyloError, match="1000 words"):
        stylo.group([prose(author, 0, 600) for author in range(4)], background=others(), segment=1000)


def test_the_example_of_two_hands(lab):
    assert [change["word"] for change in lab("hands", "--example", "--json")[0]["changes"]] == [5000]
    assert stylo.hands(two_hands())[0].is_measured


@shared
def test_the_red_chamber_changes_most_near_its_eightieth_chapter(lab):
    [row] = lab("hands", SHARED / "cases/red-chamber", "--marker", "blank line", "--json")
    strongest = max(row["changes"], key=lambda change: change["strength"])
    assert abs(int("".join(filter(str.isdecimal, strongest["division"]))) - 80) <= 5


def test_texts_are_grouped_by_author_without_being_told_how_many():
    authors = [0, 2, 0, 5, 2, 0, 6, 3, 3]
    found = stylo.group([*(prose(author, at) for at, author in enumerate(authors)), "Too few."], background=others())
    assert [member.group for member in found.members] == [1, 2, 1, 4, 2, 1, 5, 3, 3, 6]
    first, *_, last = found.members
    assert last.firmness == "too short" and first.firmness == "firm" and first.ratio_within > 1 > first.ratio_to_nearest


@pytest.mark.parametrize("background", ["auto", "none"])
def test_real_novels_are_grouped_by_author(background):
    texts = novels().where("author", ["Jane Austen", "James Otis", "Baroness Orczy", "E. Phillips Oppenheim"])
    found = stylo.group(texts, background=background)
    pairs = {(work.author, member.group) for work, member in zip(texts.works, found.members, strict=True)}
    assert len(pairs) == len({group for _, group in pairs}) <= len(texts.authors) + 2
    assert ("could not be measured" in found.sentence()) == (background == "none")


def test_essays_by_two_writers_are_no_firm_group_among_novels():
    essays = ("Chesterton_Heretics", "Chesterton_Orthodoxy", "Shaw_PerfectWagnerite")
    texts = novels().having(work for work in novels().works if work.file.startswith((*essays, "Austen")))
    found = stylo.group(texts)
    assert {(member.file[:4], member.firmness) for member in found.members} == {
        ("Aust", "firm"),
        ("Ches", "other kind"),
        ("Shaw", "other kind"),
    }
    assert "likely authors" not in found.sentence() and found.members[-1].ratio_within is None


@shared
def test_plays_are_not_one_author_for_being_plays():
    plays = stylo.load(SHARED / "cases/henry-viii/known")
    groups = [member.group for member in stylo.group(plays).members]
    assert len(set(zip(groups, (work.author for work in plays.works), strict=True))) == len(set(groups))
    fletcher = plays.having(plays.works[:1])
    found = stylo.verify(fletcher, plays.having(work for work in plays.works if work.author != fletcher.authors[0]))
    assert [one.as_dict()["log10_ratio"] for one in found] == [None] * 7


def test_the_group_command_gives_a_row_for_each_file(lab, folder):
    rows = lab("group", folder, "--background", "none", "--json")
    assert len(rows) == 12 and len({(row["file"][:5], row["group"]) for row in rows}) == len(
        groups := {row["group"] for row in rows}
    )
    assert len(groups) <= 5


@pytest.mark.parametrize("background", [others(), "none"], ids=["background", "none"])
def test_texts_beyond_the_clustered_sample_join_their_authors_group(background, monkeypatch):
    monkeypatch.setattr("stylo_core.attribution.linking.MOST_TOGETHER", 20)
    authors = [0, 2, 5, 6] * 10
    texts = [prose(author, at, 2000) for at, author in enumerate(authors)]
    groups = [member.group for member in stylo.group(texts, background=background).members]
    pairs = list(zip(authors, groups, strict=True))
    assert len(set(pairs)) == len(set(groups)) and sum(group <= 4 for group in groups) >= 30


@pytest.mark.parametrize("features", [None, "word:1,topics:5"])
def test_likeness_towards_some_windows_is_that_among_them_all(features):
    [found] = stylo.hands(prose(0, 0, 6000), background=others(), features=features)
    assert found.is_measured
    design = found.comparison.design
    assert found.comparison.likeness_of_others()(design) == pytest.approx(found.comparison.likeness, abs=1e-3)


@shared
def test_news_articles_are_not_decided_against_a_background_of_novels():
    articles = stylo.load(SHARED / "contests/reuters-25.zip")
    works = [work for work in articles.works if work.file.startswith("known/")]
    pairs = [(replace(works[at], author=None), works[at + 20]) for at in range(0, len(works), 50)]
    found = [stylo.verify(articles.having([known]), articles.having([text]))[0] for known, text in pairs]
    assert len(found) == 25 and not {one.outcome for one in found} & {"same", "different"}
