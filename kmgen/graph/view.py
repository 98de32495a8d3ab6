"""What every output says about a note."""

import re
from typing import NamedTuple

from kmgen.notes.note import Note


class NoteView(NamedTuple):
    """A note with everything that depends on other notes resolved. It holds only plain values."""

    collection: str
    path: str
    kind: str
    number: int | None
    code: str
    """`ADR-007`, or empty."""
    title: str
    """Without its number, and with secrets and personal data masked."""
    summary: str
    date: str | None
    tags: tuple[str, ...]
    status: str | None
    """One of `STATUSES`, or `other`."""
    status_word: str
    """The status as a short label: for `other`, the team's own word. May be empty."""
    draft: bool
    shared: bool
    """Neither a draft nor private, so it may be published and quoted."""
    in_force: bool
    retired: bool
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    """The paths of its direct successors."""
    current: tuple[str, ...]
    """The paths of the shared, unretired records at the end of its chains of successors."""

    @property
    def label(self) -> str:
        return f"{self.code}: {self.title}" if self.code and self.title else self.code or self.title


def status_word(note: Note) -> str:
    """Return the status as a short label. Empty for a sentence, which can't be cut to one."""
    if note.status != "other":
        return note.status or ""
    words = re.findall(r"[^\W_]+", re.split(r"[,.;:(—–，。（]| - ", note.status_text or "")[0])
    return " ".join(words) if len(words) <= 3 else ""
