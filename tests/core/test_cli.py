import importlib
import shlex
import subprocess
import sys

import invented
import pytest

import stylo_core as stylo
from stylo_core.cli.loading import Loading
from stylo_core.settings import Settings, command


def test_evaluate_and_sweep_give_their_fields(lab, folder):
    score = lab("evaluate", folder, "--features", "char:3-5,word:1-2,topics:5", "--sample", 2000, "--learnt", "--json")
    assert (score["segments"], score["settings"]["split"], len(score["coefficients"])) == (24, "work", 40) and score[
        "macro_f1"
    ] > 0.9
    assert [row["segment"] for row in lab("sweep", folder, "--segment", "100, 500", "--json")] == [100, 500]
    assert "on unseen works" in lab("evaluate", folder)
    assert lab("evaluate", folder, "--only", "author=Abbot", "--only", "author=Crane", "--json")["classes"] == [
        "Abbot",
        "Crane",
    ]


def test_attribute_takes_files_folders_and_stylos_layout(lab, folder, tmp_path):
    texts = {"secondary_set/Abbot_Fake.txt": invented.prose(1, 9, 2000), "loose/x.txt": invented.prose(2, 9, 2000)}
    invented.write(tmp_path, texts | {f"primary_set/{file}": text for file, text in invented.files().items()})
    rows = lab(
        "attribute",
        folder,
        tmp_path / "secondary_set",
        tmp_path / "loose/x.txt",
        "--explain",
        "--report",
        tmp_path / "r.html",
        "--json",
    )
    assert [(row["file"], next(iter(row["probabilities"]))) for row in rows] == [
        (str(tmp_path / file), name) for file, name in zip(texts, ("Brook", "Crane"), strict=True)
    ]
    assert rows[0]["evidence"] and "Brook" in (tmp_path / "r.html").read_text("utf-8")
    first_line = lab("attribute", tmp_path).splitlines()[0]
    assert first_line.startswith("secondary_set/Abbot_Fake.txt: ") and "Brook" in first_line


def test_export_and_text(lab, folder, tmp_path):
    lab("export", folder, tmp_path / "study.stylo", "--features", "word:1-2")
    assert lab("evaluate", tmp_path / "study.stylo", "--json")["settings"]["features"] == "word:1-2"
    assert "holds no char:3" in lab("evaluate", tmp_path / "study.stylo", "--features", "char", status=2)
    (tmp_path / "a.txt").write_text("“Café” — yes\x1b…\nwrapped", "utf-16")
    assert lab("text", tmp_path / "a.txt") == '"Café" -- yes... wrapped\n'
    assert "--force" in lab("export", folder, tmp_path / "a.txt", status=2)


@pytest.mark.parametrize(("texts", "cause"), invented.BAD_CORPORA)
def test_a_bad_corpus_gets_one_sentence(lab, tmp_path, texts, cause):
    invented.write(tmp_path, texts)
    message = lab("evaluate", tmp_path / "p.stylo" if "p.stylo" in texts else tmp_path, status=2)
    assert cause in message and ";" in message


@pytest.mark.parametrize(
    "line",
    [
        "evaluate nowhere",
        "evaluate english-12 --segment 99",
        "evaluate english-12 --segment 120",
        "evaluate english-12 --model magic",
        "evaluate english-12 --split author",
        "evaluate english-12 --target colour",
        "evaluate english-12 --mask none",
        "evaluate english-12 --features lemma",
        "evaluate english-12 --only author=Nobody",
        "sweep english-12 --segment many",
        "attribute english-12",
        "attribute federalist --candidate Burr",
        "federalist nowhere.txt",
        "replicate smith",
        "distances english-12 --measure miles",
        "export english-12 out.stylo",
        "download atlantis",
        "evaluate federalist --exhibit pie",
        "evaluate federalist --exhibit topic-words",
        "evaluate federalist --exhibit by-class --output table.png",
        "evaluate federalist --output table.pdf",
        "evaluate federalist --output no/such/table.csv",
        "evaluate federalist --pack --full-text",
        "trail federalist --try segment=many",
        "replicate haaf --stored --seed 2",
        "distances federalist --newick same --edges same",
        "app . --address 0.0.0.0",
    ],
)
def test_a_mistake_names_cause_and_remedy(lab, line):
    assert ";" in lab(*line.split(), status=2)


def test_a_replication_prints_each_of_the_papers_tables_under_its_name(lab):
    lines = lab("replicate", "arun", "--stored").splitlines()
    assert {"Table 1", "Table 2", "Federalist"} <= set(lines)


def test_a_shown_command_keeps_names_as_text():
    parts = ["evaluate", "my $(rm) 'books'; x", *Settings(features="word:1", mask="none").flags()]
    assert shlex.split(command(*parts))[1:] == parts and parts[2:] == [
        "--features",
        "word:1",
        "--segment",
        "1000",
        "--mask",
        "none",
    ]


@pytest.mark.parametrize(
    ("line", "unused"),
    [(["--help"], {"numpy", "numba"}), (["evaluate", "federalist"], {"spacy", "gensim", "sklearn", "pandas"})],
)
def test_heavy_libraries_load_only_when_used(line, unused):
    trace = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "stylo_core", *line], capture_output=True, text=True, check=True
    )
    assert not unused & {row.rsplit("|", 1)[-1].strip() for row in trace.stderr.splitlines()}


def test_the_version(lab):
    assert lab("--version") == f"stylo-lab {stylo.__version__}\n"


