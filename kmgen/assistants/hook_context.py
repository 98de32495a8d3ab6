"""The context that each hook gives an assistant.

Search, briefs and the note parser are imported only by the hook that needs them, for speed.
"""

import os
from typing import TYPE_CHECKING

from kmgen.assistants.hook_protocol import HookInput
from kmgen.assistants.session_state import SessionState
from kmgen.core import paths
from kmgen.core.terminal import join_some, pluralize
from kmgen.core.text import truncate
from kmgen.git.status import status_of
from kmgen.graph.derived import derived
from kmgen.workspace.membership import Membership
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MAX_CHARACTERS = 9000
_BRIEF_TOKENS = 1200
_MATCHES = 3
_QUERY_CHARACTERS = 500
_NAMED_NOTES = 5


def context_for(trigger: str, hook_input: HookInput) -> str:
    """Return the text to give the assistant, or nothing."""
    workspace = project_workspace(start=hook_input.folder)
    if not any(os.path.isdir(workspace.absolute(each)) for each in workspace.dirs):
        return ""
    text = _HANDLERS[trigger](workspace, hook_input, SessionState(workspace, hook_input.session))
    return truncate(text, _MAX_CHARACTERS)


def _at_start(workspace: Workspace, hook_input: HookInput, session: SessionState) -> str:
    if not session.begin(hook_input.text("source")):
        return ""
    return derived(workspace, workspace.work_tree(), "assistant-start", _load_start_context)


def _load_start_context(graph: "Graph") -> str:
    from kmgen.assistants.start_context import start_context

    return start_context(graph)


def _on_prompt(workspace: Workspace, hook_input: HookInput, session: SessionState) -> str:
    from kmgen.search.search import is_strong, search

    query = truncate(hook_input.prompt, _QUERY_CHARACTERS).removesuffix("…")
    found = search([workspace], query, limit=_MATCHES, shared_only=True).hits
    strong = {
        f"match {hit.path}": hit
        for hit in reversed(found)
        if is_strong(hit, query) and not hit.superseded_by
    }
    new = session.claim(strong) if strong else set()
    lines = []
    for topic, hit in reversed(strong.items()):
        if topic in new:
            state = "; ".join(filter(None, [hit.note.status, *hit.remarks]))
            title = f"{hit.title} [{state}]" if state else hit.title
            lines.append(f"- {title} ({hit.path}): {hit.snippet}")
    lead = "Possible matches in this team's notes. Read one only if it fits the request:"
    return "\n".join([lead, *lines]) if lines else ""


def _before_edit(workspace: Workspace, hook_input: HookInput, session: SessionState) -> str:
    from kmgen.brief import briefing, render

    given = (workspace.path_of(file) for file in hook_input.files if not os.path.isdir(file))
    files = [path for path in given if paths.is_within(path, "")]
    if not files:
        return ""
    found = briefing.brief(workspace, paths=files, budget=_BRIEF_TOKENS, stated_only=True)
    notes = {f"brief {note.path}": note for note in found.notes}
    warnings = {f"{each.rule} {each.note}": each for each in found.warnings}
    new = session.claim([*notes, *warnings]) if notes or warnings else set()
    if not new:
        return ""
    unsent = found._replace(
        notes=tuple(note for topic, note in notes.items() if topic in new),
        warnings=tuple(each for topic, each in warnings.items() if topic in new),
        unknown=(),
    )
    return f"This team's notes on {', '.join(files[:_NAMED_NOTES])}:\n\n{render.as_text(unsent)}"


def _at_stop(workspace: Workspace, hook_input: HookInput, session: SessionState) -> str:
    members = Membership(workspace)
    changed = status_of(workspace.repo, workspace.dirs).changed if workspace.repo else []
    notes = [
        path
        for path in sorted(set(changed))
        if members.is_document(path)
        and os.path.lexists(workspace.absolute(path))
        and not members.is_private(path)
        and paths.stem_of(path).lower() not in ("readme", "index", "memory")
        and not paths.is_within(path, workspace.collection_of(path).path("templates"))
    ]
    if not (notes and session.claim(f"uncommitted {path}" for path in notes)):
        return ""
    named = join_some(notes, _NAMED_NOTES)
    return f"kmgen: {pluralize(len(notes), 'note')} not committed yet: {named}"


_HANDLERS = {"start": _at_start, "prompt": _on_prompt, "edit": _before_edit, "stop": _at_stop}
