"""knowledge-graph's nodes, kept as concept notes."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import Field

from kmgen.authoring import prose
from kmgen.authoring.create import refuse_secrets
from kmgen.authoring.node_edits import (
    Outcome,
    archive_node,
    delete_edge,
    find_node,
    put_edge,
    put_node,
)
from kmgen.authoring.nodes import (
    ORIGIN,
    Relation,
    make_node,
    source_key,
)
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.mcp import graphs
from kmgen.mcp.call import Call
from kmgen.mcp.parameters import InSession, Texts, WritingInSession
from kmgen.mcp.replies import Reply
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.workspace import Workspace

T = TypeVar("T")


class OneNode(WritingInSession):
    id: str = Field(min_length=1, description="A kebab-case name, or a note's path")


class PutNode(OneNode):
    gist: str = Field(min_length=1, description="The insight, in a sentence")
    notes: Texts = Field(default_factory=list)
    touches: Texts = Field(default_factory=list, description="Files that it is about")


class OneEdge(WritingInSession):
    source: str = Field(alias="from", min_length=1, description="A node's id, or a file")
    to: str = Field(min_length=1)
    rel: str = Field(min_length=1, description="Such as caused-by or depends-on")


class PutEdge(OneEdge):
    notes: Texts = Field(default_factory=list)


def kg_put_node(call: Call, args: PutNode) -> Reply:
    """Save a short insight as a concept note, or add to the note with that id. Search first."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"id": args.id, "gist": args.gist, "notes": "\n".join(args.notes)})
    node_id, gist, *notes = map(prose.without_addresses, (args.id, args.gist, *args.notes))
    node = make_node(
        workspace, node_id, gist, notes, list(map(prose.without_addresses, args.touches))
    )
    return _apply(call, workspace, put_node, node)


def kg_delete_node(call: Call, args: OneNode) -> Reply:
    """Archive a note that is no longer useful. It leaves the memory, but its file stays."""
    return _apply(call, graph_with(call, args, [args.id]), archive_node, args.id)


def kg_put_edge(call: Call, args: PutEdge) -> Reply:
    """Record how two notes, or a note and a file, relate."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"edge": "\n".join((args.source, args.rel, args.to, *args.notes))})
    return _apply(call, workspace, put_edge, _edge(args, args.notes))


def kg_delete_edge(call: Call, args: OneEdge) -> Reply:
    """Remove a relation that is wrong. Both notes stay."""
    workspace = graph_with(call, args, [args.source, args.to])
    return _apply(call, workspace, delete_edge, _edge(args, []))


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


def _apply(
    call: Call, workspace: Workspace, edit: Callable[[Graph, T, Warn], Outcome], subject: T
) -> Reply:
    with writer.writing(workspace):
        status, path = edit(graphs.load(call, workspace), subject, call.notify)
    return {"status": status, "path": workspace.display_path(path)}


def _edge(args: OneEdge, notes: list[str]) -> Relation:
    source, rel, to, *rest = map(prose.without_addresses, (args.source, args.rel, args.to, *notes))
    if source == to:
        raise KmgenError("`from` and `to` are the same. An edge joins two things.")
    return Relation(source, rel, to, tuple(rest))
