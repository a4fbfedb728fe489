"""Findings about dates that gave no year, or a doubtful one."""

from collections.abc import Iterable

from stylo_core.corpus.work import Finding, Work
from stylo_core.text.phrases import listed

_CENTURY = 100
UNREAD_YEAR = "unread year"


def unread_years(works: Iterable[Work]) -> list[Finding]:
    """A finding about the dates that give no year, such as `3/1/80`, or `29281`, which is how Excel stores a day."""
    dates = {work.file: work.label("year") or work.label("date") for work in works if work.year is None}
    unread = {file: date for file, date in dates.items() if date}
    if not unread:
        return []
    example = next(iter(unread.values()))
    message = (
        f"A date such as “{example[:30]}” does not give one year in full, so these works have none "
        f"({listed(list(unread))}); write each year in four figures, in a column named year."
    )
    return [Finding(UNREAD_YEAR, tuple(unread), message)]


def doubtful_years(works: Iterable[Work]) -> list[Finding]:
    """A finding about bare numbers among full dates, far from them all. Excel stores 30 December 1902 as 1095."""
    dated = [(work.file, work.year, work.metadata["date"]) for work in works if work.year and "date" in work.metadata]
    full_years = [year for _, year, date in dated if not date.isdecimal()]
    if not full_years:
        return []
    plausible = range(min(full_years) - _CENTURY, max(full_years) + _CENTURY)
    files = [file for file, year, _ in dated if year not in plausible]
    message = (
        f"A bare number among full dates was read as a year, but may be a spreadsheet's count of days "
        f"({listed(files)}); write each year in a column named year."
    )
    return [Finding(UNREAD_YEAR, tuple(files), message)] if files else []
