"""Import Codex's transcripts: one JSON Lines file per session, with its project on line 1."""

import os
from collections.abc import Iterator

from kmgen.importers.chat_history import Message
from kmgen.importers.json_input import read_lines, record, text
from kmgen.importers.report import Report
from kmgen.importers.transcripts import import_sessions, message_text, ran_in_project, session_files
from kmgen.workspace.workspace import Workspace

_INJECTED = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<permissions instructions>",
    "<INSTRUCTIONS>",
    "<user_instructions>",
)


def import_transcripts(workspace: Workspace, given: str | None) -> Report:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    files = session_files(given or os.path.join(home, "sessions"))
    return import_sessions(workspace, "codex", files, _messages)


def _messages(file: str, report: Report) -> Iterator[Message]:
    in_project = False
    for number, line in read_lines(file, report):
        payload = record(line.get("payload"))
        if line.get("type") == "session_meta" and not in_project:
            if not ran_in_project(report.workspace, text(payload.get("cwd"))):
                return
            in_project = True
        elif line.get("type") == "response_item" and payload.get("role") in ("user", "assistant"):
            if not in_project:
                report.skipped.append(f"{file} does not say which project it belongs to.")
                return
            said = message_text(payload, _INJECTED)
            yield Message(number, payload["role"], text(line.get("timestamp")), said)