@pytest.mark.parametrize(
    "line",
    [
        "distances CORPUS --write-wordlist mine.txt",
        "distances CORPUS --write-table mine.txt",
        "distances CORPUS --newick mine.txt",
        "distances CORPUS --edges mine.csv",
        "inspect CORPUS --output mine.csv",
        "export CORPUS --features word:1 mine.txt",
    ],
)
def test_a_command_replaces_only_its_own_file_unless_forced(lab, folder, tmp_path, line):
    *arguments, name = [folder if part == "CORPUS" else part for part in line.split()]
    path = tmp_path / name
    path.write_text("my notes")
    assert "--force" in lab(*arguments, path, status=2)
    assert path.read_text() == "my notes"
    lab(*arguments, path, "--force")
    assert path.read_bytes() != b"my notes"
    lab(*arguments, path)


def test_settings_tell_which_text_was_used(lab, folder):
    options = ["--only", "author=Abbot", "--only", "author=Crane", "--no-fold", "--json"]
    for result in (
        lab("evaluate", folder, *options),
        lab("sweep", folder, "--segment", 500, *options)[0],
        lab("distances", folder, *options),
        lab("distances", folder, "--nearest", *options)[0],
    ):
        assert result["settings"]["only"] == ["author=Abbot", "author=Crane"]
        assert (result["settings"]["fold"], result["settings"]["source"]) == (False, "text")


def test_a_full_text_result_is_not_rerun_on_the_pack(lab):
    assert "stylo-lab download english-12" in lab("evaluate", "english-12", "--full-text", status=2)


def test_words_are_chosen_by_a_file_or_a_list(lab, tmp_path):
    (tmp_path / "words.txt").write_text("upon\nwhilst\non\n")
    common = ["evaluate", "federalist", "--features", "word:1", "--learnt", "--json", "--keep-words"]
    by_file = lab(*common, tmp_path / "words.txt")
    assert {row["feature"] for row in by_file["coefficients"]} <= {"upon", "whilst", "on"}
    assert by_file == lab(*common, "on,upon,whilst")
    assert "wrods.txt" in lab(*common, tmp_path / "wrods.txt", status=2)


def test_unlabelled_texts_have_neighbours_a_tree_and_a_network(lab, tmp_path):
    texts = {f"{letter}.txt": invented.prose(number // 2, number, 3000) for number, letter in enumerate("abcdef")}
    box = invented.write(tmp_path / "box", texts)
    rows = lab("distances", box, "--nearest", "--measure", "cosine", "--json")
    assert [(row["author"], row["nearest"]) for row in rows] == [(None, letter) for letter in "badcfe"]
    assert lab("distances", box, "--newick", tmp_path / "tree.nwk", "--edges", tmp_path / "edges.csv") == ""
    assert (tmp_path / "tree.nwk").read_text().count("'") == 12
    assert (tmp_path / "edges.csv").read_bytes().startswith(b"Source,Target,Weight,Type")


def test_too_many_texts_for_a_square_table_get_their_nearest(lab, folder, monkeypatch):
    monkeypatch.setattr(importlib.import_module("stylo_core.models.distances"), "MOST_TEXTS", 5)
    assert lab("distances", folder, "--json") == lab("distances", folder, "--nearest", "--json")


def test_one_text_is_sliced_or_split(lab, tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("\n\n* * *\n\n".join(invented.prose(0, number, 1000) for number in range(3)), "utf-8")
    sliced = lab("distances", book, "--slices", 500, "--features", "char:3", "--json")
    assert len(sliced["texts"]) == 6 and sliced["texts"][0] == "book 1-500"
    assert len(lab("distances", book, "--marker", "* * *", "--json")["texts"]) == 3
    assert len(lab("inspect", book, "--marker", "* * *", "--json")["works"]) == 3


def test_an_exhibit_is_printed_without_a_file(lab):
    rows = lab("word", "federalist", "--phrase", "upon", "--json")
    assert rows[0]["author"] == "Hamilton"
    assert "Madison" in lab("evaluate", "federalist", "--exhibit", "confusion")


def test_distances_drop_words_from_texts_and_from_a_table(lab, folder, tmp_path):
    table = tmp_path / "table.txt"
    lab("distances", "federalist", "--write-table", table)
    for source in ("federalist", table):
        kept = lab("distances", source, "--drop-words", "the,of", "--exhibit", "loadings", "--json")
        assert len(kept) == 100 and not {"the", "of"} & {row["feature"] for row in kept}


def test_a_report_does_not_replace_the_questioned_text(lab, folder, tmp_path):
    mystery = tmp_path / "m.txt"
    mystery.write_text(text := invented.prose(1, 9, 1000), "utf-8")
    assert "--force" in lab("attribute", folder, mystery, "--report", mystery, status=2)
    assert mystery.read_text("utf-8") == text


def test_skipped_files_past_those_that_are_named_are_counted(tmp_path, capsys):
    invented.write(tmp_path, invented.files(2, 2) | {f"Empty_{number}.txt": "" for number in range(25)})
    Loading().open(tmp_path)
    assert "25 files were skipped" in capsys.readouterr().err


def test_an_option_is_used_or_refused_and_never_ignored(lab, folder):
    rows = lab("hands", folder, "--only", "author=Crane", "--background", "none", "--json")
    assert len(rows) == 3 and all("Crane" in row["file"] for row in rows)
    assert "word-along-a-work" in lab("word", folder, "--phrase", "upon", "--work", "Crane_Dawn.txt", status=2)
    assert "coefficients" in lab("evaluate", folder, "--exhibit", "by-class", "--of", "Crane", status=2)
    [example] = lab("attribute", folder, "--example", 0, "--json")
    other = next(file for file in invented.files() if file != example["file"])
    assert "No text is called" in lab("attribute", folder, "--example", 0, "--text", other, status=2)
