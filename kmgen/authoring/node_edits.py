"""Store and delete knowledge-graph nodes and edges in existing notes.

The caller must hold `writer.writing` from the time it loads the graph.
"""

import re
from typing import Any, Literal

from kmgen.authoring import prose
from kmgen.authoring.create import create_note
from kmgen.authoring.nodes import (
    GIST_CHECKSUM,
    ORIGIN,
    GraphEdge,
    GraphNode,
    checksum,
    draft_for,
    glob_for,
    node_for_edge,
    relation_type,
    source_key,
)
from kmgen.authoring.reading import parse_note
from kmgen.authoring.relations import add_link
from kmgen.authoring.revising import change_note
from kmgen.core.errors import KmgenError, UnsafeEditError, Warn
from kmgen.core.text import Splice
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import add_to_list, editable_text, remove_from_list, set_fields
from kmgen.notes.names import slugify
from kmgen.notes.note import Link, Note

Outcome = tuple[Literal["created", "updated", "unchanged", "archived", "deleted"], str]
"""What happened, and the path of the note that it happened to."""


def put_node(graph: Graph, node: GraphNode, warn: Warn) -> Outcome:
    """Create a concept note for the node, or merge it into the note with its id."""
    note = find_node(graph, node.id)
    if note is None:
        return "created", create_note(graph.workspace, draft_for(node, ORIGIN), warn)
    changed = change_note(graph, note, lambda data: _merged(note, data, node, warn), warn)
    return "updated" if changed else "unchanged", note.path


def archive_node(graph: Graph, node_id: str, warn: Warn) -> Outcome:
    """Take a note out of the memory block. Its file is kept."""
    note = require_node(graph, node_id)
    change_note(graph, note, lambda data: set_fields(data, {"memory": "archived"}), warn)
    return "archived", note.path


def put_edge(graph: Graph, edge: GraphEdge, warn: Warn) -> Outcome:
    """Store an edge as a relation, as a `governs` glob or, between two files, as a new note."""
    note, other = _ends(graph, edge)
    if not isinstance(note, Note):
        return put_node(graph, node_for_edge(graph.workspace, edge), warn)

    def change(data: bytes) -> bytes:
        if isinstance(other, Note):
            data = add_link(graph, note.path, data, other, None, relation_type(edge.type))
            return prose.add_notes(data, [edge.sentence()] if edge.notes else [])
        return prose.add_notes(add_to_list(data, "governs", [other]), [edge.sentence()])

    return "updated" if change_note(graph, note, change, warn) else "unchanged", note.path


def delete_edge(graph: Graph, edge: GraphEdge, warn: Warn) -> Outcome:
    """Undo `put_edge`. An edge that has its own note is archived."""
    end, other = _ends(graph, edge)
    workspace = graph.workspace
    note = end if isinstance(end, Note) else require_node(graph, node_for_edge(workspace, edge).id)

    def change(data: bytes) -> bytes:
        if note is not end:
            return set_fields(data, {"memory": "archived", "governs": []})
        if isinstance(other, Note):
            return _unlinked(graph, note.path, data, other, relation_type(edge.type))
        data = prose.remove_note(data, edge.sentence())
        return remove_from_list(data, "governs", lambda glob: bool(glob == other))

    if not change_note(graph, note, change, warn):
        raise KmgenError(f"{workspace.display_path(note.path)} does not state: {edge.sentence()}.")
    return "deleted", note.path


def find_node(graph: Graph, node_id: str) -> Note | None:
    """Find a node's note by its `source` field, or by any name that the command line accepts."""
    source = source_key(ORIGIN, node_id)
    if note := next((each for each in graph.notes.values() if each.source == source), None):
        return note
    for name in (node_id, slugify(node_id)):
        try:
            return find_note(graph, name)
        except KmgenError:
            if sum(path in graph.notes for path in graph.resolver.with_name(name)) > 1:
                raise
    return None


def require_node(graph: Graph, node_id: str) -> Note:
    """Like `find_node`, but raise an error with suggestions if there is no such note."""
    return find_node(graph, node_id) or find_note(graph, node_id)


def _merged(note: Note, data: bytes, node: GraphNode, warn: Warn) -> bytes:
    """Merge a node into its note. The gist is replaced only if nobody has edited it."""
    text, gist, notes = editable_text(data), prose.paragraph(node.gist), node.notes
    document = Document(text.content)
    stored = document.front_matter.root.get(GIST_CHECKSUM)
    start, end = next(iter(document.body.paragraphs), (0, 0))
    old = document.text[start:end].rstrip()
    if stored and stored.text == checksum(old):
        data = text.splice([Splice(start, start + len(old), gist)])
        data = set_fields(data, {GIST_CHECKSUM: checksum(gist)})
    elif gist and old != gist:
        warn("A person wrote this note's text, so it stays; the gist is under Notes.")
        notes = (node.gist, *notes)
    if node.governs:
        data = add_to_list(data, "governs", node.governs)
    if note.memory == "archived":
        data = _unarchived(data)
    return prose.add_notes(data, notes)


def _unarchived(data: bytes) -> bytes:
    """Remove the `memory: archived` line, unless it has anything else on it."""
    text = editable_text(data)
    head = text.content[: read_front_matter(text.content).body_start]
    line = re.search(r"(?m)^memory: archived\n", head)
    return text.splice([Splice(*line.span(), "")]) if line else data


def _ends(graph: Graph, edge: GraphEdge) -> tuple[Note | str, Note | str]:
    """Resolve both ends of an edge. If either is a note, the first is."""
    source, target = _end(graph, edge.source), _end(graph, edge.target)
    return (source, target) if isinstance(source, Note) else (target, source)


def _end(graph: Graph, name: str) -> Note | str:
    """Resolve a name to a note or a glob. An existing code path wins over a note's title."""
    glob = glob_for(graph.workspace, name)
    is_code = glob and glob not in graph.notes and "/" in glob and graph.snapshot.exists(glob)
    return (None if is_code else find_node(graph, name)) or glob or require_node(graph, name)


def _unlinked(graph: Graph, path: str, data: bytes, target: Note, relation: str) -> bytes:
    """Remove each front matter item that holds this link and no other."""

    def links(of: bytes) -> tuple[list[Link], int]:
        note = parse_note(graph, path, of)
        edges = graph.edges_from(note)
        meant = [e.link for e in edges if (e.target, e.link.relation) == (target.path, relation)]
        return meant, len(note.links) - len(meant)

    front_matter = Document(editable_text(data).content).front_matter
    items: list[tuple[str, Any]] = [
        (key, item.plain()) for key, node in front_matter.fields.items() for item in node.items
    ]
    for key, item in items:
        meant, others = links(data)
        if any(link.target in str(item) for link in meant):
            without = remove_from_list(data, key, item.__eq__)
            if len((after := links(without))[0]) < len(meant) and after[1] == others:
                data = without
    if left := links(data)[0]:
        raise UnsafeEditError(f"line {left[0].line} states it in prose; edit it by hand")
    return data
