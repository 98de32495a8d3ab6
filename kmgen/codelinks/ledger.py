"""Each file's story along first parents: its names, how often it changed, what it came with."""

import copy
from collections.abc import Iterable
from typing import Any

from kmgen.core import paths
from kmgen.git import refs
from kmgen.git.code_history import Step, all_steps, steps_between
from kmgen.git.repo import Repo
from kmgen.workspace.workspace import Workspace

LARGEST_LANDING = 50
_BUSY_SHARE, _BUSY_FROM = 0.05, 5
# Branches rarely fork further back than this, so switching to one replays little.
_CHECKPOINT_DEPTH = 500

Landing = tuple[str, list[int], list[tuple[int, bool]]]
"""A commit, the Markdown that it added, and its other files with whether each was new."""


class Ledger:
    """Files go by number, so that a rename changes one entry."""

    def __init__(self, saved: dict[str, Any] | None = None) -> None:
        self.head, self.commits = "", 0
        self.numbers: dict[str, int] = {}
        """The files that exist at `head`."""
        self.former: dict[str, int] = {}
        self.changes: list[int] = []
        self.landings: list[Landing] = []
        vars(self).update(saved or {})

    def is_busy(self, path: str) -> bool:
        """A file that changes with everything says nothing about any one note."""
        count = self.changes[self.numbers[path]] if path in self.numbers else 0
        return count >= _BUSY_FROM and count > self.commits * _BUSY_SHARE

    def replay(self, steps: Iterable[Step], edge: list[str]) -> None:
        for step in steps:
            self.head, self.commits = step.commit, self.commits + 1
            # All old names are given up first: one commit may swap two.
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
                    if not paths.is_markdown(new):
                        others.append((number, status == "A"))
                    elif status == "A":
                        notes.append(number)
            small = len(step.changes) <= LARGEST_LANDING
            if notes and others and small and step.commit not in edge:
                self.landings.append((step.commit, notes, others))

    def _count(self, path: str, number: int | None) -> int:
        if number is None:
            number = self.numbers.get(path, len(self.changes))
        if number == len(self.changes):
            self.changes.append(0)
        self.numbers[path] = number
        self.changes[number] += 1
        return number


def ledger_at(workspace: Workspace, repo: Repo, head: str) -> Ledger:
    """Reads only the commits that came since the last call, where it can."""
    edge = refs.shallow_edge(repo)
    cache = workspace.cache("ledger", edge)
    for name in ("latest", "checkpoint"):
        ledger = Ledger(cache.rows.get(name))
        steps = steps_between(repo, ledger.head, head) if ledger.head else None
        if steps is not None:
            break
    else:
        ledger, steps = Ledger(), all_steps(repo, head)
    if len(steps) > _CHECKPOINT_DEPTH:
        ledger.replay(steps[:-_CHECKPOINT_DEPTH], edge)
        cache.update({"checkpoint": copy.deepcopy(vars(ledger))})
    if steps:
        ledger.replay(steps[-_CHECKPOINT_DEPTH:], edge)
        cache.update({"latest": vars(ledger)})
    return ledger
