"""The commit being made: what it introduces, and the git hook that acts on that.

Most commits touch only code, so all that reads notes is imported once it is needed.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.core.finding import ERROR, Finding
from kmgen.git.change import Change
from kmgen.git.parents import parents_of_commit
from kmgen.git.repo import find_repo
from kmgen.hooks.config import commit_workspace

if TYPE_CHECKING:
    from kmgen.hooks.commit_notes import CommitNotes


class Commit:
    def __init__(self, *, upkeep: bool) -> None:
        repo = find_repo(os.getcwd(), inherit=True)
        if repo is None:
            raise KmgenError("`kmgen hook` runs in a git work tree, and this is none.")
        self.repo, self._upkeep = repo, upkeep
        self.workspace, self._config_problem = commit_workspace(repo)
        self.change = Change(repo, parents_of_commit(repo), staged=True)
        self.snapshot = self.workspace.stored()

    @cached_property
    def touches_graph(self) -> bool:
        touched, folders = self.change.touched, self.workspace.dirs
        if CONFIG_FILE in touched:
            return True
        if "" not in folders:
            return any(paths.is_within_any(path, folders) for path in touched)
        from kmgen.hooks.code_commit import touches_root_graph

        return touches_root_graph(self.workspace, self.snapshot, touched)

    @cached_property
    def notes(self) -> "CommitNotes":
        from kmgen.hooks.commit_notes import CommitNotes

        return CommitNotes(self.workspace, self.snapshot, self.change, upkeep=self.needs_upkeep)

    def passes(self, *, scan_only: bool = False) -> bool:
        """Print what the commit introduces, and say whether it may go ahead."""
        doubts = self.workspace.config.not_understood
        if self._config_problem and self._rewrites_config():
            say(f"error: {self._config_problem}")
            return False
        if self.touches_graph:
            for doubt in doubts:
                warn(f"{doubt} Until then, notes are only scanned for secrets.")
        return report(self._findings(scan_only=scan_only or bool(doubts)))

    def _rewrites_config(self) -> bool:
        return all(CONFIG_FILE in each.written for each in self.change.differences)

    def _findings(self, *, scan_only: bool) -> list[Finding]:
        if self.touches_graph:
            return self.notes.findings(scan_only=scan_only)
        if scan_only or not self.change.touched:
            return []
        from kmgen.hooks.code_commit import code_findings

        return code_findings(self.workspace, self.snapshot, self.change)

    @property
    def needs_upkeep(self) -> bool:
        return self._upkeep and self.touches_graph and not self.workspace.config.not_understood

    def remember(self) -> None:
        if self.touches_graph:
            self.notes.remember()


def run_git_hook(*, merging: bool) -> bool:
    # What is staged in pre-merge-commit would miss the merge commit.
    commit = Commit(upkeep=not merging)
    if not commit.passes():
        retry = "`git add` them, and commit again" if not merging else "then `git commit` the merge"
        say(f"kmgen: nothing was committed. Mend the errors, {retry}.")
        return False
    with ExitStack() as meanwhile:
        is_ready = not commit.needs_upkeep or _keep_up(commit, meanwhile)
        commit.remember()
    return is_ready


def _keep_up(commit: Commit, meanwhile: ExitStack) -> bool:
    if os.environ.get("PRE_COMMIT") == "1":
        from kmgen.hooks.framework import sync_unstaged

        return sync_unstaged(commit)
    from kmgen.hooks.stage import add_upkeep

    return add_upkeep(commit, meanwhile)


def report(findings: Sequence[Finding]) -> bool:
    """Print them, errors last. True if none is an error."""
    for each in sorted(findings, key=lambda each: each.severity == ERROR):
        from kmgen.checks.report import as_line

        print(as_line(each, sys.stdout))
    return all(each.severity != ERROR for each in findings)


def say(text: str) -> None:
    from kmgen.core.terminal import plain

    print(plain(text))


def warn(text: str) -> None:
    say(f"kmgen: warning: {text}")


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 4 else ""
    return ", ".join(names[:3] if more else names) + more
