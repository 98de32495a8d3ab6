"""Read HEAD and the uncommitted paths from `git status`."""

from collections.abc import Sequence
from typing import NamedTuple

from kmgen.git.repo import Repo

_MAX_PATHSPECS = 200  # More may not fit on a command line on Windows.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Status(NamedTuple):
    head: str | None
    changed: list[str]
    """Staged, unstaged or untracked."""


def as_pathspec(places: Sequence[str]) -> Sequence[str]:
    """Return a pathspec for these paths: empty (all files) for the root or too many paths."""
    return places if all(places) and len(places) < _MAX_PATHSPECS else ()


def status_of(repo: Repo, places: Sequence[str]) -> Status:
    """Return HEAD, and the paths under `places` that differ from it."""
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
    scope = ("--untracked-files=all", "--ignore-submodules=dirty", "--", *as_pathspec(places))
    head, changed = None, []
    for row in repo.records("status", *options, *scope):
        if row[0] in _FIELDS_BEFORE_PATH:
            changed.append(row.split(" ", _FIELDS_BEFORE_PATH[row[0]])[-1])
        elif row.startswith("# branch.oid ") and not row.endswith("(initial)"):
            head = row.rpartition(" ")[2]
    return Status(head, changed)
