"""The encoder, with a small real model that .ci/run downloads, and the vectors that packs carry."""

import http.server
import importlib.util
import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import invented
import numpy as np
import pytest
from needs import ROOT, needs

import start
import stylo_core as stylo
from stylo_core.attribution.evidence import encoder_shading, word_pulls
from stylo_core.corpus.sampling import sampled
from stylo_core.corpus.words import word_counts
from stylo_core.evaluation.experiment import Experiment
from stylo_core.evaluation.learnt import coefficients
from stylo_core.features import families
from stylo_core.features.design import Space
from stylo_core.features.detached import detached
from stylo_core.features.encoder import Encoder, stretch_texts
from stylo_core.features.encoding import checkpoints, network, running, store
from stylo_core.features.encoding.whitening import whitening
from stylo_core.features.layers import Layering
from stylo_core.features.segments import Segments, cut
from stylo_core.io.pack import read_pack
from stylo_core.models import presets, recipe
from stylo_core.runtime import jobs
from stylo_core.runtime.cache import forget
from stylo_core.runtime.identity import Owner

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
FILES = checkpoints.is_installed() and checkpoints.local_files(checkpoints.Checkpoint(SMALL, "main"))
small_model = needs(FILES, f"the extra “encoder” and the model {SMALL}")


@pytest.fixture(scope="module")
def little():
    return invented.corpus(3, 2, 600)


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """With an empty cache: the texts that reach the model."""
    texts = []
    encode = running._encode
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(running, "_encode", lambda batch, *rest: texts.extend(batch) or encode(batch, *rest))
    forget()
    return texts


def encoder_of(corpus, **changes):
    return Encoder(Layering(corpus), checkpoints.checkpoint_for(SMALL, "en"), **changes)


def vectors(corpus, size):
    return encoder_of(corpus).count(corpus, cut(word_counts(corpus), size)).values


def ranges(*pairs):
    starts, stops = np.array(pairs).T
    return Segments(np.zeros(len(pairs), int), starts, stops, np.ones(len(pairs), bool))


@small_model
def test_vectors_are_those_of_a_plain_loop_over_the_whole_model(little):
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(FILES)
    tokenizer = AutoTokenizer.from_pretrained(FILES)
    plain = []
    for text in stretch_texts(Layering(little), little.works[0], np.arange(12)):
        with torch.inference_mode():
            states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
        plain.append(states[3][0].mean(dim=0).numpy())
    plain = np.array(plain)
    encoder = encoder_of(little)
    ours = encoder.count(little, ranges((0, 50), (100, 350), (30, 130))).values
    expected = [plain[0], plain[2:7].mean(axis=0), np.average(plain[:3], axis=0, weights=[20, 50, 30])]
    assert np.abs(ours - expected).mean() < 0.1 * plain.std(axis=0).mean()
    thinned = encoder_of(little, one_in=4).count(little, ranges((0, 400))).values
    assert np.abs(thinned - plain[[0, 4]].mean(axis=0)).mean() < 0.1 * plain.std(axis=0).mean()
    assert len(encoder) == plain.shape[1]


def test_whitening_weights_down_what_varies_within_works():
    random = np.random.default_rng(0)
    scene = np.ones(20) / 20**0.5
    works = [random.normal(size=(500, 20)) + 10 * random.normal(size=(500, 1)) * scene + 50 * at for at in range(2)]
    variances = np.linalg.eigvalsh(np.cov((works[0] @ whitening(works)).T))
    assert variances.max() / variances.min() < 5
    assert np.isfinite(whitening([work[:1] for work in works])).all()


def test_the_model_reads_no_names_and_no_line_breaks():
    work = stylo.Work("a.txt", "and so it was that\n\nthe old man   met Mr. Zorblat on the road. " * 6, "Ann")
    first, rest = stretch_texts(Layering(stylo.Corpus("one", (work,))), work, np.arange(2))
    assert first.startswith(" and so it was that the old man met Mr. Martin on the road. and")
    assert len(first.split()) == 50 and len(rest.split()) == 34


