"""How much of the code that a note governs was rewritten since the note last changed."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kmgen.codelinks.file_kinds import is_own_code
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.core.globs import Globs
from kmgen.git import refs
from kmgen.git.repo import GitError, Repo
from kmgen.workspace.workspace import Workspace

_MOST = 0.5
_FEWEST_LINES = 5


class Governor(NamedTuple):
    path: str
    globs: tuple[str, ...]
    digest: int


class Drift(NamedTuple):
    percent: int
    since: str
    """The date of the note's last change."""

    def __str__(self) -> str:
        return (
            f"{self.percent}% of the lines that it governs were rewritten or removed "
            f"since it last changed, on {self.since}."
        )


class _Measured(NamedTuple):
    head: str
    digest: int
    base: str = ""
    """The commit that last changed the note; empty where history does not tell."""
    date: str = ""
    percent: int = 0


def drifted(
    workspace: Workspace, head: str, governors: Iterable[Governor], cache_name: str = "drift"
) -> dict[str, Drift]:
    """Those that have drifted by the commit `head`. Each is measured again only when it must be."""
    repo = workspace.require_repo("Measuring drift")
    cache = workspace.cache(cache_name, refs.shallow_edge(repo))
    meter, found, new = _Meter(workspace, repo, head), {}, {}
    for governor in governors:
        measured = _Measured(*cache.rows.get(governor.path, ("", 0)))
        if measured[:2] != (head, governor.digest):
            try:
                measured = meter.update(governor, measured)
            except GitError:  # A partial clone lacks the old files.
                measured = _Measured(head, governor.digest)
            new[governor.path] = tuple(measured)
        if measured.percent:
            found[governor.path] = Drift(measured.percent, measured.date)
    cache.update(new)
    return found


class _Meter:
    def __init__(self, workspace: Workspace, repo: Repo, head: str) -> None:
        self._workspace, self._repo, self._head = workspace, repo, head
        self._touched: dict[str, set[str] | None] = {"": None}

    def update(self, governor: Governor, old: _Measured) -> _Measured:
        touched = self._touched_since(old.head) if old.digest == governor.digest else None
        if touched is None or governor.path in touched:
            base, date = self._last_changes.get(governor.path, ("", ""))
        elif any(map(Globs(governor.globs).matches, touched)):
            base, date = old.base, old.date
        else:
            return old._replace(head=self._head)
        percent = self._percent(governor, base) if base not in ("", self._head) else 0
        if percent and self._is_being_edited(governor):
            percent = 0
        return _Measured(self._head, governor.digest, base, date, percent)

    def _touched_since(self, commit: str) -> set[str] | None:
        from kmgen.git.code_history import steps_between

        if commit not in self._touched:
            steps = steps_between(self._repo, commit, self._head)
            names = (name for step in steps or () for each in step.changes for name in each[1:3])
            self._touched[commit] = None if steps is None else set(names)
        return self._touched[commit]

    @cached_property
    def _last_changes(self) -> dict[str, tuple[str, str]]:
        from kmgen.graph.history import note_histories

        histories = note_histories(self._workspace).items()
        return {path: (h.changed.id, h.changed.date) for path, h in histories if h.changed}

    def _percent(self, governor: Governor, base: str) -> int:
        """0 unless most of it is gone. Code that only moved, or only went, has not drifted."""
        from kmgen.git.code_history import line_changes, renames

        repo, globs = self._repo, Globs(governor.globs)
        places = sorted({fixed_start(glob) for glob in positive(governor.globs)})

        def counts(path: str) -> bool:
            return globs.matches(path) and is_own_code(path)

        changes = [c for c in line_changes(repo, base, self._head, places) if counts(c.old)]
        removed = sum(each.removed for each in changes)
        if removed < _FEWEST_LINES:
            return 0
        total = sum(c.added for c in line_changes(repo, None, base, places) if counts(c.old))
        if removed > total * _MOST and any(not each.added for each in changes):
            places += [new for old, new in renames(repo, base, self._head).items() if counts(old)]
            changes = [c for c in line_changes(repo, base, self._head, places) if counts(c.old)]
            removed = sum(each.removed for each in changes)
        all_gone = removed >= total and not any(each.added for each in changes)
        return 0 if all_gone or removed <= total * _MOST else min(100, 100 * removed // total)

    def _is_being_edited(self, governor: Governor) -> bool:
        from kmgen.git.code_files import contents_at
        from kmgen.notes.reader import read_note

        data = contents_at(self._repo, self._head, [governor.path]).get(governor.path, b"")
        return read_note(governor.path, data, self._workspace.home.dir).digest != governor.digest
