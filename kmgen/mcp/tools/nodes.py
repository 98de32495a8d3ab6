"""The knowledge-graph plugin's tools for nodes, edges and a task's progress."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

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
    GraphEdge,
    make_node,
    source_key,
)
from kmgen.authoring.task_state import read_progress, save_progress
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.parameters import InSession, Texts, Unpacked, WritingInSession
from kmgen.mcp.replies import Reply
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.workspace import Workspace

T = TypeVar("T")


class NodeArgs(WritingInSession):
    id: str = Field(min_length=1, description="A kebab-case name, or a note's path")


class PutNodeArgs(NodeArgs):
    gist: str = Field(min_length=1, description="The insight, in a sentence")
    notes: Texts = Field(default_factory=list)
    touches: Texts = Field(default_factory=list, description="Files that it is about")


class EdgeArgs(WritingInSession):
    source: str = Field(alias="from", min_length=1, description="A node's id, or a file")
    to: str = Field(min_length=1)
    rel: str = Field(min_length=1, description="Such as caused-by or depends-on")


class PutEdgeArgs(EdgeArgs):
    notes: Texts = Field(default_factory=list)


def kg_put_node(call: ToolCall, args: PutNodeArgs) -> Reply:
    """Save a short insight as a concept note, or add to the note with that id. Search first."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"id": args.id, "gist": args.gist, "notes": "\n".join(args.notes)})
    node_id, gist, *notes = map(prose.without_addresses, (args.id, args.gist, *args.notes))
    node = make_node(
        workspace, node_id, gist, notes, list(map(prose.without_addresses, args.touches))
    )
    return _apply(call, workspace, put_node, node)


def kg_delete_node(call: ToolCall, args: NodeArgs) -> Reply:
    """Archive a note that is no longer useful. It leaves the memory, but its file stays."""
    return _apply(call, workspace_with_ids(call, args, [args.id]), archive_node, args.id)


def kg_put_edge(call: ToolCall, args: PutEdgeArgs) -> Reply:
    """Record how two notes, or a note and a file, relate."""
    workspace = graphs.resolve(call, args)
    refuse_secrets(workspace, {"edge": "\n".join((args.source, args.rel, args.to, *args.notes))})
    return _apply(call, workspace, put_edge, _edge(args, args.notes))


def kg_delete_edge(call: ToolCall, args: EdgeArgs) -> Reply:
    """Remove a relation that is wrong. Both notes stay."""
    workspace = workspace_with_ids(call, args, [args.source, args.to])
    return _apply(call, workspace, delete_edge, _edge(args, []))


def workspace_with_ids(call: ToolCall, args: InSession, ids: list[str]) -> Workspace:
    """Return the call's workspace, or the personal one if only that has these nodes.

    knowledge-graph's callers read and delete by id alone, even what they stored at user level.
    """
    workspace = graphs.resolve(call, args)
    is_open = ids and not args.model_fields_set & {"level", "scope", "name"}
    personal = (
        personal_workspace() if is_open and call.cwd in call.state.personal_allowed_from else None
    )
    if personal is None:
        return workspace
    here, there = graphs.load(call, workspace), graphs.load(call, personal)
    was_put = {source_key(ORIGIN, each) for each in ids} & {n.source for n in there.notes.values()}
    if was_put and not any(find_node(here, each) for each in ids):
        return graphs.authorize(call, args, personal)
    return workspace


def _apply(
    call: ToolCall, workspace: Workspace, edit: Callable[[Graph, T, Warn], Outcome], subject: T
) -> Reply:
    with writer.writing(workspace):
        status, path = edit(graphs.load(call, workspace), subject, call.notify)
    return {"status": status, "path": workspace.display_path(path)}


def _edge(args: EdgeArgs, notes: list[str]) -> GraphEdge:
    source, rel, to, *rest = map(prose.without_addresses, (args.source, args.rel, args.to, *notes))
    if source == to:
        raise KmgenError("`from` and `to` are the same. An edge joins two things.")
    return GraphEdge(source, rel, to, tuple(rest))


class ProgressArgs(WritingInSession):
    task_id: str = Field(alias="task_id", min_length=1)
    state: Annotated[dict[str, Any] | None, Unpacked] = Field(None, description="Leave out to read")

    def writes(self) -> bool:
        return self.state is not None


def kg_progress(call: ToolCall, args: ProgressArgs) -> Reply:
    """Save or read where a long task stands, so that a later session can go on with it."""
    workspace, task = graphs.resolve(call, args), prose.without_addresses(args.task_id)
    if args.state is not None:
        save_progress(workspace, task, args.state, call.notify)
    return {"task_id": args.task_id, "state": read_progress(workspace, task)}
