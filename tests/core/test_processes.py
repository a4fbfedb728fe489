"""Reading on every core gives what reading on one gives."""

import os
import subprocess
import sys
import threading
import time

import invented
import pytest

import stylo_core as stylo
from stylo_core.io import documents
from stylo_core.io.intake import read_files
from stylo_core.runtime import jobs, processes
from stylo_core.runtime.cache import forget
from stylo_core.runtime.identity import Owner

# pytest's own threads would rule out a fork, so this runs in a process of its own.
_FORKING = """
import os, sys, time
from stylo_core.runtime import processes

def slowly(number):
    time.sleep(0.01)
    return number, os.getpid()

processes.CORES = 2
numbers, workers = zip(*processes.each_by_pace(slowly, range(100), "Waiting"))
assert numbers == tuple(range(100)) and workers[0] == os.getpid() != workers[-1] and "joblib" not in sys.modules
"""


@pytest.fixture
def eager(monkeypatch):
    """Any work is worth workers."""
    monkeypatch.setattr(processes, "CORES", 2)
    for threshold in ("_SECONDS_TO_LEARN_PACE", "_SECONDS_WORTH_FORKING", "_SECONDS_WORTH_NEW_WORKERS"):
        monkeypatch.setattr(processes, threshold, 0)
    monkeypatch.setattr(processes, "_SECONDS_IN_A_TASK", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_lone_thread_hands_slow_work_to_forks_and_keeps_its_order():
    subprocess.run([sys.executable, "-c", _FORKING], check=True)


def test_quick_work_stays_in_this_process():
    assert processes.each_by_pace(lambda _: os.getpid(), range(1000), "Counting") == [os.getpid()] * 1000


def test_a_process_with_other_threads_is_never_forked(eager, monkeypatch):
    monkeypatch.setattr(jobs, "finished", lambda tasks, *_, **__: enumerate(task() for task in tasks))
    monkeypatch.setattr(os, "fork", None, raising=False)
    other = threading.Thread(target=time.sleep, args=(0.5,))
    other.start()
    assert processes.each_by_pace(abs, range(0, -5, -1), "Counting") == [0, 1, 2, 3, 4]
    other.join()


def test_workers_give_the_same_works_and_the_same_reasons(tmp_path, monkeypatch, request):
    files = invented.files() | {"Zed_Broken.rtf": "\0\1", "Zed_Blank.txt": "?!", "Zed_Bad.xml": "<TEI"}
    folder = invented.write(tmp_path / "texts", files)
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "first"))
    forget()
    here = stylo.load(folder)

    request.getfixturevalue("eager")
    monkeypatch.setenv("STYLO_CACHE", str(tmp_path / "second"))
    forget()
    reports = []
    with jobs.listening(lambda what, *_: reports.append(what)):
        by_workers = stylo.load(folder)
    assert "Reading" in reports and len(here.skipped) == 3
    assert (by_workers.works, by_workers.skipped) == (here.works, here.skipped)


def test_an_upload_never_leaves_this_process(eager, monkeypatch):
    monkeypatch.setattr(documents, "each_by_pace", None)
    files = [(name, text.encode()) for name, text in invented.files().items()]
    assert len(read_files(files, name="mine", owner=Owner.new()).works) == len(files)
