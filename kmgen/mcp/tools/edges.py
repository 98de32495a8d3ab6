"""knowledge-graph's edges, kept as relations in a note's header."""

from typing import Any

from pydantic import Field

from kmgen.authoring.create import refuse_secrets
from kmgen.authoring.relations import add_link
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.importers import prose
from kmgen.importers.knowledge_graph import node_for_edge
from kmgen.importers.nodes import Relation, glob_for, relation_type
from kmgen.mcp import graphs
from kmgen.mcp.call import Call
from kmgen.mcp.parameters import Texts, WritingInSession
from kmgen.mcp.replies import Reply
from kmgen.mcp.revising import change_note
from kmgen.mcp.tools.nodes import find_node, graph_with, need_node, put
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import add_to_list, editable_text, remove_from_list, set_fields
from kmgen.notes.note import Link, Note
from kmgen.notes.reader import read_note


class OneEdge(WritingInSession):
    source: str = Field(alias="from", min_length=1, description="A node's id, or a file")
    to: str = Field(min_length=1)
    rel: str = Field(min_length=1, description="Such as caused-by or depends-on")


class PutEdge(OneEdge):
    notes: Texts = Field(default_factory=list)


def kg_put_edge(call: Call, args: PutEdge) -> Reply:
    """Record how two notes, or a note and a file, relate."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"edge": "\n".join((args.source, args.rel, args.to, *args.notes))})
    edge = _edge(args, args.notes)
    with writer.writing(workspace):
        graph = graphs.load(call, workspace)
        source, target = _end(graph, edge.source), _end(graph, edge.target)
        note, other = (source, target) if isinstance(source, Note) else (target, source)
        if not isinstance(note, Note):
            return put(call, graph, node_for_edge(workspace, edge))

        def change(data: bytes) -> bytes:
            if isinstance(other, Note):
                data = add_link(graph, note.path, data, other, None, relation_type(edge.type))
                return prose.add_notes(data, [edge.sentence()] if edge.notes else [])
            return prose.add_notes(add_to_list(data, "governs", [other]), [edge.sentence()])

        changed = change_note(call, graph, note, change)
    return {
        "status": "updated" if changed else "unchanged",
        "path": workspace.display_path(note.path),
    }


def kg_delete_edge(call: Call, args: OneEdge) -> Reply:
    """Remove a relation that is wrong. Both notes stay."""
    workspace, edge = graph_with(call, args, [args.source, args.to]), _edge(args, [])
    with writer.writing(workspace):
        graph = graphs.load(call, workspace)
        source, target = _end(graph, edge.source), _end(graph, edge.target)
        note, other = (source, target) if isinstance(source, Note) else (target, source)
        own_note = not isinstance(note, Note)
        note = (
            note if isinstance(note, Note) else need_node(graph, node_for_edge(workspace, edge).id)
        )

        def change(data: bytes) -> bytes:
            if own_note:
                return set_fields(data, {"memory": "archived", "governs": []})
            if isinstance(other, Note):
                return _unlinked(graph, note.path, data, other, relation_type(edge.type))
            data = prose.remove_note(data, edge.sentence())
            return remove_from_list(data, "governs", lambda glob: bool(glob == other))

        if not change_note(call, graph, note, change):
            raise KmgenError(
                f"{workspace.display_path(note.path)} does not state: {edge.sentence()}."
            )
    return {"status": "deleted", "path": workspace.display_path(note.path)}


def _edge(args: OneEdge, notes: list[str]) -> Relation:
    source, rel, to, *rest = map(prose.without_addresses, (args.source, args.rel, args.to, *notes))
    if source == to:
        raise KmgenError("`from` and `to` are the same. An edge joins two things.")
    return Relation(source, rel, to, tuple(rest))


def _end(graph: Graph, name: str) -> Note | str:
    """A note, or else the glob of a file. A file's name could pass for a note's title."""
    glob = glob_for(graph.workspace, name)
    is_code = glob and glob not in graph.notes and "/" in glob and graph.snapshot.exists(glob)
    return (None if is_code else find_node(graph, name)) or glob or need_node(graph, name)


def _unlinked(graph: Graph, path: str, data: bytes, target: Note, relation: str) -> bytes:
    """Takes out, one by one, each item of the header whose going removes only that link."""

    def links(of: bytes) -> tuple[list[Link], int]:
        note = read_note(path, of, graph.workspace.home.dir)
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
        raise UnsafeEditError(f"line {left[0].line} states it in a person's words; edit it by hand")
    return data
