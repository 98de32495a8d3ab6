"""Import Claude Code's transcripts: one JSON Lines file per session, one folder per project."""

import os
import re
from collections.abc import Iterator

from kmgen.importers.chat_history import Message
from kmgen.importers.json_input import read_lines, record, text
from kmgen.importers.report import Report
from kmgen.importers.transcripts import (
    import_sessions,
    message_text,
    project_roots,
    ran_in_project,
    session_files,
)
from kmgen.workspace.workspace import Workspace

_INJECTED = ("<system-reminder>", "<local-command-", "<command-", "<task-notification>")


def import_transcripts(workspace: Workspace, given: str | None) -> Report:
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    place = given or os.path.join(home, "projects")
    own = tuple(_as_folder_name(root) for root in project_roots(workspace))

    def folders(file: str) -> list[str]:
        return [_as_folder_name(name) for name in os.path.abspath(file).split(os.sep)[:-1]]

    def read(file: str, report: Report) -> Iterator[Message]:
        # If no line has a `cwd`, fall back to the project path encoded in the folder's name.
        encoded = [name for name in folders(file) if re.match(r"-|[A-Za-z]--", name)]
        return _messages(
            file, report, assume_in_project=encoded[-1] in own if encoded else bool(given)
        )

    files = session_files(place)
    if not given:
        # The name of /a/b/c is also that of /a/b-c, so this only narrows the search.
        files = [file for file in files if any(name.startswith(own) for name in folders(file))]
    return import_sessions(workspace, "claude-code", files, read)


def _as_folder_name(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _messages(file: str, report: Report, *, assume_in_project: bool) -> Iterator[Message]:
    in_project = False
    for number, line in read_lines(file, report):
        if not in_project and (cwd := text(line.get("cwd"))):
            if not ran_in_project(report.workspace, cwd):
                return
            in_project = True
        if line.get("type") in ("user", "assistant"):
            if not (in_project or assume_in_project):
                return
            if not (line.get("isMeta") or line.get("isCompactSummary")):
                time, uuid = text(line.get("timestamp")), text(line.get("uuid"))
                said = message_text(record(line.get("message")), _INJECTED)
                yield Message(number, line["type"], time, said, uuid)
