"""Every core for kernels that release the interpreter's lock."""

import contextlib
import importlib
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property

from threadpoolctl import OpenBLASController, ThreadpoolController

from stylo_core.runtime import jobs

CORES = os.process_cpu_count() or 1
_BATCHES_PER_CORE = 32
_SECONDS_BETWEEN_CHECKPOINTS = 0.01


def each[A, B](function: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """`function` of each item, in order, computed on every core.

    Each call has a pool of its own, so that calls can nest without waiting for each other. If the caller's listener
    ends the work at a `jobs.checkpoint`, the workers stop at their next.
    """
    return list(in_turn(function, items))


def in_turn[A, B](function: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """As `each`, but gives each result as soon as it and those before it are ready."""
    items = list(items)
    if len(items) < 2 or CORES == 1:
        yield from map(function, items)
        return
    step = len(items) // (_BATCHES_PER_CORE * CORES) + 1
    is_abandoned = threading.Event()

    def run(batch: list[A]) -> list[B]:
        with jobs.until(is_abandoned):
            return [function(item) for item in batch]

    with one_blas_thread, ThreadPoolExecutor(CORES) as pool:
        waiting = deque(pool.submit(run, items[start : start + step]) for start in range(0, len(items), step))
        next_checkpoint = time.monotonic()
        try:
            while waiting:
                if wait([waiting[0]], max(next_checkpoint - time.monotonic(), 0)).done:
                    yield from waiting.popleft().result()
                if time.monotonic() >= next_checkpoint:
                    jobs.checkpoint()
                    next_checkpoint = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS
        finally:
            is_abandoned.set()


@contextlib.contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """During the block, run `work` on another thread. It should put in the cache what the block will ask for later.

    The block's end stops it. A failure is passed over, since whoever asks for the same result meets it again.
    """
    is_over = threading.Event()

    def run() -> None:
        with contextlib.suppress(Exception), jobs.until(is_over):
            work()

    threading.Thread(target=run, name="meanwhile").start()
    try:
        yield
    finally:
        is_over.set()


class _OneBlasThread(contextlib.ContextDecorator):
    """Inside, BLAS runs on the calling thread, and `each` spreads the work.

    NumPy's and SciPy's idle BLAS threads spin, and on few cores that takes more time than they save. One thread also
    adds in one order, so results do not depend on the number of cores.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    @cached_property
    def _controller(self) -> ThreadpoolController:
        importlib.import_module("scipy.linalg")  # It has a BLAS of its own, which must be loaded to be found.
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._controller.limit(limits=1, user_api="blas")
                # Or else threadpoolctl would ignore, in silence, every other thread's change of the limit.
                OpenBLASController.clear_controlling_thread()
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


one_blas_thread = _OneBlasThread()
