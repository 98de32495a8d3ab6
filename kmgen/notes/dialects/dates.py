"""Parse dates in common formats. An ambiguous date keeps both readings."""

import datetime
import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from kmgen.notes.dialects.vocabulary import MONTHS, fold

_WORD = r"([^\W\d_]{3,12})\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_GAP = r"(?:[ ,/-]{1,3}(?:de |of )?)"
_TIME = r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)[.\d]*)? ?(?:([+-]\d\d):?(\d\d)?)?)?"


class Date(NamedTuple):
    choices: tuple[str, ...]
    """One date; or day-first and month-first; or none, when it is impossible."""
    order: str = ""
    """`dmy` or `mdy`, when this date shows which its writer uses."""
    moment: str = ""
    start: int = 0
    end: int = 0


def iso_date(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat() if year >= 1000 else None
    except ValueError:
        return None


def _one(year: str, month: str | int, day: str) -> Date:
    date = iso_date(int(year), int(month), int(day))
    return Date((date,) if date else ())


def _year_first(found: re.Match[str]) -> Date:
    date = _one(found[1], found[2], found[3])
    if not (date.choices and found[4]):
        return date
    hours, minutes, seconds = (int(found[n] or 0) for n in (4, 5, 6))
    zone = int(found[7] or 0) * 60 + int(f"{(found[7] or '+')[0]}{found[8] or 0}")
    since_midnight = datetime.timedelta(hours=hours, minutes=minutes - zone, seconds=seconds)
    try:
        moment = datetime.datetime.fromisoformat(date.choices[0]) + since_midnight
    except OverflowError:
        return date
    return date._replace(moment=f"{moment.isoformat()}Z")


def _year_last(found: re.Match[str]) -> Date | None:
    first, separator, second, year = int(found[1]), found[2], int(found[3]), found[4]
    if len(year) == 2 and (separator == "-" or len(found[1] + found[3]) < 3):
        return None
    full_year = int(year) + (2000 if len(year) == 2 else 0)
    day_first, month_first = iso_date(full_year, second, first), iso_date(full_year, first, second)
    if day_first and month_first:
        return Date(
            (day_first,) if separator == "." or first == second else (day_first, month_first)
        )
    if day_first or month_first:
        return Date((day_first or month_first or "",), "dmy" if day_first else "mdy")
    return Date(())


def _named(year: int, month: int, day: int) -> Callable[[re.Match[str]], Date | None]:
    def read(found: re.Match[str]) -> Date | None:
        number = _month(fold(found[month]))
        return _one(found[year], number, found[day]) if number else None

    return read


@functools.cache
def _month(word: str) -> int | None:
    months = {month for name, month in MONTHS.items() if name.startswith(word)}
    in_order = list(dict.fromkeys(MONTHS.values()))
    return in_order.index(months.pop()) + 1 if len(months) == 1 else None


_FORMS: tuple[tuple[str, Callable[[re.Match[str]], Date | None]], ...] = (
    (rf"(\d{{4}}) ?[-/.年년‑–] ?(\d\d?) ?[-/.月월‑–] ?(\d\d?){_TIME}", _year_first),
    (r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)", _year_last),
    (rf"{_DAY}{_GAP}{_WORD}{_GAP}(\d{{4}})", _named(3, 2, 1)),
    (rf"\b{_WORD}{_GAP}{_DAY}{_GAP}(\d{{4}})", _named(3, 1, 2)),
    (rf"(\d{{4}}){_GAP}{_WORD}{_GAP}{_DAY}", _named(1, 2, 3)),
    (r"令和(\d\d?)年(\d\d?)月(\d\d?)", lambda at: _one(str(2018 + int(at[1])), at[2], at[3])),
    (r"((?:19|20)\d\d)([01]\d)([0-3]\d)", lambda found: _one(found[1], found[2], found[3])),
)
_MAY_BE_DATE = re.compile(r"\d(?:\d{3}|[./-] ?\d\d?[./-] ?\d\d|年\d)")


def find_date(text: str) -> Date | None:
    """Find the first complete date in a short text. Partial dates like `May 2024` are ignored."""
    text = text[:200]
    if not _MAY_BE_DATE.search(text):
        return None
    best: Date | None = None
    for pattern, read in _FORMS:
        for found in re.finditer(rf"(?<![\dvV])(?<!\d[./-]){pattern}(?!\d)", text):
            if date := read(found):
                if best is None or found.start() < best.start:
                    best = date._replace(start=found.start(), end=found.end())
                break
        if best and not re.search(r"\d", text[: best.start]):
            break
    return best


def without_dates(text: str) -> str:
    """Replace the dates in a text with spaces."""
    while date := find_date(text):
        text = text[: date.start] + " " * (date.end - date.start) + text[date.end :]
    return text
