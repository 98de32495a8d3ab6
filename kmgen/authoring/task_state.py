"""Keep the state of a long task as a draft note in the git-ignored inbox."""

import json
import re
import zlib

from kmgen.authoring import prose
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import create_note, refuse_secrets
from kmgen.authoring.nodes import source_key
from kmgen.authoring.reading import load_with_ignored
from kmgen.authoring.revising import change_note
from kmgen.authoring.scaffold import ignore_private_files
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.text import Splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.names import slugify
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

_STATE = re.compile(r"(?ms)^```json\n(.*?)\n```$")


def read_progress(workspace: Workspace, task: str) -> object:
    """Return the saved state of a task, or an empty mapping if there is none."""
    graph, note = _find(workspace, task)
    if note is None:
        return {}
    found = _STATE.search(editable_text(graph.snapshot.content(note.path) or b"").content)
    try:
        return json.loads(found[1] if found else "")
    except ValueError:
        shown = workspace.display_path(note.path)
        raise KmgenError(f"{shown} has no valid `json` block. Save the state again.") from None


def save_progress(workspace: Workspace, task: str, state: object, warn: Warn) -> None:
    """Write the state of a task to its note, which is created on the first save."""
    refuse_secrets(workspace, {"task_id": task})
    text = prose.without_addresses(prose.writable(json.dumps(state, indent=2, ensure_ascii=False)))
    with writer.writing(workspace):
        graph, note = _find(workspace, task)
        if note:
            change_note(graph, note, lambda data: _with_state(data, text), warn)
            return
        source = source_key("progress", task)
        draft = Draft(
            "session",
            f"Progress of {prose.writable(task)}",
            body=f"```json\n{text}\n```",
            fields={"draft": True, "source": source},
            folder=workspace.home.path("inbox"),
            stem=f"progress-{slugify(task)}-{zlib.crc32(source.encode()):08x}",
        )
        create_note(workspace, draft, warn)
        writer.apply(workspace, [ignore_private_files(workspace)])


def _find(workspace: Workspace, task: str) -> tuple[Graph, Note | None]:
    graph = load_with_ignored(workspace)
    source = source_key("progress", task)
    return graph, next((note for note in graph.notes.values() if note.source == source), None)


def _with_state(data: bytes, state: str) -> bytes:
    text = editable_text(data)
    if found := _STATE.search(text.content):
        return text.splice([Splice(*found.span(1), state)])
    return prose.append(data, f"```json\n{state}\n```")
