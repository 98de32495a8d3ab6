"""Parsed notes, cached by path and version, so that a run parses only what changed."""

import marshal
from collections.abc import Mapping

from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_NOTES
from kmgen.git.snapshot import Snapshot, Unreadable
from kmgen.notes.note import Note, from_row, to_row
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace


class NoteStore:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._members = workspace, Membership(workspace)
        self._cache = workspace.cache(
            "notes", (workspace.config.patterns, workspace.config.exclude)
        )
        self._in_use: set[str] = set()

    def documents(self, snapshot: Snapshot) -> dict[str, Note]:
        """Return every Markdown document in the snapshot, in order of path."""
        versions = snapshot.listing.versions
        if len(versions) > MAX_NOTES:
            self._check_limit(sum(map(self._members.is_document, versions)))
        keys = {path: versions[path] + path for path in sorted(versions)}
        self._in_use.update(keys.values())
        rows = self._cache.rows
        missing = [p for p, key in keys.items() if key not in rows and self._members.is_document(p)]
        unreadable = self._parse(snapshot, missing, keys) if missing else {}
        return {
            path: from_row(marshal.loads(row)) if row else unreadable[path]
            for path, key in keys.items()
            if (row := rows.get(key)) or path in unreadable
        }

    def read(self, path: str, data: bytes) -> Note:
        # With a warm cache, commands that only read notes never import the Markdown parser.
        from kmgen.notes.reader import read_note

        folder = self._workspace.collection_of(path).dir
        return read_note(path, data, folder, self._workspace.config.patterns)

    def _parse(
        self, snapshot: Snapshot, wanted: list[str], keys: Mapping[str, str]
    ) -> dict[str, Note]:
        """Cache these files. Return the unreadable ones, which may be readable next time."""
        from kmgen.notes.reader import unreadable_note

        unreadable, parsed = {}, {}
        for path, data in snapshot.read(wanted):
            if isinstance(data, Unreadable):
                folder = self._workspace.collection_of(path).dir
                unreadable[path] = unreadable_note(path, data.reason, folder)
            else:
                parsed[keys[path]] = marshal.dumps(to_row(self.read(path, data)))
        self._cache.update(parsed, self._in_use.__contains__)
        return unreadable

    def _check_limit(self, count: int) -> None:
        if count > MAX_NOTES:
            folders = ", ".join(folder or "." for folder in self._workspace.dirs)
            raise KmgenError(
                f"{folders} holds {count:,} Markdown files, over the limit of "
                f"{MAX_NOTES:,} notes. Narrow `dir`, or add to `exclude`, in kmgen.toml."
            )
