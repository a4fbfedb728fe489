"""Reading tables of word frequencies, and word lists, as R's stylo or a spreadsheet saves them."""

import contextlib
import csv
import math
import re
import statistics
import unicodedata
from pathlib import Path

import numpy as np

from stylo_core.errors import StyloError
from stylo_core.io.formats.plain import decode
from stylo_core.io.frequencies import Frequencies
from stylo_core.io.limits import LIMITS, Tally
from stylo_core.io.pack import is_pack
from stylo_core.io.sheets import names_files
from stylo_core.text.garbling import refuse_garbled

# R's write.table quotes names, and escapes a quotation mark inside one with a backslash.
_FIELD = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
_NUMBER = re.compile(r"\+?(?:\d+[.,]?\d*|[.,]\d+)(?:[Ee][-+]?\d{1,3})?\s*%?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COUNT_AFTER = re.compile(r"(?<=\D)[\t,;] *\d[\d.,]*%?$")
_LAST_HEADER_ROW = 30
_TOTAL = re.compile(r"(?:grand[ ._]?)?totals?|sum|summe|gesamt(?:ergebnis)?|total général|totale|итого", re.I)
EXTENSIONS = (".txt", ".csv", ".tsv", "")
_LONGEST_CELL = 50
_NUMBERS_AT_END = re.compile(rb"[\d\s.,;]{100}")
_SAMPLE_BYTES = 20_000


def is_table(path: Path) -> bool:
    """Whether a file that stands for a whole corpus is a frequency table. One text file is no corpus, so it must be."""
    if not path.is_file() or path.suffix.lower() not in EXTENSIONS:
        return False
    Tally(LIMITS).add_bytes(path.name, path.stat().st_size)
    if is_pack(path):
        return False
    return path.suffix.lower() == ".txt" or holds_frequencies(path.read_bytes())


def holds_frequencies(data: bytes) -> bool:
    """Whether a file is mostly numbers in rows, and so neither prose, a table of texts nor metadata."""
    opening = data[:_SAMPLE_BYTES]
    digits = len(opening) - len(opening.translate(None, b"0123456789"))
    # The names of some thousand texts may fill the opening, so the end is looked at too.
    has_few_digits = 20 * digits < len(opening)
    if has_few_digits and not _NUMBERS_AT_END.search(data[-200:]):
        return False
    with contextlib.suppress(StyloError):
        header, *body = _rows(data)
        numbers = [bool(_NUMBER.fullmatch(cell)) for row in body for cell in row[1:]]
        has_labels = {"text", "year", "author"} & {cell.lower() for cell in header[1:]} or names_files(header)
        is_terse = all(len(cell) < _LONGEST_CELL for row in body for cell in row)
        is_mostly_numbers = 2 * sum(numbers) > len(numbers)
        has_several_texts = len(numbers) > len(body)
        return is_terse and not has_labels and is_mostly_numbers and has_several_texts
    return False


def read_table(data: bytes, name: str) -> Frequencies:
    """Read a frequency table.

    Parameters
    ----------
    data
        In stylo's own format, or the same table saved from a spreadsheet, with or without totals.
    name
        What a message calls the file.

    Returns
    -------
    Frequencies
    """
    header, *body = _rows(data)
    width = statistics.mode(map(len, body)) - 1 if body else 0
    texts = header[-width:]
    if fault := _layout_fault(header, body, width) or _cell_fault(texts, body) or _thousands_fault(body):
        raise StyloError(f"{name} {fault}.")
    words = [row[0] for row in body]
    refuse_garbled(" ".join(words), name)
    values = np.array([[_number(cell) for cell in row[1:]] for row in body])
    return Frequencies(texts, words, values.T)


def _rows(data: bytes) -> list[list[str]]:
    """The header and what follows it, without titles, comments, totals, or empty rows and columns."""
    lines = [line for line in _lines(data) if line.strip(" \t,;\xa0") and not re.match(r"#+(?: |$)", line)]
    separator = _separator(lines[-1]) if lines else None
    if separator:
        rows = [[cell.strip() for cell in row] for row in _delimited(lines, separator)]
    else:
        rows = [_fields(line) for line in lines]
    filled = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    rows = [[row[column] for column in filled if column < len(row)] for row in rows]
    if not rows:
        return [[]]
    width = statistics.mode(map(len, reversed(rows))) - 1
    full_rows = (index for index, row in enumerate(rows[:_LAST_HEADER_ROW]) if sum(map(bool, row)) >= width)
    header, *body = rows[next(full_rows, 0) :]
    return _without_totals(header, body, is_spreadsheet=bool(separator))


def _fields(line: str) -> list[str]:
    return [bare or quoted.replace('\\"', '"').strip() for quoted, bare in _FIELD.findall(line)]


def _without_totals(header: list[str], body: list[list[str]], is_spreadsheet: bool) -> list[list[str]]:
    """Drop a column of totals, and a first or last row of them. "total" and "sum" are words too."""
    # Columns are counted from the right, since stylo's header is one field short.
    total_columns = [index for index, name in enumerate(header, -len(header)) if _TOTAL.fullmatch(name)]
    rows = []
    for row in (header, *body):
        rows.append([cell for index, cell in enumerate(row, -len(row)) if index not in total_columns])

    for index in (-1, 1):
        if len(rows) <= 2 or not rows[index] or not _TOTAL.fullmatch(rows[index][0]):
            continue
        row = rows[index]
        is_capitalised_footer = is_spreadsheet and index == -1 and not row[0].islower()
        others = [other for other in rows[1:] if other is not row]
        if is_capitalised_footer or _adds_up(row, others):
            del rows[index]
    return rows


def _adds_up(total: list[str], others: list[list[str]]) -> bool:
    """Whether a row's last number is at least the sum of those above it, which no word's frequency is."""
    cells = [row[-1] for row in (total, *others) if row]
    if not all(map(_NUMBER.fullmatch, cells)):
        return False
    numbers = [_number(cell) for cell in cells]
    return numbers[0] >= 0.99 * sum(numbers[1:]) > 0


def _lines(data: bytes) -> list[str]:
    return unicodedata.normalize("NFC", decode(data)).splitlines()


def _separator(line: str) -> str | None:
    """The tab, semicolon or comma between a line's fields, or None where spaces part them."""
    outside_quotes = _FIELD.sub(r"\2", line)
    sign = next((sign for sign in "\t;," if sign in outside_quotes), None)
    if not sign:
        return None
    # With decimal commas, spaces part more fields than the commas would.
    most_fields = line.count(sign) + 1 + (sign == "\t")
    return sign if line.count("\t") > 1 or len(_FIELD.findall(line)) <= most_fields else None


def _delimited(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator))
    except csv.Error:  # A cell of prose, too long for any table of frequencies.
        return []


