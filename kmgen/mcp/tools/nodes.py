"""knowledge-graph's nodes, kept as concept notes."""

import re

from pydantic import Field

from kmgen.authoring.create import create_note, refuse_secrets
from kmgen.core.errors import KmgenError
from kmgen.core.text import Splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.importers import prose
from kmgen.importers.knowledge_graph import ORIGIN, make_node
from kmgen.importers.nodes import GIST_CHECKSUM, Node, checksum, draft_for, source_key
from kmgen.mcp import graphs
from kmgen.mcp.call import Call
from kmgen.mcp.parameters import InSession, Texts, WritingInSession
from kmgen.mcp.replies import Reply
from kmgen.mcp.revising import change_note
from kmgen.notes.document import Document
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import add_to_list, editable_text, set_fields
from kmgen.notes.names import slugify
from kmgen.notes.note import Note
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.workspace import Workspace


class OneNode(WritingInSession):
    id: str = Field(min_length=1, description="A kebab-case name, or a note's path")


class PutNode(OneNode):
    gist: str = Field(min_length=1, description="The insight, in a sentence")
    notes: Texts = Field(default_factory=list)
    touches: Texts = Field(default_factory=list, description="Files that it is about")


def kg_put_node(call: Call, args: PutNode) -> Reply:
    """Save a short insight as a concept note, or add to the note with that id. Search first."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"id": args.id, "gist": args.gist, "notes": "\n".join(args.notes)})
    node_id, gist, *notes = map(prose.without_addresses, (args.id, args.gist, *args.notes))
    node = make_node(
        workspace, node_id, gist, notes, list(map(prose.without_addresses, args.touches))
    )
    with writer.writing(workspace):
        return put(call, graphs.load(call, workspace), node)


def kg_delete_node(call: Call, args: OneNode) -> Reply:
    """Archive a note that is no longer useful. It leaves the memory, but its file stays."""
    workspace = graph_with(call, args, [args.id])
    with writer.writing(workspace):
        graph = graphs.load(call, workspace)
        note = need_node(graph, args.id)
        change_note(call, graph, note, lambda data: set_fields(data, {"memory": "archived"}))
    return {"status": "archived", "path": workspace.display_path(note.path)}


def graph_with(call: Call, args: InSession, ids: list[str]) -> Workspace:
    """knowledge-graph's callers read and delete by id alone, even what they put at user level."""
    workspace = graphs.resolve(call, args)
    is_open = ids and not args.model_fields_set & {"level", "scope", "name"}
    personal = (
        personal_workspace() if is_open and call.cwd in call.state.may_reach_personal else None
    )
    if personal is None:
        return workspace
    here, there = graphs.load(call, workspace), graphs.load(call, personal)
    was_put = {source_key(ORIGIN, each) for each in ids} & {n.source for n in there.notes.values()}
    if was_put and not any(find_node(here, each) for each in ids):
        return graphs.admit(call, args, personal)
    return workspace


def put(call: Call, graph: Graph, node: Node) -> Reply:
    workspace, note = graph.workspace, find_node(graph, node.id)
    if note is None:
        path = create_note(workspace, draft_for(node, ORIGIN), call.notify)
        return {"status": "created", "path": workspace.display_path(path)}
    changed = change_note(call, graph, note, lambda data: _merged(call, note, data, node))
    return {
        "status": "updated" if changed else "unchanged",
        "path": workspace.display_path(note.path),
    }


def find_node(graph: Graph, node_id: str) -> Note | None:
    """By its `source`, or as the command line names a note."""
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


def need_node(graph: Graph, node_id: str) -> Note:
    return find_node(graph, node_id) or find_note(graph, node_id)


def _merged(call: Call, note: Note, data: bytes, node: Node) -> bytes:
    text, gist, notes = editable_text(data), prose.paragraph(node.gist), node.notes
    document = Document(text.content)
    stored = document.front_matter.root.get(GIST_CHECKSUM)
    start, end = next(iter(document.body.paragraphs), (0, 0))
    old = document.text[start:end].rstrip()
    if stored and stored.text == checksum(old):
        data = text.splice([Splice(start, start + len(old), gist)])
        data = set_fields(data, {GIST_CHECKSUM: checksum(gist)})
    elif gist and old != gist:
        call.notify("A person wrote this note's text, so it stays; the gist is under Notes.")
        notes = (node.gist, *notes)
    if node.governs:
        data = add_to_list(data, "governs", node.governs)
    if note.memory == "archived":
        data = _unarchived(data)
    return prose.add_notes(data, notes)


def _unarchived(data: bytes) -> bytes:
    """A line that says any more than `memory: archived` stays."""
    text = editable_text(data)
    head = text.content[: read_front_matter(text.content).body_start]
    line = re.search(r"(?m)^memory: archived\n", head)
    return text.splice([Splice(*line.span(), "")]) if line else data
