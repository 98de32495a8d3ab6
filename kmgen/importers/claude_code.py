"""Claude Code's transcripts: a JSON Lines file a session, in a folder named for where it ran."""

import os
import re
from collections.abc import Iterator

from kmgen.importers.chat_history import Message
from kmgen.importers.json_input import read_lines, record, text
from kmgen.importers.report import Report
from kmgen.importers.transcripts import (
    import_sessions,
    project_roots,
    ran_here,
    said_in,
    session_files,
)
from kmgen.workspace.workspace import Workspace

_INJECTED = ("<system-reminder>", "<local-command-", "<command-", "<task-notification>")


def import_transcripts(workspace: Workspace, given: str | None) -> Report:
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    place = given or os.path.join(home, "projects")
    own = tuple(_dashed(root) for root in project_roots(workspace))

    def folders(file: str) -> list[str]:
        return [_dashed(name) for name in os.path.abspath(file).split(os.sep)[:-1]]

    def read(file: str, report: Report) -> Iterator[Message]:
        # Where lines don't say where they ran, the folder's name does, unless it is no such name.
        filed = [name for name in folders(file) if re.match(r"-|[A-Za-z]--", name)]
        return _messages(file, report, presumed_here=filed[-1] in own if filed else bool(given))

    files = session_files(place)
    if not given:
        # The name of /a/b/c is also that of /a/b-c, so this only narrows the search.
        files = [file for file in files if any(name.startswith(own) for name in folders(file))]
    return import_sessions(workspace, "claude-code", files, read)


def _dashed(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _messages(file: str, report: Report, *, presumed_here: bool) -> Iterator[Message]:
    placed = False
    for number, line in read_lines(file, report):
        if not placed and (cwd := text(line.get("cwd"))):
            if not ran_here(report.workspace, cwd):
                return
            placed = True
        if line.get("type") in ("user", "assistant"):
            if not (placed or presumed_here):
                return
            if not (line.get("isMeta") or line.get("isCompactSummary")):
                time, uuid = text(line.get("timestamp")), text(line.get("uuid"))
                said = said_in(record(line.get("message")), _INJECTED)
                yield Message(number, line["type"], time, said, uuid)