@small_model
def test_each_stretch_is_encoded_once_for_every_size_sample_and_later_run(encoded):
    corpus = invented.corpus(2, 2, 800)
    stylo.sweep(corpus, [100, 250], encoder=SMALL, mask="none")
    assert len(encoded) == len(set(encoded)) == 64
    forget()
    stylo.evaluate(corpus, encoder=SMALL, mask="none", segment=150, sample=400, folds=2)
    assert len(encoded) == 64


@small_model
def test_an_interrupted_run_resumes_and_tells_the_time_left(little, encoded, monkeypatch):
    monkeypatch.setattr(running, "_STRETCHES_IN_A_TASK", 12)
    heard = []

    def interrupt(what, done, total):
        heard.append(what)
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), jobs.listening(interrupt):
        stylo.evaluate(little, encoder=SMALL, segment=100)
    assert len(encoded) == 36 and heard[-1].startswith("Encoding, about ") and heard[-1].endswith(" left")
    forget()
    stylo.evaluate(little, encoder=SMALL, segment=100)
    assert len(encoded) == 72


@small_model
def test_an_uploads_vectors_stay_in_memory_and_go_with_it(little, encoded, tmp_path):
    owner = Owner.new()
    upload = little.owned_by(owner)
    vectors(upload, 100)
    vectors(sampled(upload, 600), 250)
    assert len(encoded) == 72 and not (tmp_path / "cache" / store.FILE).exists()
    forget(owner)
    vectors(upload, 100)
    assert len(encoded) == 144


@small_model
def test_a_hosts_limit_counts_only_new_words(little, encoded):
    token = running.most_words.set(1000)
    with pytest.raises(stylo.StyloError, match="1,000 new words"):
        vectors(little, 100)
    running.most_words.reset(token)
    vectors(little, 100)
    forget()
    token = running.most_words.set(1000)
    assert len(vectors(little, 100)) == 36
    running.most_words.reset(token)


def test_the_store_keeps_the_newest_and_survives_damage(monkeypatch, tmp_path):
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path))
    monkeypatch.setenv("STYLO_CACHE_MB", "1")
    kept = {
        store.Entry.of("model", str(number), Owner("")): np.full(500, number, store.NUMBERS) for number in range(600)
    }
    (tmp_path / store.FILE).write_bytes(b"not a database" * 100)
    assert store.read(list(kept)) == {}
    store.write(kept)
    assert [vector[0] for vector in store.read(list(kept)).values()] == list(range(100, 600))
    assert sqlite3.connect(tmp_path / store.FILE).execute("SELECT count(*) FROM vectors").fetchone() == (500,)


@small_model
def test_a_cluster_encodes_and_the_vectors_come_home(little, monkeypatch, tmp_path):
    from distributed import LocalCluster

    here = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    threads = []
    encode = network.Network.encode
    monkeypatch.setattr(network.Network, "encode", lambda *both: threads.append(threading.get_ident()) or encode(*both))
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path))
    forget()
    with LocalCluster(n_workers=2, processes=False, **here) as local, stylo.cluster(local.scheduler_address):
        remote = vectors(little, 100)
    forget()
    assert np.array_equal(vectors(little, 100), remote)
    assert threads and threading.get_ident() not in threads


@small_model
@pytest.mark.parametrize("features", ["word:1", "char:3-5,word:1-2"])
def test_its_share_does_not_depend_on_the_number_of_other_tables(little, features):
    experiment = Experiment.of(little, stylo.Settings(features, 100, encoder=SMALL))
    squares = [(block.dense() ** 2).sum(axis=1).mean() for block in experiment.design.tables]
    assert squares[-1] / sum(squares) == pytest.approx(families.ENCODER_SHARE, abs=0.001)
    assert "encoder" not in set(coefficients(experiment).family)
    assert not detached(Space.of(experiment.design)).extractors[-1].layering.known.works