def _layout_fault(header: list[str], body: list[list[str]], width: int) -> str:
    words = [row[0] for row in body if row]
    has_words = len(words) == len(body) and all(words) and not all(map(_NUMBER.fullmatch, words))
    has_numbers = any(_NUMBER.fullmatch(cell) for row in body for cell in row[1:])
    if width < 2 or len(header) - width not in (0, 1) or not has_words or not has_numbers:
        return (
            "is not a frequency table; give one with the texts' names on top, then a word and one number a text in "
            "each row"
        )
    texts = header[-width:]
    if len(header) > width and header[0] and all(map(_NUMBER.fullmatch, texts)) and not "".join(texts).isdecimal():
        return "begins with numbers; put a row with the texts' names on top"
    if all(re.search(r"\w_\w", word) for word in words) and not any(re.search(r"\w_\w", text) for text in texts):
        return f"seems to have a text in each row, such as “{words[0]}”; transpose it, so that each row is a word"
    return ""


def _cell_fault(texts: list[str], body: list[list[str]]) -> str:
    for word, *cells in body:
        if len(cells) != len(texts):
            return f"has {len(texts)} texts, but the row of “{word}” has {len(cells)}; give one number a text"
        for text, cell in zip(texts, cells, strict=True):
            if not _NUMBER.fullmatch(cell) or math.isinf(_number(cell)):
                found = f"“{cell[:30]}”" if cell else "an empty cell"
                return f"has {found} for “{word}” in {text}; put a frequency there, or 0 if the word is absent"
    return ""


def _thousands_fault(body: list[list[str]]) -> str:
    """Refuse cells like 1,234 among whole counts in the hundreds, where they more likely mean thousands."""
    cells = [cell for row in body for cell in row[1:]]
    marked = [cell for cell in cells if not cell.isdecimal()]
    if marked and all(map(_THOUSANDS.fullmatch, marked)) and max(map(_number, cells)) >= 100:
        return f"has “{marked[0]}”, which may be thousands or a fraction; save it without thousands separators"
    return ""


def _number(cell: str) -> float:
    return float(cell.rstrip("%").replace(",", "."))


def read_word_list(data: bytes) -> list[str]:
    """A word in each line, perhaps with its count after it, or all the words in one line with commas between."""
    lines = [line for line in map(str.strip, _lines(data)) if line and not line.startswith("#")]
    if len(lines) == 1:
        lines = [word for word in re.split(r"\s*[,;\t]\s*", lines[0]) if word] or lines
    return [_COUNT_AFTER.sub("", line).rstrip(",;").strip('"') or line for line in lines]
