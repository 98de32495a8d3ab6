"""Change the status and relations of a note: `mark`, `supersede` and `link`."""

import re

from kmgen.authoring.create import apply_checked, require_editable
from kmgen.authoring.relations import add_link, mark_superseded
from kmgen.authoring.statuses import set_status
from kmgen.core.edit import Content, Edit, modify
from kmgen.core.errors import KmgenError, UnsafeEditError, Warn
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note, find_note_or_entry
from kmgen.notes.note import SUPERSEDED_BY, SUPERSEDES, Note
from kmgen.notes.reader import read_note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


def mark(workspace: Workspace, name: str, status: str, warn: Warn) -> dict[str, Content]:
    """Set a note's status, and return the changed files."""
    with writer.writing(workspace):
        graph = _load(workspace)
        note = find_note(graph, name)

        def change(data: bytes) -> bytes:
            edited = set_status(data, status)
            if read_note(note.path, edited, workspace.home.dir).status != status:
                raise UnsafeEditError(
                    "it still names a successor, or has an unusual status; edit it by hand"
                )
            return edited

        return _apply(graph, [modify(note.path, change)], warn)


def supersede(workspace: Workspace, old_name: str, new_name: str, warn: Warn) -> dict[str, Content]:
    """Record in both notes that one supersedes the other, and return the changed files."""
    with writer.writing(workspace):
        graph = _load(workspace)
        old, new = find_note(graph, old_name), find_note(graph, new_name)
        _require_different(old, new)
        if _is_superseded_by(graph, new, old):
            raise KmgenError(
                f"{new.path} is itself superseded by {old.path}. Did you swap OLD and NEW?"
            )
        changes = _apply(graph, supersede_edits(graph, old, new), warn)
    if new.status == "proposed":
        warn(f"{workspace.display_path(new.path)} is still proposed. Accept it with `kmgen mark`.")
    return changes


def supersede_edits(graph: Graph, old: Note, new: Note) -> list[Edit]:
    return [
        modify(old.path, lambda data: mark_superseded(graph, old, data, new)),
        modify(new.path, lambda data: add_link(graph, new.path, data, old, None, SUPERSEDES)),
    ]


def link(
    workspace: Workspace, source_name: str, target_name: str, relation: str, warn: Warn
) -> dict[str, Content]:
    """Add a typed link from one note to another, and return the changed files."""
    relation = "-".join(re.findall(r"[^\W_]+", relation.lower()))
    if not relation:
        raise KmgenError("The type of a link must be a word or two, such as `caused-by`.")
    if relation == SUPERSEDES:
        return supersede(workspace, target_name, source_name, warn)
    if relation == SUPERSEDED_BY:
        return supersede(workspace, source_name, target_name, warn)
    with writer.writing(workspace):
        graph = _load(workspace)
        source, (target, entry) = (
            find_note(graph, source_name),
            find_note_or_entry(graph, target_name),
        )
        _require_different(source, target)
        edit = modify(
            source.path, lambda data: add_link(graph, source.path, data, target, entry, relation)
        )
        return _apply(graph, [edit], warn)


def _load(workspace: Workspace) -> Graph:
    return Graph.load(workspace, workspace.work_tree(ignored=True))


def _apply(graph: Graph, edits: list[Edit], warn: Warn) -> dict[str, Content]:
    for edit in edits:
        require_editable(graph.notes[edit.path])
    return apply_checked(graph, edits, warn) | update.refresh(graph, warn)


def _require_different(one: Note, other: Note) -> None:
    if one.path == other.path:
        raise KmgenError(f"Both names refer to {one.path}. Name two notes.")


def _is_superseded_by(graph: Graph, start: Note, goal: Note) -> bool:
    seen, pending = set(), [start.path]
    while pending:
        seen.add(path := pending.pop())
        pending += set(graph.superseded_by(graph.notes[path])) - seen
    return goal.path in seen
