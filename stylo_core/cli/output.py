"""What the commands print: JSON, tables and progress."""

import contextlib
import json
import math
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from stylo_core.runtime import jobs

SECONDS_BETWEEN_REPORTS = 2
PIPED_WIDTH = 200
MOST_WRAPPED_ROWS = 300
"""Rich wraps a table to the terminal, but takes seconds over thousands of rows."""
_CONTROL_CHARACTERS = dict.fromkeys({*range(32), *range(127, 160)} - {ord("\t"), ord("\n")})


def show_json(value: object) -> None:
    """Print one JSON value. JSON has no NaN or infinity, so they become null."""
    print(json.dumps(_finite(value), ensure_ascii=False, indent=1))


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, (list, tuple)):
        return [_finite(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    return value


def printable(text: str) -> str:
    """Text without the control characters by which a file's name or content could steer the terminal."""
    return text.translate(_CONTROL_CHARACTERS)


def say(text: str) -> None:
    """Print a line of the answer, on standard output."""
    print(printable(text))


def warn(text: str) -> None:
    """Print a line about the answer, on standard error."""
    print(printable(text), file=sys.stderr)


def show_table(rows: Iterable[Mapping[str, Any]], *columns: str) -> None:
    """Print rows as an aligned table.

    Parameters
    ----------
    rows
        Each maps a column's name to its value.
    *columns
        The columns to print. By default, those of the first row.
    """
    rows = list(rows)
    if rows and not columns:
        columns = tuple(rows[0])
    headings = [printable(name).replace("_", " ") for name in columns]
    cells = [[_cell(row.get(name)) for name in columns] for row in rows]
    if len(cells) > MOST_WRAPPED_ROWS:
        _print_padded([headings, *cells])
    else:
        _print_wrapped(headings, cells)


def _print_padded(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("   ".join(map(str.ljust, line, widths, strict=True)).rstrip())


def _print_wrapped(headings: list[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for line in cells:
        table.add_row(*line)
    width = None if sys.stdout.isatty() else PIPED_WIDTH
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) <= 1 else f"{value:.1f}"
    return printable(str(value))


@contextlib.contextmanager
def progress() -> Iterator[None]:
    """Report on standard error how far the work inside has come. Quick work stays silent."""
    last_report = time.monotonic()

    def report(what: str, done: int, total: int) -> None:
        nonlocal last_report
        if total and time.monotonic() - last_report > SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            warn(f"{what}: {done} of {total}")

    with jobs.listening(report):
        yield