@small_model
def test_a_verdict_shades_the_encoders_share_by_passage(little):
    text = invented.prose(1, 9, 330)
    [answer] = stylo.attribute(little, text, background="none", encoder=SMALL)
    assert answer.leader == "Brook" and answer.as_dict()["features"].endswith(",encoder")
    passages = encoder_shading(answer)
    assert "".join(one.text for one in passages) == text and [one.words for one in passages] == [50] * 6 + [30]

    design = answer.model.scorer.space.place(answer.text, answer.model.windows(answer.text))
    weights = answer.model.scorer.coefficients(design, answer.without)[design.edges[-2] :]
    scores = design.tables[-1].times(weights).mean(axis=0) * design.share
    first, second = (little.authors.index(name) for name in answer.pair)
    slope = answer.model.calibration(answer.words).slope
    assert sum(one.pull for one in passages) == pytest.approx((scores[first] - scores[second]) * slope, rel=1e-3)
    whole = answer.window_scores.mean(axis=0)
    assert word_pulls(answer).sum() == pytest.approx((whole[first] - whole[second]) * slope, rel=1e-3)
    assert "encoder" not in set(stylo.strongest_features(answer).family)
    assert "may have read these texts" in stylo.report([answer])


@small_model
def test_a_pack_gives_the_texts_vectors_and_serves_as_a_background(little):
    pack = read_pack(stylo.export(little, features="word:1", block=100, encoder=SMALL), "little")
    from_text = vectors(little, 200)
    assert np.abs(vectors(pack, 200) - from_text).mean() < 0.2 * from_text.std(axis=0).mean()
    assert stylo.attribute(pack, invented.prose(1, 9, 500), background="none", encoder=SMALL)[0].leader == "Brook"
    with pytest.raises(stylo.StyloError, match="no vectors of the encoder FacebookAI/roberta-base"):
        stylo.evaluate(pack, encoder="auto", segment=100)

    others = sampled(invented.others(8), 500)
    for encoder in (SMALL, None):
        background = read_pack(stylo.export(others, features="word:1", encoder=encoder), "others")
        [answer] = stylo.attribute(little, invented.prose(1, 9, 250), background=background, encoder=SMALL)
        assert answer.background["used"] == bool(encoder)


@small_model
def test_large_corpora_are_sampled(little, monkeypatch):
    monkeypatch.setattr(presets, "MOST_WORDS", 1000)
    monkeypatch.setattr(recipe, "MOST_WORDS", 1000)
    long = invented.corpus(2, 2, 12_000)
    assert Experiment.of(long, stylo.Settings(encoder=SMALL)).settings.sample == 10_000
    assert Experiment.of(long, stylo.Settings(encoder=SMALL, sample=11_000)).settings.sample == 11_000
    assert Experiment.of(long, stylo.Settings()).settings.sample is None
    labels = np.arange(4) // 2
    of_authors = recipe.Recipe(sampled(long, 1000), labels, np.arange(4), 1000, stylo.Settings("word:1", encoder=SMALL))
    of_a_trait = replace(of_authors, settings=of_authors.settings.but(target="gender"))
    assert [one.extractors[-1].one_in for one in (of_authors, of_a_trait)] == [1, 4]


@small_model
@pytest.mark.parametrize("fold", [True, False])
def test_the_encoder_ranks_the_candidates_but_the_counts_say_how_like_the_leader_a_text_is(little, fold):
    known = little.having(replace(work, folded=fold) for work in little.works)
    texts = [invented.prose(author, 9, 250) for author in (1, 5)]
    counted, encoded = (stylo.attribute(known, texts, background="none", encoder=one) for one in (None, SMALL))
    for without, with_it in zip(counted, encoded, strict=True):
        assert with_it.window_scores.max(axis=1) == pytest.approx(without.window_scores.max(axis=1), abs=1e-6)
        assert not np.allclose(with_it.window_scores, without.window_scores, atol=1e-4)


def test_common_ground_has_no_encoder(little):
    labels = np.arange(6) // 2
    common = recipe.Recipe(little, labels, np.arange(6), 250, stylo.Settings(encoder="auto"), on_common_ground=True)
    assert not [one for one in common.extractors if isinstance(one, Encoder)] and "encoder" not in common.features


