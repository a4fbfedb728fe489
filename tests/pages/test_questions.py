"""Attribute, Verify, Hands and Groups: what each says, and that the page, its table and its report agree."""

import html
import shlex

import invented
import pytest
from driving import labelled, opened, said, sound
from needs import SHARED, shared

import stylo_core as stylo
from stylo_core.attribution.model import Model

OTHERS = {f"{work.author}_{work.file}.txt": work.text for work in invented.others().works}
SETTINGS_TAB = "Does it hinge on the settings?"


@pytest.fixture
def hosted(launch, folder, tmp_path_factory):
    """The invented novelists, and as a second corpus other writers of their kind."""
    others = tmp_path_factory.getbasetemp() / "others"
    if not others.exists():
        invented.write(others, OTHERS)
    launch(folder, others)


def paste(app, label, text):
    return sound(labelled(app.text_area, label).set_value(text).run())


def drop(app, texts, place=0):
    files = [(name, text.encode(), "text/plain") for name, text in texts.items()]
    return sound(app.main.file_uploader[place].set_value(files).run())


def headlines(app):
    return [heading.value.replace("\\", "").replace("\u2060", "") for heading in app.subheader]


def test_a_pasted_text_gets_a_verdict_all_three_error_rates_and_its_report(hosted, downloads):
    app = paste(opened("Attribute", background="others"), "Questioned text", invented.prose(2, 9, 2000))
    [headline] = headlines(app)
    report = html.unescape(downloads["report.html"]())
    assert headline.startswith("Crane") and headline in report
    for error in ("wrong name", "true author is excluded", "stranger's text gets a name", "background is others"):
        assert error in said(app) and error in report
    assert "rate in Crane" in app.dataframe[0].value
    assert "--segment" not in app.code[0].value and "Save the pasted text as pasted.txt" in said(app)


def test_another_tab_does_not_judge_again_but_another_text_is_judged(hosted, monkeypatch):
    judged = []
    score = Model.scores
    monkeypatch.setattr(Model, "scores", lambda model, texts, *rest: judged.append(texts) or score(model, texts, *rest))
    app = paste(opened("Attribute", background="others"), "Questioned text", invented.prose(2, 8, 2000))
    app.session_state["tab"] = SETTINGS_TAB
    assert "also put Crane nearest" in said(sound(app.run())) and len(judged) == 1
    app = paste(app, "Questioned text", invented.prose(0, 8, 2000))
    assert headlines(app)[0].startswith("Abbot") and len(judged) == 2


def test_other_methods_are_tabled_against_numbers_of_words(hosted):
    app = paste(opened("Attribute", tab=SETTINGS_TAB), "Questioned text", invented.prose(2, 9, 2000))
    table = app.dataframe[0].value.set_index("method")
    assert list(table.index) == ["Cosine Delta", "SVM", "Imposters", "Common ground"]
    assert set(table.iloc[:, 0]) == {"Crane"}


def test_a_table_names_nobody_for_a_text_that_is_unjudged_or_mixed(hosted):
    texts = {
        "whole.txt": invented.prose(2, 9, 2000),
        "short.txt": "So it was.",
        "mixed.txt": invented.prose(0, 9, 3000) + "\n\n" + invented.prose(1, 9, 3000),
    }
    app = drop(opened("Attribute", background="others"), texts)
    assert headlines(app)[0] == "Of 3 texts: 1 probably by Crane, 1 not judged and 1 probably by more than one hand."
    table = app.dataframe[0].value.set_index("text")
    assert list(table.verdict) == ["Crane", "too short", "mixed"]
    assert table.drop(index="whole.txt", columns=["verdict", "words"]).isna().all(axis=None)


def test_no_probability_is_shown_where_the_edition_decides(launch, tmp_path, downloads):
    files = invented.files()
    launch(invented.write(tmp_path, {file: text.upper() if file < "B" else text for file, text in files.items()}))
    app = paste(opened("Attribute"), "Questioned text", invented.prose(0, 9, 2000).upper())
    assert "editions differ" in headlines(app)[0]
    assert "probabilities.csv" not in downloads and "If the author" not in downloads["report.html"]()


def test_a_third_hand_who_is_no_candidate_is_in_the_chart_of_the_page_and_of_the_report(hosted, downloads):
    text = "\n\n".join(invented.prose(author, 9, 3000) for author in range(3))
    # Real novels are no background for invented words: beside them, the odds of each change are only about 20 to 1.
    app = paste(opened("Attribute", candidates=["Abbot", "Brook"], background="None"), "Questioned text", text)
    assert "Crane" in headlines(app)[0] and app.tabs[0].label == "Where"
    chart_in_report = downloads["report.html"]().partition("<h3>Where</h3>")[2].partition("<svg")[2]
    for name in ("Abbot", "Brook", "Crane"):
        assert name in chart_in_report.partition("</svg>")[0] and name.encode() in downloads["rolling.csv"]()


def test_authors_who_typed_their_texts_are_judged_by_their_typing(hosted, downloads):
    app = paste(opened("Attribute"), "Questioned text", invented.prose(2, 9, 2000).replace(",", " —"))
    assert "—" not in downloads["report.html"]().partition("Blue pulls")[2]
    sound(labelled(app.radio, "Who typed these texts?").set_value("The authors themselves").run())
    assert "—" in downloads["report.html"]().partition("Blue pulls")[2] and "--no-fold" in app.code[0].value
    assert labelled(opened("Attribute", corpus="federalist").radio, "Who typed these texts?").disabled


