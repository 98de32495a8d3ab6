"""Measure drift: how much of a note's governed code was rewritten since the note changed."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property
from typing import NamedTuple

from kmgen.codelinks.file_kinds import is_own_code
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.core.globs import Globs
from kmgen.git import refs
from kmgen.git.code_files import contents_at
from kmgen.git.code_history import line_changes, renames, steps_between
from kmgen.git.repo import GitError, Repo
from kmgen.graph.history import last_changes
from kmgen.workspace.workspace import Workspace

_DRIFT_THRESHOLD = 0.5
_MIN_LINES = 5


class GoverningNote(NamedTuple):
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


class _Measurement(NamedTuple):
    head: str
    digest: int
    base: str = ""
    """The commit that last changed the note. Empty if history does not show it."""
    date: str = ""
    percent: int = 0
    failed: bool = False


def drifted(
    workspace: Workspace,
    head: str,
    notes: Iterable[GoverningNote],
    cache_name: str = "drift",
    on_skip: Callable[[str], None] = lambda _: None,
) -> dict[str, Drift]:
    """Return the notes that have drifted as of `head`, reusing earlier measurements."""
    repo = workspace.require_repo("Measuring drift")
    cache = workspace.cache(cache_name, refs.history_reach(repo))
    meter, found, new = _DriftMeter(workspace, repo, head), {}, {}
    for note in notes:
        measured = _Measurement(*cache.rows.get(note.path, ("", 0)))
        if measured[:2] != (head, note.digest):
            try:
                measured = meter.update(note, measured)
            except GitError:  # A partial clone lacks the old files.
                measured = _Measurement(head, note.digest, failed=True)
            new[note.path] = tuple(measured)
        if measured.failed:
            on_skip(note.path)
        elif measured.percent:
            found[note.path] = Drift(measured.percent, measured.date)
    cache.update(new)
    return found


class _DriftMeter:
    def __init__(self, workspace: Workspace, repo: Repo, head: str) -> None:
        self._workspace, self._repo, self._head = workspace, repo, head
        self._touched: dict[str, set[str] | None] = {"": None}

    def update(self, note: GoverningNote, old: _Measurement) -> _Measurement:
        is_usable = old.digest == note.digest and not old.failed
        touched = self._touched_since(old.head) if is_usable else None
        if touched is None or note.path in touched:
            base, date = self._last_changes.get(note.path, ("", ""))
            if not base and note.path in self._maybe_out_of_reach:
                return _Measurement(self._head, note.digest, failed=True)
        elif any(map(Globs(note.globs).matches, touched)):
            base, date = old.base, old.date
        else:
            return old._replace(head=self._head)
        percent = self._percent(note, base) if base not in ("", self._head) else 0
        if percent and self._is_being_edited(note):
            percent = 0
        return _Measurement(self._head, note.digest, base, date, percent)

    def _touched_since(self, commit: str) -> set[str] | None:
        if commit not in self._touched:
            steps = steps_between(self._repo, commit, self._head)
            changes = (each for step in steps or () for each in step.changes)
            names = (name for each in changes for name in (each.old, each.new))
            self._touched[commit] = None if steps is None else set(names)
        return self._touched[commit]

    @cached_property
    def _last_changes(self) -> dict[str, tuple[str, str]]:
        return {path: (c.id, c.date) for path, c in last_changes(self._workspace).items()}

    @cached_property
    def _maybe_out_of_reach(self) -> Container[str]:
        """The committed notes of a shallow or partial clone, which may lack their last change."""
        is_cut = refs.shallow_boundary(self._repo) or self._repo.fetched_packs
        return self._workspace.stored(self._head).listing.versions if is_cut else ()

    def _percent(self, note: GoverningNote, base: str) -> int:
        """Return the share of lines rewritten; 0 if small, or if code was only moved or deleted."""
        repo, globs = self._repo, Globs(note.globs)
        places = sorted({fixed_start(glob) for glob in positive(note.globs)})

        def counts(path: str) -> bool:
            return globs.matches(path) and is_own_code(path)

        changes = [c for c in line_changes(repo, base, self._head, places) if counts(c.old)]
        removed = sum(each.removed for each in changes)
        if removed < _MIN_LINES:
            return 0
        total = sum(c.added for c in line_changes(repo, None, base, places) if counts(c.old))
        if removed > total * _DRIFT_THRESHOLD and any(not each.added for each in changes):
            places += [new for old, new in renames(repo, base, self._head).items() if counts(old)]
            changes = [c for c in line_changes(repo, base, self._head, places) if counts(c.old)]
            removed = sum(each.removed for each in changes)
        is_deleted = removed >= total and not any(each.added for each in changes)
        if is_deleted or removed <= total * _DRIFT_THRESHOLD:
            return 0
        return min(100, 100 * removed // total)

    def _is_being_edited(self, note: GoverningNote) -> bool:
        """Return whether the note has uncommitted edits."""
        from kmgen.notes.reader import read_note  # Slow to import, and rarely reached.

        data = contents_at(self._repo, self._head, [note.path]).get(note.path, b"")
        folder = self._workspace.collection_of(note.path).dir
        return read_note(note.path, data, folder).digest != note.digest
