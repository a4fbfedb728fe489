"""Every core for work that holds the interpreter's lock, and that threads therefore cannot share."""

import contextlib
import functools
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor

from stylo_core.errors import StyloError
from stylo_core.runtime import jobs
from stylo_core.runtime.threads import CORES

_SECONDS_TO_LEARN_PACE = 0.1
_SECONDS_IN_A_TASK = 0.05
_SECONDS_WORTH_FORKING = 0.5
_SECONDS_WORTH_NEW_WORKERS = 3.0
"""They take about a second to import what a forked worker already has."""


def each_by_pace[A, B](function: Callable[[A], B], items: Sequence[A], what: str) -> list[B]:
    """`function` of each item, in order. If its pace shows that the rest would take long, workers take that over.

    Parameters
    ----------
    function, items
        They, and the results, must be fit to pickle. They never leave this machine.
    what
        The job's name, for `jobs.report`.

    Raises
    ------
    StyloError
        If a worker dies.
    """
    # The first item pays for the imports, and so says nothing of the pace.
    results = [function(item) for item in items[:1]]
    started = time.monotonic()
    for timed, item in enumerate(items[1:], 1):
        results.append(function(item))
        seconds = time.monotonic() - started
        pace = seconds / timed
        if seconds > _SECONDS_TO_LEARN_PACE and _is_worth_workers(pace * (len(items) - len(results))):
            step = int(_SECONDS_IN_A_TASK / pace) + 1
            batches = [items[first : first + step] for first in range(len(results), len(items), step)]
            by_batch = _in_workers(functools.partial(_of_each, function), batches, what)
            return results + [result for batch in by_batch for result in batch]
    return results


def _can_fork() -> bool:
    """A fork copies the locks that other threads hold, and macOS's own libraries start threads.

    A daemon, such as a worker of someone's own pool, may have no children.
    """
    # `threading.active_count` would miss the threads that other libraries start by themselves.
    is_only_thread = len(sys._current_frames()) == 1
    return sys.platform == "linux" and is_only_thread and not multiprocessing.current_process().daemon


def _is_worth_workers(seconds: float) -> bool:
    if CORES == 1 or jobs.on_cluster():
        return False
    return seconds > (_SECONDS_WORTH_FORKING if _can_fork() else _SECONDS_WORTH_NEW_WORKERS)


def _in_workers[A, B](function: Callable[[A], B], items: Sequence[A], what: str) -> list[B]:
    try:
        if pool := _forked_pool(min(CORES, len(items))):
            return _map_with_progress(pool, function, items, what)
        # Where no worker can be started, joblib runs the tasks in turn.
        tasks = [functools.partial(function, item) for item in items]
        by_number = dict(jobs.finished(tasks, what, where="processes"))
    except BrokenExecutor as error:
        raise StyloError(
            f"{what} was stopped, since memory ran out or a damaged file crashed it; close other programs, or try "
            "fewer files."
        ) from error
    return [by_number[number] for number in range(len(items))]


def _forked_pool(workers: int) -> Executor | None:
    """None if it is not safe to fork, or if the system has no semaphores, as some containers have not."""
    from concurrent.futures import ProcessPoolExecutor

    if _can_fork():
        with contextlib.suppress(OSError, NotImplementedError):
            return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _end_with_parent)
    return None


def _end_with_parent() -> None:
    """Make a worker end at once, and in silence, on Ctrl-C or when its parent is killed."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _map_with_progress[A, B](pool: Executor, function: Callable[[A], B], items: Sequence[A], what: str) -> list[B]:
    results = []
    with pool:
        for result in pool.map(function, items):
            results.append(result)
            jobs.report(what, len(results), len(items))
    return results


def _of_each[A, B](function: Callable[[A], B], items: Sequence[A]) -> list[B]:
    return [function(item) for item in items]
