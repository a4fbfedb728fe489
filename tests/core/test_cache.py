"""Caches are never wrong, and workers change no number."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace

import invented
import numpy as np
import pytest
from threadpoolctl import threadpool_info

import stylo_core as stylo
from stylo_core.evaluation import sweeps
from stylo_core.evaluation.experiment import Experiment
from stylo_core.io import documents
from stylo_core.io.intake import read_files
from stylo_core.runtime import cache as store
from stylo_core.runtime import disk, jobs, threads
from stylo_core.runtime.cache import cached, forget, size_in_bytes
from stylo_core.runtime.identity import NOBODY, Owner, identify


@cached(on_disk=True)
def zeros(number):
    return np.zeros(5000)


def owners():
    return {owner for pool in store._pools() for key in pool for owner in key.owners or [NOBODY]}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "cache"))
    forget()
    return tmp_path / "cache"


def test_a_changed_text_label_setting_or_release_gives_a_new_answer(cache, corpus, monkeypatch):
    computed, compute = [], Experiment.compute
    monkeypatch.setattr(Experiment, "compute", lambda self: computed.append(1) or compute(self))
    first, *rest = corpus.works
    for one, options in [
        (corpus, {}),
        (corpus, {"seed": 1}),
        *(
            (corpus.having([replace(first, **change), *rest]), {})
            for change in ({"text": first.text + " So."}, {"author": "Brook"})
        ),
    ]:
        for _ in range(2):
            stylo.evaluate(one, **options)
            forget()
    assert len(computed) == 4
    monkeypatch.setattr(disk, "release", lambda: "the next release")
    stylo.evaluate(corpus)
    assert len(computed) == 5


def test_a_second_start_reads_only_the_changed_file(cache, tmp_path, monkeypatch):
    folder = invented.write(tmp_path / "texts", invented.files())
    stylo.load(folder)
    forget()
    read, original = [], documents.read
    monkeypatch.setattr(documents, "read", lambda file: read.append(file) or original(file))
    (folder / "Abbot_Dawn.txt").write_text(invented.prose(0, 9))
    assert stylo.load(folder).works[0].text == invented.prose(0, 9) and len(read) == 1


def test_a_damaged_or_unusable_cache_costs_time_only(cache, corpus, monkeypatch):
    expected = stylo.evaluate(corpus, segment=100).accuracy
    for at, path in enumerate(cache.iterdir()):
        path.write_bytes(path.read_bytes()[:-9] + b"123456789" * (at % 2))
    for place in (cache, next(cache.iterdir()) / "under a file"):
        monkeypatch.setenv("STYLO_CACHE", str(place))
        forget()
        assert stylo.evaluate(corpus, segment=100).accuracy == expected


def test_the_disk_and_memory_stay_within_their_limits(cache, monkeypatch):
    monkeypatch.setenv("STYLO_CACHE_MB", "1")
    monkeypatch.setenv("STYLO_MEMORY_MB", "1")
    monkeypatch.setattr(store, "_pools", store.functools.cache(store._pools.__wrapped__))
    invented.write(cache, {"notes.txt": "Not ours to delete."})
    for number in range(100):
        zeros(number)
        assert (
            sum(path.stat().st_size for path in cache.iterdir())
            <= 1_000_000
            >= sum(pool.currsize for pool in store._pools())
        )
    assert (cache / "notes.txt").exists() and zeros.peek(99) is not None and zeros.peek(0) is None


def test_an_upload_leaves_nothing_on_disk_or_in_the_shared_store(cache):
    private = Owner.new()
    upload = read_files(
        ((file, text.encode()) for file, text in invented.files().items()), name="upload", owner=private
    )
    stylo.sweep(upload, [500, 1000]), stylo.audit(upload), stylo.frequencies_of(upload)
    stylo.report(stylo.attribute(upload, invented.prose(0, 9), background="none"))
    assert not cache.exists() and private in owners() and NOBODY not in owners()
    forget(private)
    assert private not in owners()


def test_a_result_can_wait_for_its_second_use_before_it_takes_memory(cache):
    calls = []
    private = Owner.new()

    @cached(if_repeated=True)
    def doubled(number, owner):
        calls.append(number)
        return 2 * number

    assert doubled(1, private) == 2 and doubled.peek(1, private) is None
    assert [doubled(number, private) for number in (1, 2, 1, 1)] == [2, 4, 2, 2] and calls == [1, 1, 2]
    assert NOBODY not in owners()
    forget(private)
    assert private not in owners()


def test_one_key_is_computed_once_however_many_ask(cache):
    calls = []

    @cached()
    def once():
        time.sleep(0.05)
        calls.append(1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: once(), range(8)))
    assert calls == [1]


def test_processes_that_share_a_cache_or_differ_in_cores_agree(cache, folder):
    line = [
        sys.executable,
        "-m",
        "stylo_core",
        "sweep",
        str(folder),
        "--segment",
        "100,250",
        "--features",
        "char:2",
        "--json",
    ]
    pair = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(2)]
    one_core = (
        {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
        if sys.platform == "linux"
        else {}
    )
    alone = subprocess.run(
        line, env=os.environ | {"STYLO_CACHE": f"{cache}-2"}, capture_output=True, check=True, **one_core
    )
    assert [process.communicate()[0] for process in pair] == [alone.stdout] * 2


def test_an_interrupted_sweep_resumes(cache, corpus):
    plan = [stylo.Settings(segment=size) for size in (100, 250, 500)]
    next(sweeps.run(corpus, plan, parallel=False))
    forget()
    totals = set()
    with jobs.listening(lambda what, done, total: totals.add(total)):
        assert len(list(sweeps.run(corpus, plan))) == 3
    assert totals - {0} == {2}


def test_workers_stop_when_the_listener_ends_the_work():
    started = []

    def endless(number):
        started.append(number)
        for _ in range(2000):
            jobs.checkpoint()
            time.sleep(0.005)
        pytest.fail("a worker ran on")

    def interrupt(*_):
        if started:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), jobs.listening(interrupt):
        threads.each(endless, range(1000))
    assert len(started) <= threads.CORES


def test_work_that_runs_meanwhile_ends_with_its_block():
    began, ended = threading.Event(), threading.Event()

    def endless():
        began.set()
        with contextlib.suppress(CancelledError):
            while True:
                jobs.checkpoint()
                time.sleep(0.005)
        ended.set()

    with threads.meanwhile(endless):
        assert began.wait(30) and not ended.is_set()
    assert ended.wait(30)


def test_every_thread_can_hold_blas_to_one_thread():
    def blas_threads():
        with threads.one_blas_thread:
            return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with ThreadPoolExecutor(1) as pool:
        assert blas_threads() == pool.submit(blas_threads).result() == {1}


def test_what_follows_a_string_is_weighed_in_full():
    assert size_in_bytes(["key", {"counts": np.zeros(1000)}]) > 8000


def test_a_design_is_not_weighed_with_its_corpus_once_for_each_table(corpus):
    design = Experiment.of(corpus, stylo.Settings(features="char:1-6")).design
    assert corpus.nbytes < size_in_bytes(design.extractors) < 2 * corpus.nbytes


def test_keys_tell_apart_whatever_differs(corpus):
    first, *rest = corpus.works
    relabelled = corpus.having([replace(first, author="Other"), *rest])
    values = [1, 1.5, "1", b"1", (1,), None, np.ones(1), np.ones((1, 1)), np.ones(1, int), corpus, relabelled, first]
    assert len({identify(value).digest for value in values}) == len(values)
    assert identify(corpus, labels=False) == identify(relabelled, labels=False)
    with pytest.raises(TypeError):
        identify(lambda: 1)


def test_one_private_work_makes_a_result_private(corpus):
    owner = Owner.new()
    first, *rest = corpus.works
    assert identify([corpus.having([replace(first, owner=owner), *rest])], labels=False).owners == {owner}
