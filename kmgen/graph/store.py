"""Parsed notes, cached by path and version, so that a run parses only what changed."""

import marshal
import re
from collections.abc import Mapping
from functools import partial

from kmgen.core.errors import KmgenError
from kmgen.core.finding import unchecked
from kmgen.core.limits import MAX_NOTES
from kmgen.core.parallel import map_on_all_cores
from kmgen.core.progress import Progress, silent
from kmgen.git import content
from kmgen.git.content import SKIPPED, Unreadable
from kmgen.git.snapshot import Snapshot
from kmgen.notes.note import Note, from_row, to_row
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

_IDENT = rb"\$Id: \w+ \$"
_FROM_STORED = ("title", "label", "summary", "format_1_summary", "digest", "decision_digest")
_NOT_ENFORCED = (
    "Its `enforce` and `forbid` rules are not enforced, because it is encrypted. Move them."
)


def why_skipped(note: Note) -> str | None:
    """Return why this clone does not have a note's text, or None if it does."""
    for each in note.findings:
        if (each.rule, each.subject) == ("unreadable-file", SKIPPED):
            return each.message
    return None


def _settings(workspace: Workspace) -> object:
    config = workspace.config
    return config.patterns, config.exclude, config.words


class NoteStore:
    def __init__(
        self, workspace: Workspace, name: str = "notes", progress: Progress = silent
    ) -> None:
        self._workspace, self._members, self._progress = workspace, Membership(workspace), progress
        self._cache = workspace.cache(name, _settings(workspace))
        self._in_use: set[str] = set()
        self._encrypted: set[str] = set()
        self._with_ident: set[str] = set()

    def for_workspace(self, other: Workspace) -> "NoteStore":
        """Return a store for an earlier config, which leaves this one's cache as it is."""
        own = self._workspace
        is_alike = other.dirs == own.dirs and _settings(other) == _settings(own)
        return self if is_alike else NoteStore(other, "earlier-notes")

    def documents(self, snapshot: Snapshot) -> dict[str, Note]:
        """Return every Markdown document in the snapshot, in order of path."""
        versions = snapshot.listing.versions
        if len(versions) > MAX_NOTES:
            self._check_limit(sum(map(self._members.is_document, versions)))
        keys = {path: versions[path] + path for path in sorted(versions)}
        self._in_use.update(keys.values())
        self._with_ident |= {p for p, each in snapshot.listing.converted.items() if each.ident}
        rows = self._cache.rows
        missing = [p for p, key in keys.items() if key not in rows and self._members.is_document(p)]
        unreadable = self._parse(snapshot, missing, keys) if missing else {}
        documents = {
            path: from_row(marshal.loads(row)) if row else unreadable[path]
            for path, key in keys.items()
            if (row := rows.get(key)) or path in unreadable
        }
        converted = {p: each for p, each in snapshot.listing.converted.items() if p in documents}
        self._encrypted |= snapshot.filters.encrypted(converted)
        documents.update({path: self._hide_encrypted(documents[path]) for path in converted})
        return documents

    def read(self, path: str, data: bytes) -> Note:
        return self._hide_encrypted(self._read(path, content.stand_in(data) or data))

    def _hide_encrypted(self, note: Note) -> Note:
        """Make an encrypted note a draft, which nothing quotes or publishes."""
        if note.path not in self._encrypted:
            return note
        skipped = [unchecked(note.path, _NOT_ENFORCED)] if note.rules else []
        return note._replace(draft=True, findings=(*note.findings, *skipped))

    def _read(self, path: str, data: bytes | Unreadable) -> Note:
        # With a warm cache, commands that only read notes never import the Markdown parser.
        from kmgen.notes.reader import read_note, unreadable_note

        folder = self._workspace.collection_of(path).dir
        if isinstance(data, bytes):
            patterns, words = self._workspace.config.patterns, self._workspace.config.words
            note = read_note(path, data, folder, patterns, words)
            if path in self._with_ident:
                # Links keep their places in the file, but what is quoted is the stored text.
                stored = read_note(path, re.sub(_IDENT, b"$Id$", data), folder, patterns, words)
                return note._replace(**{name: getattr(stored, name) for name in _FROM_STORED})
            return note
        note = unreadable_note(path, data.reason, folder)
        if data.skipped:
            return note._replace(findings=(note.findings[0]._replace(subject=SKIPPED),))
        return note

    def _parse(
        self, snapshot: Snapshot, wanted: list[str], keys: Mapping[str, str]
    ) -> dict[str, Note]:
        """Cache these files. Return the unreadable ones, which may be readable next time."""
        unreadable, files = {}, []
        for path, data in snapshot.read(wanted):
            if isinstance(data, Unreadable):
                unreadable[path] = self._read(path, data)
            else:
                files.append((path, data))
        rows = map_on_all_cores(
            lambda file: (keys[file[0]], marshal.dumps(to_row(self._read(*file)))),
            files,
            partial(self._progress, "Reading notes"),
        )
        self._cache.update(dict(rows), self._in_use.__contains__)
        return unreadable

    def _check_limit(self, count: int) -> None:
        if count > MAX_NOTES:
            folders = ", ".join(folder or "." for folder in self._workspace.dirs)
            raise KmgenError(
                f"{folders} holds {count:,} Markdown files, over the limit of "
                f"{MAX_NOTES:,} notes. Narrow `dir`, or add to `exclude`, in kmgen.toml."
            )
