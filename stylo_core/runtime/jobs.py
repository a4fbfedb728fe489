"""Long work: reporting its progress, and spreading it over cores or a cluster through joblib."""

import contextlib
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import Literal

from stylo_core.errors import StyloError

Place = Literal["here", "threads", "processes"]
Listener = Callable[[str, int, int], object]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_on_cluster = ContextVar("on_cluster", default=False)


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Within the block, `listener(what, done, total)` hears of progress. The core itself never prints."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextlib.contextmanager
def until(stopped: threading.Event) -> Iterator[None]:
    """Once the event is set, work in the block raises `CancelledError`: as it begins, or at its next report."""

    def listen(*_: object) -> None:
        if stopped.is_set():
            raise CancelledError

    with listening(listen):
        checkpoint()
        yield


def report(what: str, done: int, total: int) -> None:
    """Tell the listener, if there is one, that so many of a job's steps are done. `what` is like "Counting"."""
    if listener := _listener.get():
        listener(what, done, total)


def checkpoint() -> None:
    """A report without figures: a point at which the listener may end the work, by raising."""
    report("", 0, 0)


@contextlib.contextmanager
def cluster(address: str) -> Iterator[None]:
    """Within a `with` block, run sweeps, comparisons, replications and tagging on a Dask cluster.

    The workers need the same version of Stylo Lab. Work on uploads stays in this process.

    Parameters
    ----------
    address
        The scheduler's, such as "tcp://127.0.0.1:8786".

    Raises
    ------
    StyloError
        If Dask is not installed, or no scheduler answers.

    Examples
    --------
    >>> import stylo_core as stylo
    >>> from distributed import LocalCluster
    >>> on_this_machine = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    >>> with LocalCluster(n_workers=1, processes=False, **on_this_machine) as local:
    ...     with stylo.cluster(local.scheduler_address):
    ...         [score] = stylo.sweep(stylo.load("federalist"), [2000], features="mfw:50")
    >>> score.settings.segment
    2000
    """
    import joblib

    try:
        from distributed import Client
    except ImportError as error:
        raise StyloError(f"A cluster needs Dask; run “{sys.executable} -m pip install distributed”.") from error
    try:
        client = Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise StyloError(f"No Dask scheduler answers at {address}; start one, or check the address.") from error
    token = _on_cluster.set(True)
    try:
        with client, joblib.parallel_config(backend="dask"):
            yield
    finally:
        _on_cluster.reset(token)


def on_cluster() -> bool:
    """Whether this is within a `cluster` block."""
    return _on_cluster.get()


def finished[T](tasks: Sequence[Callable[[], T]], what: str, *, where: Place) -> Iterator[tuple[int, T]]:
    """Run tasks, and report their progress.

    Parameters
    ----------
    tasks
        Functions without arguments. Unless they run "here", they must be fit to pickle.
    what
        The job's name, for `report`.
    where
        "here", one after the other; or on "threads" or "processes", for which a cluster stands in if there is one.

    Yields
    ------
    tuple
        Each task's number and result, as it finishes.
    """
    if not tasks:
        return
    report(what, 0, len(tasks))
    results: Iterator[tuple[int, T]]
    if where == "here" or (len(tasks) == 1 and not on_cluster()):
        results = (_numbered(number, task) for number, task in enumerate(tasks))
    else:
        from joblib import Parallel, delayed

        # Leaving early is how a page gives way to the next move.
        warnings.filterwarnings("ignore", ".*You could benefit from adjusting the input task", UserWarning)
        run = Parallel(-1, prefer=where, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
        results = run(delayed(_numbered)(number, task) for number, task in enumerate(tasks))
    for done, result in enumerate(results, 1):
        yield result
        report(what, done, len(tasks))


def _numbered[T](number: int, task: Callable[[], T]) -> tuple[int, T]:
    return number, task()
