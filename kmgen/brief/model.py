"""The data types of a brief."""

from collections.abc import Sequence
from typing import NamedTuple


class BriefNote(NamedTuple):
    path: str
    title: str
    label: str
    """The title with its number, if it has one."""
    kind: str
    status: str | None
    reason: str
    possible: bool
    """True if the note was only inferred, from its text or from history."""
    summary: str
    acceptance: str
    contract: str


class BriefWarning(NamedTuple):
    rule: str
    paths: tuple[str, ...]
    note: str
    message: str


class Brief(NamedTuple):
    notes: tuple[BriefNote, ...]
    """Best first."""
    warnings: tuple[BriefWarning, ...]
    left_out: dict[str, int]
    """How many notes of each kind did not fit the budget."""
    unknown: tuple[str, ...]
    """What could not be checked, and why."""
    budget: int


def join_some(names: Sequence[str], limit: int = 3) -> str:
    """Join the first few names with commas, and count the rest."""
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest
