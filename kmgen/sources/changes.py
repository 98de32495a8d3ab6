"""What moving a source's pin changes."""

from collections.abc import Iterator

from kmgen.core import paths
from kmgen.graph.source_notes import load_source
from kmgen.notes.note import RETIRED, Note
from kmgen.workspace.collection import Source
from kmgen.workspace.workspace import Workspace


def changes(workspace: Workspace, old: Source, new: Source) -> Iterator[tuple[str, str]]:
    """Yield `added`, `changed`, `retired` or `removed`, with a description of each such note."""
    before, after = (load_source(workspace, each).notes for each in (old, new))
    # A record that was renamed or moved is still the same record.
    gone = {_identity(note): note for path, note in before.items() if path not in after}
    for path, note in after.items():
        was = before.get(path) or gone.pop(_identity(note), None)
        if was is None:
            yield "added", _describe(note)
        elif note.status in RETIRED and was.status not in RETIRED:
            yield "retired", _describe(note)
        elif (note.digest, note.path) != (was.digest, was.path):
            yield "changed", _describe(note)
    yield from (("removed", note.label) for note in gone.values())


def _identity(note: Note) -> object:
    numbered = (note.collection, note.prefix, note.number)
    return paths.name_of(note.path) if note.number is None else numbered


def _describe(note: Note) -> str:
    return f"{note.label} ({note.status_word})" if note.status_word else note.label