@pytest.mark.parametrize(
    ("title", "answer"), [("Attribute", "Austen"), ("Verify", "same author"), ("Hands", "near word 5,000")]
)
def test_an_offline_example_is_one_click_away_and_its_command_runs_anywhere(title, answer, lab, tmp_path, monkeypatch):
    app = sound(labelled(opened(title).button, "Or try an example").click().run())
    assert answer in headlines(app)[0] and "How far to trust it" in said(app)
    monkeypatch.chdir(tmp_path)
    assert lab(*shlex.split(app.code[0].value)[1:], "--json")[0]["sentence"] == headlines(app)[0]


@pytest.mark.parametrize("source", ["pack", pytest.param("full text", marks=shared)])
def test_the_federalist_page_and_attribute_tell_one_story(source, monkeypatch):
    if source == "full text":
        monkeypatch.setenv("STYLO_DOWNLOADS", str(SHARED / "corpora"))
    here = opened("Federalist", tab="One paper's evidence", paper="55")
    there = opened("Attribute", corpus="federalist", candidates=["Hamilton", "Madison"], text="No. 55")
    assert "12 of the 12" in headlines(here)[0] and f"{source} " in said(here).replace(".", " ")
    assert headlines(here)[1] == headlines(there)[1] and "Madison" in headlines(here)[1]
    assert "Madison" in headlines(there)[0]
    assert set(there.dataframe[0].value["likeliest, if a candidate"][3:]) == {"Madison"}


def compared(known, questioned, **link):
    app = paste(opened("Verify", background="others", **link), "By the known author", known)
    return paste(app, "Questioned text", questioned)


def test_verify_gives_both_error_rates_the_pairs_and_what_follows_from_a_prior(hosted, downloads):
    known, questioned = invented.prose(1, 0), invented.prose(1, 0, start=1)
    app = compared(known, questioned)
    [found] = stylo.verify(known, questioned, background=invented.others())
    assert "the same author" in headlines(app)[0] and headlines(app)[0] in html.unescape(downloads["report.html"]())
    assert "called the same" in said(app) and "called different" in said(app)
    assert all(label in downloads["pairs.svg"]().decode() for label in (">This pair<", ">Pairs by one author<"))
    sound(labelled(app.select_slider, "Your prior, in per cent").set_value(1).run())
    assert f"1% beforehand, you should now give it **{found.probability(0.01):.0%}**" in said(app)


def test_verify_shades_the_evidence_in_both_texts(hosted):
    known, questioned = invented.prose(1, 0) + " Knownword.", invented.prose(1, 1) + " Askedword."
    for tab, word, side in (
        ("Why", "Askedword", "known author"),
        ("In the known text", "Knownword", "questioned text"),
    ):
        shaded = compared(known, questioned, tab=tab).get("html")[-1].proto.body
        assert word in shaded and f"towards the {side}" in shaded


def test_verify_says_what_is_lacking():
    app = sound(labelled(opened("Verify").button, "Compare").click().run())
    assert "takes two texts" in app.info[0].value
    app = paste(opened("Verify", background="None"), "By the known author", invented.prose(1, 0))
    paste(app, "Questioned text", invented.prose(1, 1))
    assert "cannot be measured" in headlines(app)[0] and not app.select_slider


def test_a_background_can_be_brought_as_files_and_the_command_then_makes_the_same_table(
    downloads, lab, tmp_path, monkeypatch
):
    known = {"Brook_Dawn.txt": invented.prose(1, 0), "Brook_Noon.txt": invented.prose(1, 1)}
    questioned = {"near.txt": invented.prose(1, 0, start=1), "far.txt": invented.prose(2, 0)}
    app = opened("Verify", background="My own files")
    for place, texts in enumerate([known, questioned, OTHERS]):
        drop(app, texts, place)
    assert app.dataframe[0].value.outcome[0] == "same" != app.dataframe[0].value.outcome[1]
    assert "folder called known" in said(app) and "folder called background" in said(app)

    monkeypatch.chdir(invented.write(tmp_path, questioned))
    invented.write(tmp_path / "known", known)
    invented.write(tmp_path / "background", OTHERS)
    lab(*shlex.split(app.code[0].value)[1:], "--exhibit", "verdicts", "--output", "verdicts.csv")
    assert (tmp_path / "verdicts.csv").read_bytes() == downloads["verdicts.csv"]()


def test_hands_reports_a_change_by_its_chapter_with_the_passages_on_each_side(hosted, downloads):
    chapters = [f"CHAPTER {number}\n\n{invented.prose(int(number > 3), 0, 2000, number)}" for number in range(1, 7)]
    app = paste(opened("Hands", background="others"), "Text", "\n\n".join(chapters))
    assert "in chapter 4" in headlines(app)[0].lower() and "new narrator" in said(app)
    assert list(app.dataframe[0].value.stretch) == ["A", "B"] and b"chapter 4<" in downloads["style.svg"]().lower()
    before, after = (passage.proto.body for passage in app.get("html")[-2:])
    assert chapters[2][-100:] in before and chapters[3][:100] in after


def test_unlabelled_texts_are_grouped_and_drawn(launch, tmp_path, downloads):
    texts = {f"{letter}.txt": invented.prose(at // 2, 0, 3000, start=at) for at, letter in enumerate("abcdef")}
    launch(invented.write(tmp_path / "box", texts), invented.write(tmp_path / "others", OTHERS))
    app = opened("Corpus", tab="Groups", background="others")
    assert headlines(app)[0].startswith("6 works without a known author")
    assert list(app.dataframe[0].value.group) == [1, 1, 2, 2, 3, 3] and b"3: f.txt" in downloads["groups.svg"]()
    for view, file in (("Map", "map.csv"), ("Dendrogram", "dendrogram.csv"), ("Distances", "distances.csv")):
        assert not opened("Corpus", tab="Who is near whom", view=view).warning
        assert downloads[file]().count(b"\n") > len(texts)
