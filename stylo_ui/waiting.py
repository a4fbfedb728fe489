"""Work that takes time or may fail: its progress, its turn on a shared server, and what a failure shows."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator

import streamlit as st

from stylo_core.errors import StyloError
from stylo_core.runtime import jobs
from stylo_core.runtime.hosting import whole_number
from stylo_ui.compat import streamlit as compat
from stylo_ui.text import plain

UNEXPECTED = "Something went wrong that should not have; try other settings, and report it with the server's log."
_turns = threading.Semaphore(whole_number("STYLO_JOBS", 2))
_queue: set[object] = set()
"""The pieces of work that are waiting for a turn."""
# Work that is over sooner shows nothing, so that the page does not flicker.
_SECONDS_BEFORE_BAR = 0.2
_SECONDS_BEFORE_CAPTION = 0.5

SECONDS_BETWEEN_DRAWINGS = 0.5
"""How often a table or a chart is drawn again while its scores come in."""


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Show a refusal as a warning, and log any other failure, so that no traceback reaches the page.

    Streamlit's own signals, such as a rerun, are no `Exception` and pass through.
    """
    try:
        yield
    except StyloError as error:
        st.warning(plain(error), icon=":material/info:")
    except Exception:
        logging.getLogger("stylo_lab").exception("A page failed")
        st.error(UNEXPECTED)


@contextlib.contextmanager
def working(what: str, *, heavy: bool = False, quiet: bool = False) -> Iterator[None]:
    """Show the progress of the work in the block. At each of its reports, a newer run of the page can take over.

    Parameters
    ----------
    what
        What is being done, such as "Reading the files".
    heavy
        Take turns with other visitors' heavy work at every report, so that one long job cannot starve the rest.
    quiet
        Show no spinner, whose animation would take a share of a laptop's cores from a slider move.
    """
    progress = _Progress(what, heavy, quiet)
    spinner = contextlib.nullcontext() if quiet else st.spinner(what + "…")
    try:
        with spinner, jobs.listening(progress.report):
            progress.report(what, 0, 0)
            yield
    finally:
        progress.end_turn()
    progress.place.empty()


class _Progress:
    """The listener for one piece of work."""

    def __init__(self, what: str, heavy: bool, quiet: bool) -> None:
        self.place = st.empty()
        self._what = what
        self._heavy = heavy
        self._quiet = quiet
        self._has_turn = False
        self._is_shown = False
        self._started = time.monotonic()

    def report(self, step: str, done: int, total: int) -> None:
        if self._heavy:
            self._wait_for_turn()
        seconds = time.monotonic() - self._started
        if total and seconds > _SECONDS_BEFORE_BAR:
            self.place.progress(done / total, f"{step}: {done} of {total}")
            self._is_shown = True
        elif self._quiet and seconds > _SECONDS_BEFORE_CAPTION and not self._is_shown:
            self.place.caption(self._what + "…")
            self._is_shown = True
        else:
            compat.give_way()

    def end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _turns.release()

    def _wait_for_turn(self) -> None:
        if self._has_turn:
            if not _queue:
                return
            self.end_turn()
            # A semaphore is not fair: without a pause this thread would take its own turn back.
            time.sleep(0.001)
        _queue.add(self)
        try:
            while not _turns.acquire(timeout=1):
                self.place.caption("Waiting for other visitors' work to finish…")
        finally:
            _queue.remove(self)
        self._has_turn = True
