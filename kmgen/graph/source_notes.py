"""One source's notes, read in its own dialect, with their links resolved within it."""

import os
from typing import Any, NamedTuple

from kmgen.core.cache import Cache
from kmgen.notes.note import Note, from_row, to_row
from kmgen.workspace.collection import Source
from kmgen.workspace.workspace import Workspace


class SourceNotes(NamedTuple):
    notes: dict[str, Note]
    """By their paths here, `NAME:/PATH`. Drafts and private notes are left out."""
    files: dict[str, str]
    """The blob id of each fetched file."""
    keys: dict[str, str]
    """The path that each `PREFIX:NUMBER` means. It is empty if the number is ambiguous."""
    urls: dict[str, tuple[tuple[str, int], ...]]
    """The web addresses of records in each note, which may be those of another source."""
    branch: str


def load_source(workspace: Workspace, source: Source) -> SourceNotes:
    """Return the notes of a source that has been fetched. Only the first call parses them."""
    folder, name = os.path.split(source.manifest)
    patterns = workspace.config.patterns
    cache = Cache(os.path.join(folder, "parsed"), f"{source.name}-{name[:-5]}", patterns)

    def parse() -> tuple[Any, ...]:
        from kmgen.graph.source_reader import read_source

        notes, *rest = read_source(source, patterns)
        return [to_row(note) for note in notes], *rest

    rows, *rest = cache.get(parse)
    return SourceNotes({note.path: note for note in map(from_row, rows)}, *rest)
