"""A long task's place, kept as a draft note in the inbox, which git ignores."""

import json
import re
import zlib
from typing import Annotated, Any

from pydantic import Field

from kmgen.authoring.compose import Draft
from kmgen.authoring.create import create_note, refuse_secrets
from kmgen.authoring.scaffold import ignore_private_files
from kmgen.core.errors import KmgenError
from kmgen.core.text import Splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.importers import prose
from kmgen.importers.nodes import source_key
from kmgen.mcp import graphs
from kmgen.mcp.call import Call
from kmgen.mcp.parameters import Unpacked, WritingInSession
from kmgen.mcp.replies import Reply
from kmgen.mcp.revising import change_note
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.names import slugify
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

_STATE = re.compile(r"(?ms)^```json\n(.*?)\n```$")


class Progress(WritingInSession):
    task_id: str = Field(alias="task_id", min_length=1)
    state: Annotated[dict[str, Any] | None, Unpacked] = Field(None, description="Leave out to read")

    def writes(self) -> bool:
        return self.state is not None


def kg_progress(call: Call, args: Progress) -> Reply:
    """Save or read where a long task stands, so that a later session can go on with it."""
    workspace, task = graphs.resolve(call, args), prose.without_addresses(args.task_id)
    if args.state is not None:
        refuse_secrets(workspace, {"task_id": task})
        text = json.dumps(args.state, indent=2, ensure_ascii=False)
        _save(call, workspace, task, prose.without_addresses(prose.writable(text)))
    graph, note = _find(workspace, task)
    return {"task_id": args.task_id, "state": _state_in(graph, note) if note else {}}


def _find(workspace: Workspace, task: str) -> tuple[Graph, Note | None]:
    graph, source = (
        Graph.load(workspace, workspace.work_tree(ignored=True)),
        source_key("progress", task),
    )
    return graph, next((note for note in graph.notes.values() if note.source == source), None)


def _save(call: Call, workspace: Workspace, task: str, state: str) -> None:
    with writer.writing(workspace):
        graph, note = _find(workspace, task)
        if note:
            change_note(call, graph, note, lambda data: _with_state(data, state))
            return
        source = source_key("progress", task)
        draft = Draft(
            "session",
            f"Progress of {prose.writable(task)}",
            body=f"```json\n{state}\n```",
            fields={"draft": True, "source": source},
            folder=workspace.home.path("inbox"),
            stem=f"progress-{slugify(task)}-{zlib.crc32(source.encode()):08x}",
        )
        create_note(workspace, draft, call.notify)
        writer.apply(workspace, [ignore_private_files(workspace)])


def _with_state(data: bytes, state: str) -> bytes:
    text = editable_text(data)
    if found := _STATE.search(text.content):
        return text.splice([Splice(*found.span(1), state)])
    return prose.append(data, f"```json\n{state}\n```")


def _state_in(graph: Graph, note: Note) -> object:
    found = _STATE.search(editable_text(graph.snapshot.content(note.path) or b"").content)
    try:
        return json.loads(found[1] if found else "")
    except ValueError:
        raise KmgenError(
            f"{graph.workspace.display_path(note.path)} holds no valid `json` block. Save the state again."
        ) from None