@small_model
def test_a_folder_is_known_by_its_files_and_its_code_never_runs(little, tmp_path):
    folder = Path(shutil.copytree(FILES, tmp_path / "model"))
    before = checkpoints.checkpoint_for(str(folder), "en")
    assert stylo.evaluate(little, encoder=folder, features="encoder", segment=100).segments == 36

    config = json.loads((folder / "config.json").read_text())
    own_code = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(config | own_code))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert checkpoints.checkpoint_for(str(folder), "en").key != before.key
    with pytest.raises(stylo.StyloError, match="no plain text encoder"):
        stylo.evaluate(little, encoder=folder, features="encoder", segment=100)
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").unlink()
    with pytest.raises(stylo.StyloError, match="lacks"):
        stylo.evaluate(little, encoder=folder)


@small_model
def test_a_model_with_only_a_list_of_words_reads_as_with_its_tokenizer(tmp_path):
    folder = Path(shutil.copytree(FILES, tmp_path / "model", ignore=shutil.ignore_patterns("tokenizer.json")))
    texts = [" It was a dark night, and Martin's café was shut."]
    checkpoint = checkpoints.checkpoint_for(str(folder), "en")
    expected = network.network_in(FILES, "whole").encode(texts)
    assert np.array_equal(network.network_in(folder, checkpoint.revision).encode(texts), expected)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """No model is downloaded, and the hub is a port of this machine. Give it the port."""
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # Between its tries.
    return lambda port: monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{port}")


@small_model
def test_a_missing_model_or_network_gets_one_sentence(folder, lab, hub):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub(deaf.getsockname()[1])
        assert "add “--encoder auto” to fetch its 500 MB" in lab("evaluate", folder, "--features", "encoder", status=2)
        assert "cannot be reached" in lab("evaluate", folder, "--encoder", "auto", status=2)
        assert "is no folder" in lab("evaluate", folder, "--encoder", "./nowhere", status=2)

    class NotFound(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub(server.server_port)
        refusal = lab("evaluate", folder, "--encoder", "nobody/nothing", status=2)
        server.shutdown()
    assert "check the name" in refusal


def test_missing_libraries_get_one_sentence(folder, lab, monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: None if name == "torch" else find_spec(name))
    assert "python start.py encoder" in lab("evaluate", folder, "--encoder", "auto", status=2)


def test_words_cannot_be_left_out_of_what_it_reads(little):
    with pytest.raises(stylo.StyloError, match="reads whole passages"):
        stylo.evaluate(little, encoder="auto", segment=100, drop_pronouns=True)


def test_the_bundled_packs_need_nothing_installed():
    program = """
import sys
import stylo_core as stylo
novels = stylo.load("english-12", pack=True)
print(*(stylo.evaluate(novels, segment=250, encoder=encoder).accuracy for encoder in (None, "auto")))
books = stylo.load("eltec-english", pack=True)
print(stylo.evaluate(books, features="encoder", segment=5000, target="gender").macro_recall)
assert not {"torch", "transformers", "tokenizers", "huggingface_hub"} & set(sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=ROOT)
    ngrams, with_encoder, gender = map(float, printed.stdout.split())
    assert with_encoder > ngrams + 0.02 and gender > 0.65


@pytest.mark.parametrize(
    ("system", "index_has_it", "installed"),
    [
        ("darwin", False, [".[encoder]"]),
        ("linux", True, ["torch==2.16.0+cpu", ".[encoder]"]),
        ("linux", False, ["torch==2.16.0+cpu", "uv", "torch==2.16.0", ".[encoder]"]),
    ],
)
def test_the_third_command_keeps_cuda_out(system, index_has_it, installed, monkeypatch, tmp_path):
    asked = []
    result = subprocess.CompletedProcess([], int(not index_has_it))
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(start, "is_usable", lambda: True)
    monkeypatch.setattr(subprocess, "call", lambda command, **options: asked.append(command))
    monkeypatch.setattr(subprocess, "run", lambda command, **options: asked.append(command) or result)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert start.main(["encoder"]) == 0
    assert [command[-1] for command in asked] == [*installed, "install_gensim.py"]
    assert all(command[-3:-1] == ["--torch-backend", "cpu"] for command in asked if command[-1] == start.TORCH)
