"""Every download of every page: its command, run with an empty cache, makes the same file."""

import csv
import html
import io
import re
import shlex
import shutil

import invented
import pytest
from driving import labelled, opened, said, sound
from typesetting import needs_latex, typeset

from stylo_core.runtime import cache

LIGHT = {"sets": ["500 common words", "Words 1–2"], "models": ["Ridge", "Cosine Delta"]}
NARROWED = {"only": ["Brook", "Crane", "Dunne"]}
SLICED = {"slices": "Slices of 500 words", "mfw": "50"}
VIEWS = [
    *(("Corpus", {"tab": tab} | NARROWED) for tab in ("Audit and works", "Overview", "Keywords", "One word")),
    *(
        ("Corpus", {"tab": "Who is near whom", "view": view, "colour": "gender", "count": "Characters 3"} | SLICED)
        for view in ("Map", "Dendrogram", "Consensus tree", "Distances", "Nearest")
    ),
    ("Corpus", {"corpus": "federalist", "tab": "Who is near whom", "drop_pronouns": "true"}),
    *(
        ("Feature lab", {"ngrams_tab": tab, "topics_tab": tab, "topics": "5", "ngrams_for": "Crane"} | NARROWED)
        for tab in ("Confusions", "Map", "What it learnt", "By author")
    ),
    *(
        ("Segment length", {"tab": tab, "target": "80", "culling": "50", "sets": LIGHT["sets"]})
        for tab in ("Accuracy by length", "Length against n")
    ),
    ("Model comparison", LIGHT | {"culling": "50"}),
    *(("Model comparison", {"tab": tab}) for tab in ("Haaf and Fortier-Dubois", "Arun et al.")),
    *(("Federalist", {"tab": tab}) for tab in ("Verdicts", "One paper's evidence", "Joint papers", "Map")),
    *(
        ("Attribute", {"judge": "Example: a passage of the corpus", "tab": tab})
        for tab in ("Why", "Where", "Does it hinge on the settings?")
    ),
    ("Verify", {"compare": "Example: Austen, and her Persuasion"}),
    ("Hands", {"look_at": "Example: two novels, spliced"}),
    ("Corpus", {"tab": "Groups"}),
    *(("Gender", {"tab": tab}) for tab in ("Each author's place", "The words that count")),
]


@pytest.fixture(scope="module")
def novels(tmp_path_factory):
    files = invented.files(6, 2, 1100)
    rows = [f"{file},{'fm'[number // 2 % 2]},{1800 + 9 * number}" for number, file in enumerate(files)]
    labels = {"metadata.csv": "\n".join(["file,gender,year", *rows])}
    return invented.write(tmp_path_factory.mktemp("it's my, books"), files | labels)


def cited(csv_file):
    """The arguments of the command that a CSV file carries."""
    rows = list(csv.reader(io.StringIO(csv_file.decode("utf-8-sig"))))
    assert rows[0][-1] == "reproduce with"
    return shlex.split(rows[1][-1])[1:]


@pytest.mark.parametrize(("title", "link"), VIEWS)
def test_an_exports_command_makes_the_same_file(title, link, novels, launch, downloads, lab, tmp_path, monkeypatch):
    # A result that another test has left may have been summed on several threads, and so differ in its last digit.
    cache.forget()
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "the page's cache"))
    launch(novels)
    assert not opened(title, **link).warning
    files = {name: make() for name, make in downloads.items() if name.endswith((".csv", ".tex", ".svg"))}
    assert files

    if shutil.which("pdflatex"):
        assert typeset([content for name, content in files.items() if name.endswith(".tex")], tmp_path) == []

    cache.forget()
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "empty cache"))
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        stem, extension = name.rsplit(".", 1)
        *arguments, output = cited(files[f"{stem}.csv"])
        output = output.replace(".csv", f".{extension}")
        lab(*arguments, output)
        assert (tmp_path / output).read_bytes() == content, name


@needs_latex
def test_the_bundled_corporas_tables_fit_an_article(downloads, tmp_path):
    opened("Corpus", corpus="french-25")
    for tab in ("Haaf and Fortier-Dubois", "Arun et al."):
        opened("Model comparison", tab=tab)
    for tab in ("Confusions", "What it learnt"):
        opened("Feature lab", corpus="french-25", sample="2000", ngrams_tab=tab, topics_tab=tab)
    opened("Federalist")
    tables = [make() for name, make in downloads.items() if name.endswith(".tex")]
    assert len(tables) > 12
    assert typeset(tables, tmp_path) == []


def test_a_stored_run_says_what_recomputing_it_needs(lab, capsys):
    for tab, corpus in (("Haaf and Fortier-Dubois", "french-25"), ("Arun et al.", "english-12")):
        command = opened("Model comparison", tab=tab).code[-1].value
        capsys.readouterr()  # Drops what Streamlit has logged.
        assert f"stylo-lab download {corpus}" in lab(*shlex.split(command)[1:], status=2)


def test_the_papers_tab_prints_counts_whole_and_warns_of_names(downloads):
    opened("Model comparison", tab="Arun et al.")
    assert not re.search(rb"\d\.\d", downloads["arun-federalist.tex"]().split(b"\\hline")[2])
    assert "It misses some" in said(opened("Model comparison", tab="Haaf and Fortier-Dubois"))
    assert "It misses some" in html.unescape(downloads["haaf-figure-1.svg"]().decode())


def test_a_period_is_not_predicted_from_the_year_nor_called_gender():
    app = opened("Gender", sample="2000")
    assert "women and men" in said(app) and app.dataframe[0].value.method.str.contains("Year").any()
    sound(labelled(app.selectbox, "Column").set_value("period").run())
    assert "women" not in said(app) and "circular" in said(app)
    assert not app.dataframe[0].value.method.str.contains("[Yy]ear").any()


def test_the_federalist_page_says_that_it_uses_the_pack():
    assert "bundled pack" in said(opened("Federalist", tab="Map"))


@pytest.mark.parametrize("title", ["Feature lab", "Segment length", "Model comparison"])
def test_the_audits_findings_stand_beside_a_score(title, launch, lab, tmp_path):
    files = invented.files(3, 2, 1100)
    first = next(iter(files))
    launch(invented.write(tmp_path, files | {"Crane_Copied.txt": files[first]}))
    [notice] = opened(title, **({} if title == "Feature lab" else LIGHT)).info
    assert "Copied" in notice.value
    assert "Caution: " in lab("evaluate", tmp_path)


def test_the_lab_counts_only_the_chosen_words(downloads, lab, tmp_path):
    link = {"features": "Words", "keep_words": "upon, whilst on", "ngrams_tab": "What it learnt"}
    opened("Feature lab", corpus="federalist", **link)
    rows = list(csv.DictReader(io.StringIO(downloads["ngrams-coefficients.csv"]().decode("utf-8-sig"))))
    assert "upon" in {row["feature"] for row in rows} <= {"upon", "whilst", "on"}
    trail = downloads["trail.csv"]()
    lab(*cited(trail)[:-1], tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == trail


def test_a_text_on_the_gender_page_outlasts_another_tab(novels, launch):
    launch(novels)
    app = opened("Gender", tab="Try a text")
    text = invented.prose(1, 7, 1100)
    sound(app.text_area[0].set_value(text).run())
    answers = [heading.value for heading in app.subheader]
    assert len(answers) == 2
    for tab in ("The words that count", "Try a text"):
        app.session_state["tab"] = tab
        sound(app.run())
    assert app.text_area[0].value == text and [heading.value for heading in app.subheader] == answers
