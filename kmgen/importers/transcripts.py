"""Find the assistant sessions that ran in this repo, and import them as a stream."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator

from kmgen.importers.chat_history import Message, TranscriptWriter, last_parts
from kmgen.importers.json_input import Record, record, text
from kmgen.importers.report import Report
from kmgen.workspace.workspace import Workspace

Reader = Callable[[str, Report], Iterator[Message]]
"""Streams a session's messages; none when it is another repo's."""


def session_files(place: str) -> list[str]:
    if os.path.isfile(place):
        return [place]
    return glob.glob(os.path.join(glob.escape(place), "**", "*.jsonl"), recursive=True)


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
        return _import_in_order(workspace, origin, files, read)


def _import_in_order(
    workspace: Workspace, origin: str, files: Iterable[str], read: Reader
) -> Report:
    report, known = Report(workspace), last_parts(workspace)
    sources = {f: f"{origin}:{os.path.basename(f).removesuffix('.jsonl')}" for f in files}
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
