"""Reading on every core gives what reading on one gives."""

import os
import signal
import subprocess
import sys
import threading
import time

import invented
import pytest

import stylo_core as stylo
from stylo_core.io import documents
from stylo_core.io.formats import TEI
from stylo_core.io.intake import Limits, read_files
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
# Each worker says that it has begun, and then takes a minute.
_STUCK = """
import os, signal, time
from stylo_core.errors import StyloError
from stylo_core.runtime import processes

def wait(number, parent=os.getpid()):
    if os.getpid() != parent:
        os.write(1, b"%d\\n" % os.getpid())
    time.sleep(0.2 if os.getpid() == parent else 60)

# A job in the background inherits the order to ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
processes.CORES = 2
try:
    processes.each_by_pace(wait, range(20), "Waiting")
except (KeyboardInterrupt, StyloError) as error:
    print(repr(error))
"""
_WITHOUT_SEMAPHORES = """
import _multiprocessing, multiprocessing.synchronize, os, time
from stylo_core.runtime import processes

def refuse(*_, **__):
    raise OSError(30, "Read-only file system")

_multiprocessing.SemLock = refuse
processes.CORES = 2
assert processes.each_by_pace(lambda number: time.sleep(0.01) or number, range(80), "Waiting") == list(range(80))
"""
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture
def eager(monkeypatch):
    """Any work is worth workers."""
    monkeypatch.setattr(processes, "CORES", 2)
    for threshold in ("_SECONDS_TO_LEARN_PACE", "_SECONDS_WORTH_FORKING", "_SECONDS_WORTH_NEW_WORKERS"):
        monkeypatch.setattr(processes, threshold, 0)
    monkeypatch.setattr(processes, "_SECONDS_IN_A_TASK", 0)


@only_on_linux
def test_a_lone_thread_hands_slow_work_to_forks_and_keeps_its_order():
    subprocess.run([sys.executable, "-c", _FORKING], check=True)


@only_on_linux
@pytest.mark.parametrize(
    ("stop", "said"),
    [
        (lambda parent, worker: os.killpg(parent, signal.SIGINT), "KeyboardInterrupt"),
        (lambda parent, worker: os.kill(parent, signal.SIGKILL), ""),
        (lambda parent, worker: os.kill(worker, signal.SIGKILL), "memory ran out"),
    ],
    ids=["Ctrl-C", "the parent is killed", "a worker is killed"],
)
def test_forks_end_with_their_parent_and_show_no_traceback(stop, said):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    parent = subprocess.Popen([sys.executable, "-c", _STUCK], start_new_session=True, **pipes)
    workers = [int(parent.stdout.readline()) for _ in range(2)]
    stop(parent.pid, workers[0])
    # The pipes close only when the workers have ended too.
    output, errors = parent.communicate(timeout=30)
    assert said in output and "Traceback" not in errors


@only_on_linux
def test_without_semaphores_the_work_is_done_in_turn():
    subprocess.run([sys.executable, "-c", _WITHOUT_SEMAPHORES], check=True)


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


def test_a_refusal_carries_nothing_but_its_message():
    refusal = documents.read(documents.File(b"<TEI", TEI, fold=True, divided=False))
    assert "TEI" in str(refusal) and not (refusal.__cause__ or refusal.__context__ or refusal.__traceback__)


def test_an_upload_never_leaves_this_process(eager, monkeypatch):
    monkeypatch.setattr(documents, "each_by_pace", None)
    files = [(name, text.encode()) for name, text in invented.files().items()]
    assert len(read_files(files, name="mine", owner=Owner.new()).works) == len(files)


def test_an_upload_past_a_limit_is_refused_before_the_rest_is_read(monkeypatch):
    read, original = [], documents.read
    monkeypatch.setattr(documents, "read", lambda file: read.append(file) or original(file))
    mailbox = "From a@example.org Mon Jan  1 00:00:00 2001\nFrom: a@example.org\n\nSome words here.\n\n" * 30
    files = [(f"{number}.mbox", mailbox.encode() + b"Box %d" % number) for number in range(10)]
    with pytest.raises(stylo.StyloError, match="limit of 50 files"):
        read_files(files, name="mine", owner=Owner.new(), limits=Limits(files=50))
    assert len(read) == 2
