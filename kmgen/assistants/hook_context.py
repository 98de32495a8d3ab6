"""The context that each hook gives an assistant.

Search, briefs and the note parser are imported only by the hook that needs them, for speed.
"""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kmgen.assistants.hook_protocol import HookInput
from kmgen.core import paths
from kmgen.core.files import locked, write_atomically
from kmgen.core.terminal import pluralize
from kmgen.core.text import truncate
from kmgen.git.status import status_of
from kmgen.graph.derived import derived
from kmgen.workspace.membership import Membership
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace

_KEPT_SECONDS = 14 * 24 * 3600
_SAME_EVENT_SECONDS = 15
_UNNAMED_SECONDS = 60
if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MAX_CHARACTERS = 9000
_BRIEF_TOKENS = 1200
_MATCHES = 3
_QUERY_CHARACTERS = 500
_NAMED_NOTES = 5


class SessionState:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._cache, self._is_named = workspace.cache_folder(), bool(name)
        self._name = f"session-{zlib.crc32(name.encode(errors='replace')):08x}"

    def begin(self, source: str) -> bool:
        """Record the session's start. Return False if the assistant still has its context."""
        self._forget_old_sessions()
        with self._state() as sent:
            just_now = time.time() - sent.get(f"start {source}", 0) < _SAME_EVENT_SECONDS
            if just_now or ("start" in sent and source not in ("compact", "clear")):
                return False
            if "start" in sent:
                sent.clear()
            sent["start"] = sent[f"start {source}"] = time.time()
        return True

    def claim(self, topics: Iterable[str]) -> set[str]:
        """Mark the topics as sent, and return those that were new."""
        with self._state() as sent:
            new = set(topics).difference(sent)
            sent.update(dict.fromkeys(new, time.time()))
        return new

    @contextlib.contextmanager
    def _state(self) -> Iterator[dict[str, float]]:
        if self._cache is None:
            yield {}
            return
        path = os.path.join(self._cache, self._name)
        with locked(os.path.join(self._cache, "sessions-lock")):
            sent = {}
            with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
                if self._is_named or time.time() - os.path.getmtime(path) < _UNNAMED_SECONDS:
                    sent = json.load(file)
            before = dict(sent)
            yield sent
            if sent != before:
                write_atomically(path, json.dumps(sent).encode(), mode=0o600, durable=False)

    def _forget_old_sessions(self) -> None:
        for entry in os.scandir(self._cache) if self._cache else ():
            with contextlib.suppress(OSError):
                age = time.time() - entry.stat().st_mtime
                if entry.name.startswith("session-") and age > _KEPT_SECONDS:
                    os.unlink(entry.path)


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
    lines = [
        f"- {hit.title}{f' [{state}]' if state else ''} ({hit.path}): {hit.snippet}"
        for topic, hit in reversed(strong.items())
        if topic in new
        for state in ["; ".join(filter(None, [hit.note.status, *hit.remarks]))]
    ]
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
    named = ", ".join(notes[:_NAMED_NOTES]) + (", …" if len(notes) > _NAMED_NOTES else "")
    return f"kmgen: {pluralize(len(notes), 'note')} not committed yet: {named}"


_HANDLERS = {"start": _at_start, "prompt": _on_prompt, "edit": _before_edit, "stop": _at_stop}
