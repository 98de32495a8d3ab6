"""What an assistant is told at each moment. Each imports only what its moment needs."""

import os
from typing import TYPE_CHECKING

from kmgen.assistants.hook_protocol import Call
from kmgen.assistants.hook_session import Session
from kmgen.core import paths
from kmgen.core.terminal import pluralize
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MEMORY_TOKENS = 2400
_BRIEF_TOKENS = 1200
_RECENT_LESSONS = 3
_MATCHES = 3
_QUERY_CHARACTERS = 500
_NAMED_NOTES = 5


def _at_start(workspace: Workspace, call: Call, session: Session) -> str:
    from kmgen.graph.derived import derived

    if not session.begin(call.text("source")):
        return ""
    return derived(workspace, workspace.work_tree(), "assistant-start", _opening)


def _opening(graph: "Graph") -> str:
    from kmgen.memory.block import memory_text
    from kmgen.notes import markup

    folder = graph.workspace.home.dir
    memory = memory_text(graph, min(graph.config.memory_budget, _MEMORY_TOKENS))
    lessons = [
        note
        for note in graph.shared.values()
        if note.kind == "lesson" and note.memory != "archived" and graph.in_force(note)
    ]
    latest = sorted(lessons, key=lambda note: (note.recency, note.path))[::-1][:_RECENT_LESSONS]
    recent = "\n".join(f"- {markup.link(note.label, note.path, folder)}" for note in latest)
    if not (memory or recent):
        return ""
    lead = (
        f"From this team's notes. Links start from {folder or '.'}/. "
        'Search for more with `kmgen recall "WORDS"`.'
    )
    return "\n\n".join(filter(None, [lead, memory, recent and f"Recent lessons:\n{recent}"]))


def _on_prompt(workspace: Workspace, call: Call, session: Session) -> str:
    from kmgen.search.search import is_strong, search

    query = call.prompt[:_QUERY_CHARACTERS]
    found = search([workspace], query, limit=_MATCHES, shared_only=True).hits
    strong = {
        f"match {hit.path}": hit
        for hit in reversed(found)
        if is_strong(hit, query) and not hit.superseded_by
    }
    new = session.claim(strong) if strong else set()
    lines = [
        f"- {hit.title}{f' [{hit.status}]' if hit.status else ''} ({hit.path}): {hit.snippet}"
        for topic, hit in reversed(strong.items())
        if topic in new
    ]
    lead = "Possible matches in this team's notes. Read one only if it fits the request:"
    return "\n".join([lead, *lines]) if lines else ""


def _before_edit(workspace: Workspace, call: Call, session: Session) -> str:
    from kmgen.brief.briefing import brief
    from kmgen.brief.render import as_text

    given = (workspace.path_of(file) for file in call.files if not os.path.isdir(file))
    files = [path for path in given if paths.is_within(path, "")]
    if not files:
        return ""
    found = brief(workspace, paths=files, budget=_BRIEF_TOKENS, stated_only=True)
    notes = {f"brief {note.path}": note for note in found.notes}
    warnings = {f"{each.rule} {each.note}": each for each in found.warnings}
    new = session.claim([*notes, *warnings]) if notes or warnings else set()
    if not new:
        return ""
    untold = found._replace(
        notes=tuple(note for topic, note in notes.items() if topic in new),
        warnings=tuple(each for topic, each in warnings.items() if topic in new),
        unknown=(),
    )
    return f"This team's notes on {', '.join(files[:_NAMED_NOTES])}:\n\n{as_text(untold)}"


def _at_stop(workspace: Workspace, call: Call, session: Session) -> str:
    from kmgen.git.status import status_of
    from kmgen.workspace.membership import Membership

    members = Membership(workspace)
    changed = status_of(workspace.repo, workspace.dirs).changed if workspace.repo else []
    notes = [
        path
        for path in sorted(set(changed))
        if members.is_document(path)
        and os.path.lexists(workspace.absolute(path))
        and not members.is_private(path)
        and paths.stem_of(path).lower() not in ("readme", "index", "memory")
        and not paths.is_within(path, workspace.home.path("templates"))
    ]
    if not (notes and session.claim(f"uncommitted {path}" for path in notes)):
        return ""
    named = ", ".join(notes[:_NAMED_NOTES]) + (", …" if len(notes) > _NAMED_NOTES else "")
    return f"kmgen: {pluralize(len(notes), 'note')} not committed yet: {named}"


MOMENTS = {"start": _at_start, "prompt": _on_prompt, "edit": _before_edit, "stop": _at_stop}
