"""Choose a note's date from all the dates that it states."""

import re
from typing import NamedTuple

from kmgen.notes.dialects.dates import Date, find_date
from kmgen.notes.dialects.statements import ELSEWHERE, Statement
from kmgen.notes.dialects.status import StatedStatus
from kmgen.notes.dialects.vocabulary import GRAMMAR, PEOPLE, STATUS_WORDS, find_word, fold
from kmgen.notes.note import RETIRED

DATE_FIELDS = ("accepted_on", "date", "created")


# Where a date was found, from the best place to the worst.
_ACCEPTED_ON, _BESIDE_ACCEPTED, _DATE, _CREATED, _BESIDE_STATUS, _CHANGELOG, _FAR_DOWN = range(7)


class Dating(NamedTuple):
    date: Date | None
    statement: Statement | None
    order: str
    """`dmy` or `mdy`, when any of the note's dates shows it."""


def date_in(statement: Statement) -> Date | None:
    text = _unstruck(statement)
    # In `May 2024 (revised 2025-01-31)` the remark does not complete the date.
    partial = re.match(r"[^(（]*\d{4}[^(（]*(?=[(（])", text)
    return find_date(partial[0] if partial and statement.field in DATE_FIELDS else text)


def _unstruck(statement: Statement) -> str:
    return re.sub(r"~~[^~]*~+|\]\([^)]*\)", " ", statement.value[:300])


def read_date(
    statements: list[Statement], statuses: list[StatedStatus], from_name: str | None
) -> Dating:
    """Choose a date, preferring acceptance, then `date`, then creation, then the file name."""
    dated = [
        (each, date)
        for each in statements
        if each.field in (*DATE_FIELDS, "changelog") and (date := date_in(each))
    ]
    others = [date_in(each) for each in statements if each.field in ("status", *PEOPLE)]
    orders = {date.order for date in (*others, *(date for _, date in dated)) if date} - {""}
    order = orders.pop() if len(orders) == 1 else ""
    ranked = [(_rank(each), each, date) for each, date in dated if each.field != "changelog"]
    ranked += filter(None, map(_beside_status, statuses))
    log = [(each, _in_order(date, order)) for each, date in dated if each.field == "changelog"]
    ranked += _from_changelog([pair for pair in log if pair[1].choices])
    if from_name:
        ranked = [entry for entry in ranked if entry[0] < _CHANGELOG]
    if not ranked:
        return Dating(Date((from_name,)) if from_name else None, None, order)
    _, statement, date = min(ranked, key=lambda entry: entry[0])
    if from_name and (from_name in date.choices or not date.choices):
        date = date._replace(choices=(from_name,))
    return Dating(_in_order(date, order), statement, order)


def _beside_status(status: StatedStatus) -> tuple[int, Statement, Date] | None:
    """Rank a date in a status: `Accepted on DATE` counts, `Accepted (amended DATE)` doesn't."""
    statement = status.statement
    text = _unstruck(statement)
    # `Superseded by ADR-9; was accepted on DATE` still gives the date of the decision.
    steps = re.split(r"[;；。]|(?<!\d)\.\s|\s[·→]\s", text) if status.value in RETIRED else [text]
    for step in steps:
        date = find_date(step)
        if not (date and date.choices) or statement.trust == ELSEWHERE:
            continue
        lead = step[: date.start]
        words = [word for word in fold(lead).split() if word not in GRAMMAR]
        word = find_word(" ".join(words), STATUS_WORDS) if words or step != text else status.value
        if word in ("accepted", "proposed", "rejected"):
            if len(words) <= 1:
                return _BESIDE_ACCEPTED if word == "accepted" else _BESIDE_STATUS, statement, date
            if not re.search(r"[,;.(（—–]\W*\w", lead):
                return _BESIDE_STATUS, statement, date
    return None


def _rank(statement: Statement) -> int:
    if statement.trust == ELSEWHERE:
        return _FAR_DOWN
    return {"accepted_on": _ACCEPTED_ON, "date": _DATE, "created": _CREATED}[statement.field]


def _in_order(date: Date, order: str) -> Date:
    if len(date.choices) == 2 and order:
        return date._replace(choices=(date.choices[order == "mdy"],))
    return date


def _from_changelog(log: list[tuple[Statement, Date]]) -> list[tuple[int, Statement, Date]]:
    """Return the changelog entry that says `accepted`, or else the oldest."""
    accepted = [
        (each, date)
        for each, date in log
        if find_word(" ".join(fold(each.value[date.end :]).split()[:3]), STATUS_WORDS) == "accepted"
        or STATUS_WORDS.get(fold(each.value[: date.start])) == "accepted"
    ]
    oldest = sorted(accepted or log, key=lambda pair: pair[1].choices[0])
    return [(_CHANGELOG, *pair) for pair in oldest[:1]]
