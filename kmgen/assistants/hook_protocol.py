"""What assistants send to a hook, and what each accepts in return.

Cursor, Copilot and Devin also run Claude Code's hooks, so the caller is known from what it sends,
never from the settings file that named the command.
"""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "files")
_ADDED_CONTEXT = r"(?s)\A(?:\s*<([a-z]+[_-][\w-]+)>.*?</\1>)+"
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"


class HookInput(NamedTuple):
    fields: dict[str, Any]

    def text(self, *keys: str) -> str:
        values = (self.fields.get(key) for key in keys)
        return next((value for value in values if value and isinstance(value, str)), "")

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def prompt(self) -> str:
        """What the user typed. Gemini puts the start hook's reply before it, in a tag."""
        return re.sub(_ADDED_CONTEXT, "", self.text("prompt")).strip()

    @property
    def folder(self) -> str:
        roots = self.fields.get("workspace_roots")
        root = str(roots[0]) if roots and isinstance(roots, list) else ""
        return next(filter(os.path.isdir, map(_native, (self.text("cwd"), root))), ".")

    @property
    def files(self) -> list[str]:
        """The files that the tool reads or changes."""
        given = self.fields.get("tool_input", self.fields.get("toolArgs"))
        if isinstance(given, str) and given.startswith("{"):
            given = json.loads(given)
        paths = dict.fromkeys(map(_native, _paths_in(given)))
        return [os.path.join(self.folder, path) for path in paths]

    @property
    def _from_cursor(self) -> bool:
        return "cursor_version" in self.fields or "conversation_id" in self.fields

    @property
    def is_foreign(self) -> bool:
        """Whether the caller is neither Claude Code nor Codex, though it runs their hooks."""
        return self._from_cursor or "timestamp" in self.fields or "DEVIN_PROJECT_DIR" in os.environ

    def accepts_reply(self, trigger: str) -> bool:
        """Return whether the caller uses the reply. A note is sent only once, so this matters."""
        before_tool = self.text("hook_event_name").lower() == "pretooluse"
        if self._from_cursor:
            return trigger == "start" or (trigger == "edit" and not before_tool)
        return not (before_tool and "DEVIN_PROJECT_DIR" in os.environ)

    def reply(self, trigger: str, event: str, text: str) -> dict[str, Any]:
        """Build the reply in the caller's format. Codex rejects a reply with unknown keys."""
        is_copilot = "timestamp" in self.fields and not event.startswith(("Before", "After"))
        if trigger == "stop":
            # A message for the user. Context here would make the assistant take another turn.
            progress = {"type": "progress", "message": text} if is_copilot else {}
            return {"systemMessage": text, **progress}
        if self._from_cursor:
            return {"additional_context": text}
        nested = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        return {**nested, "additionalContext": text} if is_copilot else nested


def _native(path: str) -> str:
    """Turn `/c:/shop`, as Cursor sends it on Windows, into `c:/shop`."""
    return re.sub(r"^/(?=[A-Za-z]:[/\\])", "", path)


def _paths_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from re.findall(_PATCHED, value) if "*** Begin Patch" in value else ()
    elif isinstance(value, list):
        for item in value:
            yield from _paths_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            for each in item if isinstance(item, list) else [item]:
                is_path = key in _PATH_KEYS and isinstance(each, str)
                yield from [each] if is_path else _paths_in(each)
