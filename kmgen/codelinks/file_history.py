"""First-parent history of each file: its renames, its change count, and notes added with it."""

import copy
from collections.abc import Iterable
from typing import Any

from kmgen.core import paths
from kmgen.git import refs
from kmgen.git.code_history import Step, all_steps, steps_between
from kmgen.git.repo import Repo
from kmgen.workspace.workspace import Workspace

MAX_RELATED_FILES = 50
_OFTEN_SHARE, _OFTEN_MIN_COMMITS = 0.05, 5
# Branches rarely fork further back than this, so switching to one replays little.
_CHECKPOINT_DEPTH = 500

NoteCommit = tuple[str, list[int], list[tuple[int, bool]]]
"""A commit, the Markdown files that it added, and `(file, is_new)` for its other files."""


class FileHistory:
    """Files are identified by number, so that a rename changes only one entry."""

    def __init__(self, saved: dict[str, Any] | None = None) -> None:
        self.head, self.commits = "", 0
        self.numbers: dict[str, int] = {}
        """The files that exist at `head`."""
        self.former: dict[str, int] = {}
        self.changes: list[int] = []
        self.note_commits: list[NoteCommit] = []
        vars(self).update(saved or {})

    def changes_often(self, path: str) -> bool:
        """Return whether a file changes too often to be related to any one note."""
        count = self.changes[self.numbers[path]] if path in self.numbers else 0
        return count >= _OFTEN_MIN_COMMITS and count > self.commits * _OFTEN_SHARE

    def replay(self, steps: Iterable[Step], boundary: list[str]) -> None:
        for step in steps:
            self.head, self.commits = step.commit, self.commits + 1
            # Remove all old names first, since one commit may swap two files.
            left = {
                each.old: self.numbers.pop(each.old)
                for each in step.changes
                if each.status in "DR" and each.old in self.numbers
            }
            self.former.update(left)
            notes, others = [], []
            for status, old, new, _ in step.changes:
                if status != "D":
                    number = self._count(new, left.get(old) if status == "R" else None)
                    if not paths.is_document(new):
                        others.append((number, status == "A"))
                    elif status == "A":
                        notes.append(number)
            small = len(step.changes) <= MAX_RELATED_FILES
            if notes and others and small and step.commit not in boundary:
                self.note_commits.append((step.commit, notes, others))

    def _count(self, path: str, number: int | None) -> int:
        if number is None:
            number = self.numbers.get(path, len(self.changes))
        if number == len(self.changes):
            self.changes.append(0)
        self.numbers[path] = number
        self.changes[number] += 1
        return number


def file_history_at(workspace: Workspace, repo: Repo, head: str) -> FileHistory:
    """Return the history up to `head`, reading only the commits that are not cached."""
    boundary = refs.shallow_boundary(repo)
    cache = workspace.cache("file-history", refs.history_reach(repo))
    for name in ("latest", "checkpoint"):
        history = FileHistory(cache.rows.get(name))
        steps = steps_between(repo, history.head, head) if history.head else None
        if steps is not None:
            break
    else:
        history, steps = FileHistory(), all_steps(repo, head)
    if len(steps) > _CHECKPOINT_DEPTH:
        history.replay(steps[:-_CHECKPOINT_DEPTH], boundary)
        cache.update({"checkpoint": copy.deepcopy(vars(history))})
    if steps:
        history.replay(steps[-_CHECKPOINT_DEPTH:], boundary)
        cache.update({"latest": vars(history)})
    return history
