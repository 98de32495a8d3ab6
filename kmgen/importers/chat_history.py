"""Write a session as Markdown to the git-ignored chat-history/, in parts of bounded size."""

import datetime
import glob
import os
from typing import NamedTuple

from kmgen.authoring import prose
from kmgen.authoring.note_writer import new_note
from kmgen.authoring.scaffold import ignore_private_files
from kmgen.core.edit import Edit, create, modify
from kmgen.core.errors import KmgenError
from kmgen.core.text import NotTextError, Splice, decode, truncate
from kmgen.generate import writer
from kmgen.git.ignoring import ignored_paths
from kmgen.importers.report import Report
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text, set_fields
from kmgen.notes.names import slugify
from kmgen.sensitive.scanner import mask
from kmgen.workspace.workspace import Workspace

FOLDER = "chat-history"
# A part is closed once it passes this size. With one more piece, it stays far below 5 MB.
_PART_BYTES = 1_000_000
_PIECE_CHARACTERS = 250_000


class Message(NamedTuple):
    line: int
    role: str
    time: str
    text: str
    id: str = ""
    """Set where a resumed session may repeat the message."""


class HistoryFile(NamedTuple):
    through_line: int
    number: int
    path: str


def last_parts(workspace: Workspace) -> dict[str, HistoryFile]:
    """Return the last part of each session. Parts are found by front matter, not file name."""
    last: dict[str, HistoryFile] = {}
    folder = workspace.absolute(workspace.home.path(FOLDER))
    for file in glob.glob(os.path.join(glob.escape(folder), "**", "*.md"), recursive=True):
        try:
            with open(file, "rb") as opened:
                front_matter = read_front_matter(decode(opened.read(8192)).content).root.plain()
            part = HistoryFile(
                int(front_matter["through_line"]),
                int(front_matter["part"]),
                workspace.path_of(file),
            )
            last[front_matter["source"]] = max(part, last.get(front_matter["source"], part))
        except (OSError, NotTextError, KeyError, TypeError, ValueError):
            continue
    return last


class TranscriptWriter:
    """Appends new messages, each one whole, so that an interrupted import can resume."""

    def __init__(self, report: Report, source: str, last: HistoryFile | None) -> None:
        self._report, self._workspace, self._source = report, report.workspace, source
        self._first = self._last = last
        self._first_message: Message | None = None
        self._pieces: list[str] = []
        self._size = self._line = 0

    def add(self, message: Message) -> None:
        self._first_message = self._first_message or message
        if self._last and message.line <= self._last.through_line:
            return
        when = _in_utc(message.time)
        heading = message.role.capitalize() + (f", {when:%Y-%m-%d %H:%M} UTC" if when else "")
        text = f"\n## {heading}\n\n{self._masked(message.text).strip()}\n"
        starts = range(0, len(text), _PIECE_CHARACTERS)
        self._pieces += [text[start : start + _PIECE_CHARACTERS] for start in starts]
        self._size, self._line = self._size + len(text), message.line
        if self._size > _PART_BYTES:
            self._flush()

    def finish(self) -> HistoryFile | None:
        self._flush()
        if self._first_message and self._last == self._first:
            self._report.known += 1
        return self._last

    def _masked(self, text: str) -> str:
        return mask(prose.writable(text), self._workspace.config.patterns, secrets_only=True)

    def _flush(self) -> None:
        if not self._pieces:
            return
        edits = self._edits()
        _require_ignored(self._workspace, {edit.path for edit in edits})
        written = writer.apply(self._workspace, edits)
        report, first = self._report, self._first
        for path in written.keys() - {*report.created, *report.updated}:
            (report.updated if first and path == first.path else report.created).append(path)
        self._pieces, self._size = [], 0

    def _edits(self) -> list[Edit]:
        edits, part, added = [], self._last, list[str]()
        size = os.path.getsize(self._workspace.absolute(part.path)) if part else 0
        for piece in self._pieces:
            if part is None or size > _PART_BYTES:
                edits += [self._extend(part, added)] if part and added else []
                number = part.number + 1 if part else 1
                path, front_matter = self._new_part(number)
                edits.append(create(path, front_matter))
                part, added, size = HistoryFile(self._line, number, path), [], 0
            added.append(piece)
            size += len(piece.encode())
        assert part
        self._last = part._replace(through_line=self._line)
        return [*edits, self._extend(part, added)]

    def _extend(self, part: HistoryFile, pieces: list[str]) -> Edit:
        def change(old: bytes) -> bytes:
            text = editable_text(set_fields(old, {"through_line": str(self._line)}))
            return text.splice([Splice(len(text.content), len(text.content), "".join(pieces))])

        return modify(part.path, change)

    def _new_part(self, number: int) -> tuple[str, bytes]:
        assert self._first_message
        date = f"{_in_utc(self._first_message.time) or datetime.date.today():%Y-%m-%d}"
        title = truncate(" ".join(self._masked(self._first_message.text).split()[:14]), 100)
        origin, _, session = self._source.partition(":")
        name = f"{FOLDER}/{date}-{origin}-{slugify(session[-12:])}"
        path = self._workspace.home.path(f"{name}{f'-part-{number}' if number > 1 else ''}.md")
        while os.path.lexists(self._workspace.absolute(path)):
            path = f"{path.removesuffix('.md')}_.md"
        fields = {"title": title, "created": date, "source": self._source, "part": str(number)}
        return path, new_note(fields)


def _in_utc(time: str) -> datetime.datetime | None:
    try:
        parsed = datetime.datetime.fromisoformat(time)
        return parsed.astimezone(datetime.UTC) if parsed.tzinfo else parsed
    except (ValueError, OverflowError):
        return None


def _require_ignored(workspace: Workspace, wanted: set[str]) -> None:
    writer.apply(workspace, [ignore_private_files(workspace)])
    if workspace.repo and (exposed := wanted - ignored_paths(workspace.repo, wanted)):
        raise KmgenError(
            f"{workspace.display_path(min(exposed))} was not written, since git would not "
            f"ignore it. Remove the `!` line for {FOLDER}/ from .gitignore, "
            "or `git rm --cached` the file."
        )
