"""Import the sessions of Claude Code and Codex that ran in this repo. Each is a JSON Lines file."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator

from kmgen.importers.chat_history import Message, TranscriptWriter, last_parts
from kmgen.importers.json_input import Record, read_lines, record, text
from kmgen.importers.report import Report
from kmgen.workspace.workspace import Workspace

Reader = Callable[[str, Report], Iterator[Message]]
"""Streams a session's messages; none when it is another repo's."""
_SUFFIX = r"\.jsonl(?:\.zst)?$"  # Codex compresses its older sessions.
_CLAUDE_INJECTED = ("<system-reminder>", "<local-command-", "<command-", "<task-notification>")
_CODEX_INJECTED = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<permissions instructions>",
    "<INSTRUCTIONS>",
    "<user_instructions>",
)


def session_files(place: str) -> list[str]:
    if os.path.isfile(place):
        return [place]
    found = glob.glob(os.path.join(glob.escape(place), "**", "*.jsonl*"), recursive=True)
    return [file for file in found if re.search(_SUFFIX, file)]


def project_roots(workspace: Workspace) -> list[str]:
    """Return the root of this work tree and, for a linked one, of the main checkout."""
    common = workspace.repo.common_dir if workspace.repo else ""
    return [
        workspace.root,
        *([os.path.dirname(common)] if os.path.basename(common) == ".git" else []),
    ]


def ran_in_project(workspace: Workspace, cwd: str) -> bool:
    folder = os.path.normcase(os.path.join(os.path.realpath(cwd.replace("\0", "")), ""))
    roots = tuple(os.path.normcase(os.path.join(root, "")) for root in project_roots(workspace))
    return os.path.isabs(cwd) and folder.startswith(roots)


def message_text(message: Record, injected: tuple[str, ...]) -> str:
    """Return a message's text, without tool calls, thinking or injected context."""
    content = message.get("content")
    blocks = map(record, content) if isinstance(content, list) else [{"text": content}]
    said = (text(block.get("text")) for block in blocks)
    return "\n\n".join(each for each in said if each and not each.startswith(injected))


def import_sessions(
    workspace: Workspace, origin: str, files: Iterable[str], read: Reader
) -> Report:
    """Import the files under a lock of their own, since the writer's lock would stall commits."""
    with workspace.lock("import-lock"):
        report, known = Report(workspace), last_parts(workspace)
        sources = {f: f"{origin}:{re.sub(_SUFFIX, '', os.path.basename(f))}" for f in files}
        seen: set[str] = set()
        # Known sessions first, then the oldest: a repeated message stays where it first appeared.
        in_order = sorted(sources, key=lambda f: (sources[f] not in known, _modified(f), f))
        for file in in_order:
            session = TranscriptWriter(report, sources[file], known.get(sources[file]))
            try:
                for message in read(file, report):
                    if message.text.strip() and message.id not in seen:
                        session.add(message)
                        seen.update([message.id] if message.id else [])
            except OSError as error:
                report.skipped.append(f"{file} can't be read: {error.strerror}.")
            if last := session.finish():
                known[sources[file]] = last
    return report


def _modified(file: str) -> float:
    return os.path.getmtime(file) if os.path.exists(file) else 0


def import_claude_code(workspace: Workspace, given: str | None) -> Report:
    """Import from Claude Code, which has one folder for each project."""
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    place = given or os.path.join(home, "projects")
    own = tuple(_as_folder_name(root) for root in project_roots(workspace))

    def folders(file: str) -> list[str]:
        return [_as_folder_name(name) for name in os.path.abspath(file).split(os.sep)[:-1]]

    def read(file: str, report: Report) -> Iterator[Message]:
        # If no line has a `cwd`, fall back to the project path encoded in the folder's name.
        encoded = [name for name in folders(file) if re.match(r"-|[A-Za-z]--", name)]
        return _claude_messages(
            file, report, assume_in_project=encoded[-1] in own if encoded else bool(given)
        )

    files = session_files(place)
    if not given:
        # The name of /a/b/c is also that of /a/b-c, so this only narrows the search.
        files = [file for file in files if any(name.startswith(own) for name in folders(file))]
    return import_sessions(workspace, "claude-code", files, read)


def _as_folder_name(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def _claude_messages(file: str, report: Report, *, assume_in_project: bool) -> Iterator[Message]:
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
                said = message_text(record(line.get("message")), _CLAUDE_INJECTED)
                yield Message(number, line["type"], time, said, uuid)


def import_codex(workspace: Workspace, given: str | None) -> Report:
    """Import from Codex, which names the project on a session's first line."""
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    files = session_files(given or os.path.join(home, "sessions"))
    return import_sessions(workspace, "codex", files, _codex_messages)


def _codex_messages(file: str, report: Report) -> Iterator[Message]:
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
            said = message_text(payload, _CODEX_INJECTED)
            yield Message(number, payload["role"], text(line.get("timestamp")), said)
