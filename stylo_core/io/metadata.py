"""Labels in one spelling, whatever gave them, and as a table that can be read again."""

import re
import unicodedata
from collections.abc import Mapping

from stylo_core.corpus.work import Corpus
from stylo_core.io.spreadsheet import csv_bytes

Labels = dict[str, str]
"""By column. An empty author marks a questioned text, where an absent one leaves the choice to another source."""

_NOBODY = re.compile(
    r"\W*(?:unknown(?: author)?|anon(?:ymous|yme|ym)?|disputed|questioned|unattributed|inconnu|n/a|(?-i:NA|NULL))?\W*",
    re.I,
)
_MISSING = re.compile(r"[-–—?]*|#?N/A|n/a|NA|NULL|NaN")
# A larger number is a day, as a spreadsheet counts them.
_LAST_YEAR = 2100
_GENDERS = {
    **dict.fromkeys(("f", "female", "w", "woman", "femme", "féminin", "weiblich"), "female"),
    **dict.fromkeys(("m", "male", "man", "homme", "masculin", "männlich"), "male"),
    **dict.fromkeys(("u", "unknown"), ""),
}


def tidy_labels(labels: Mapping[str, str]) -> Labels:
    """Spell labels in one way.

    Parameters
    ----------
    labels
        By column, as a file or a user gave them.

    Returns
    -------
    Labels
        Without those that mean "missing". An unknown author is "", a gender is "female" or "male" where that is
        meant, and a year, from a `date` if need be, is four figures.
    """
    tidy = {column: _one_line(value) for column, value in labels.items()}
    if _NOBODY.fullmatch(tidy.get("author", "absent")):
        tidy["author"] = ""
    if gender := caseless(tidy.get("gender", "")).rstrip("."):
        tidy["gender"] = _GENDERS.get(gender, gender)
    tidy = {column: value for column, value in tidy.items() if column == "author" or not _MISSING.fullmatch(value)}
    date = tidy.get("year") or tidy.get("date", "")
    if date and (year := _year(date)):
        tidy["year"] = year
    elif "year" in tidy and date.isdecimal() and int(date[:9]) > _LAST_YEAR:
        tidy.setdefault("date", tidy.pop("year"))
    return tidy


def _one_line(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).replace("\0", "").split())


def caseless(text: str) -> str:
    """A form in which names that differ only in letter case, Unicode form or apostrophe are equal."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _year(date: str) -> str:
    """The year in `1880.0`, `1,880`, `c. 1880` or `3 May 1880`."""
    without_separator = re.sub(r"^([12])[ ,.'’](?=\d{3}(?:[.,]0+)?$)", r"\1", date)
    years = re.findall(r"(?<!\d)\d{4}(?!\d)", without_separator)
    return years[0] if len(years) == 1 and int(years[0]) <= _LAST_YEAR else ""


def metadata_csv(corpus: Corpus) -> bytes:
    """The labels of a corpus as a table that labels the same files again."""
    columns = ["file", "author", "title", *sorted({column for work in corpus.works for column in work.metadata})]
    return csv_bytes(columns, ([work.label(column) or "" for column in columns] for work in corpus.works))
