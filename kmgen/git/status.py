"""Where HEAD is, and what differs from it."""

from collections.abc import Sequence
from typing import NamedTuple

from kmgen.git.repo import Repo

_MOST_PATHSPECS = 200  # More may not fit on a command line on Windows.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Status(NamedTuple):
    head: str | None
    changed: list[str]
    """Staged, unstaged or untracked."""


def as_pathspec(places: Sequence[str]) -> Sequence[str]:
    """Empty, which means everything, if the root is among them or they are too many."""
    return places if all(places) and len(places) < _MOST_PATHSPECS else ()


def status_of(repo: Repo, places: Sequence[str]) -> Status:
    form = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
    reach = ("--untracked-files=all", "--ignore-submodules=dirty", "--", *as_pathspec(places))
    head, changed = None, []
    for row in repo.records("status", *form, *reach):
        if row[0] in _FIELDS_BEFORE_PATH:
            changed.append(row.split(" ", _FIELDS_BEFORE_PATH[row[0]])[-1])
        elif row.startswith("# branch.oid ") and not row.endswith("(initial)"):
            head = row.rpartition(" ")[2]
    return Status(head, changed)
