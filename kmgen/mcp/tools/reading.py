"""Tools to read the memory, whole notes and briefs, and to list what has changed."""

import os

from pydantic import Field

from kmgen.authoring.node_edits import require_node
from kmgen.brief.briefing import DEFAULT_BUDGET, brief
from kmgen.brief.render import as_json
from kmgen.core.errors import KmgenError
from kmgen.core.text import truncate
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import real_path
from kmgen.mcp.parameters import InSession, OnGraph, Texts
from kmgen.mcp.replies import Reply
from kmgen.mcp.tools.nodes import workspace_with_ids
from kmgen.memory.block import memory_text
from kmgen.notes.front_matter_edit import editable_text
from kmgen.sensitive.scanner import mask
from kmgen.workspace import places
from kmgen.workspace.collection import PERSONAL
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace

# Claude Code refuses a result of more than 25,000 tokens.
_MAX_CHARACTERS = 60_000
_MAX_CHANGES = 100


class ReadArgs(InSession):
    id: str = Field("", description="A note's path, file stem or ADR-7")
    ids: Texts = Field(default_factory=list)
    cwd: str = ""

    def workspace(self) -> str:
        return self.cwd


def kg_read(call: ToolCall, args: ReadArgs) -> str:
    """With no id, return the top notes: use it at the start. With ids, return whole notes."""
    ids = list(filter(None, [args.id, *args.ids]))
    graph = graphs.load(call, require_notes_folder(workspace_with_ids(call, args, ids)))
    if ids:
        return _whole_notes(call, with_sources(graph), ids)
    session = call.session(args.session_id)
    session.workspace = args.cwd or session.workspace
    session.seen[graphs.folder_of(graph.workspace)] = _digests(graph)
    memory = memory_text(graph, graph.config.memory_budget).strip() or "There are no notes yet."
    return f"session_id: {session.id}\n\n{memory}"


def kg_sync(call: ToolCall, args: InSession) -> Reply:
    """The notes added, changed or removed since you last asked. Use it when others may have
    written, before an important decision."""
    graph = graphs.load(call, workspace := graphs.resolve(call, args))
    session, folder = call.session(args.session_id), graphs.folder_of(workspace)
    now = _digests(graph)
    before, session.seen[folder] = session.seen.get(folder), now
    if before is None:
        call.notify("These date from the server's start. Pass this session_id when you ask again.")
        before = {p: -1 if _is_recent(call, workspace, p) else digest for p, digest in now.items()}
    changes = {
        "added": [path for path in now if path not in before],
        "changed": [path for path in now if before.get(path, now[path]) != now[path]],
        "removed": [path for path in before if path not in now],
    }
    for name, listed in changes.items():
        if len(listed) > _MAX_CHANGES:
            call.notify(f"Only {_MAX_CHANGES} of {len(listed):,} {name} notes are listed.")
    return {"session_id": session.id} | {
        name: [_describe_note(graph, path) for path in listed[:_MAX_CHANGES]]
        for name, listed in changes.items()
    }


def _is_recent(call: ToolCall, workspace: Workspace, path: str) -> bool:
    file = workspace.absolute(path)
    return os.path.exists(file) and os.path.getmtime(file) > call.state.started


def _digests(graph: Graph) -> dict[str, int]:
    return {path: note.digest for path, note in graph.notes.items()}


def _describe_note(graph: Graph, path: str) -> dict[str, str]:
    view = graph.view(graph.notes[path]) if path in graph.notes else None
    about = {"title": view.title, "summary": view.versioned_summary} if view else {}
    return {"path": graph.workspace.display_path(path), **about}


def _whole_notes(call: ToolCall, graph: Graph, ids: list[str]) -> str:
    texts, problems, room = [], [], _MAX_CHARACTERS // len(ids)
    for each in ids:
        try:
            note = require_node(graph, each)
            text = editable_text(graph.snapshot.content(note.path) or b"").content
        except KmgenError as error:
            problems.append(str(error))
            continue
        if len(text) > room:
            # Masked first, since half a secret is no longer recognised.
            text = truncate(mask(text, call.patterns, secrets_only=True), room)
            text += "\n[Cut short. Open the file for the rest.]"
        view, shown = graph.view(note), graph.workspace.display_path
        remarks = [f"superseded by {', '.join(map(shown, view.current))}"] if view.current else []
        remarks += view.remarks(shown)
        status = f" ({'; '.join(remarks)})" if remarks else ""
        texts.append(f"File: {graph.workspace.display_path(note.path)}{status}\n\n{text.strip()}")
    if not texts:
        raise KmgenError("\n".join(problems))
    return "\n\n".join([*texts, *problems])


class BriefArgs(OnGraph):
    paths: Texts = Field(default_factory=list, description="By default, the uncommitted change")
    about: str = Field("", description="What you mean to do")
    since: str = Field(
        "", pattern=r"^[^\x00]*$", description="A git ref: brief on all changed since"
    )
    budget: int = Field(DEFAULT_BUDGET, ge=1, description="Tokens")


def kg_brief(call: ToolCall, args: BriefArgs) -> Reply:
    """The decisions and lessons that bear on some files. Use it before you change them, and tell
    the user of any warning."""
    workspace = require_notes_folder(graphs.resolve(call, args))
    # With no project here, brief on the code around the notes folder.
    if workspace.home.name != PERSONAL and places.is_home_or_root(call.cwd):
        workspace = workspace.renamed("project")
    project = workspace if workspace.home.name == "project" else graphs.current_workspace(call)
    found = brief(
        workspace,
        paths=[_in_project(project, each) for each in args.paths],
        since=args.since or None,
        about=args.about or None,
        budget=args.budget,
    )
    return dict(as_json(found))


def _in_project(workspace: Workspace, given: str) -> str:
    path = real_path(workspace.root, given)
    if not places.holds(workspace.root, path):
        raise KmgenError(f"{given} is outside the project. Give paths from its root.")
    return path
