"""What every output says about a note."""

from collections.abc import Callable
from typing import NamedTuple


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
    """The status as a short label, in the team's own word. May be empty."""
    draft: bool
    shared: bool
    """Neither a draft nor private, so it may be published and quoted."""
    in_force: bool
    retired: bool
    """Whether its own status is rejected, deprecated or superseded."""
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    """The paths of its direct successors. Only a retired note has any."""
    current: tuple[str, ...]
    """The paths of the shared, unretired records at the end of its chains of successors."""
    amends: tuple[str, ...]
    amended_by: tuple[str, ...]
    """The paths of the shared records that change a part of it. Both stay in force."""
    claimed_by: tuple[str, ...]
    """The paths of the shared records that claim to supersede it, though it is not retired."""
    proposed_successors: tuple[str, ...]
    """The paths of the shared proposals that would supersede it."""
    versioned_summary: str
    """The summary in the repository's format, for blocks and other text that programs compare."""
    versioned_status: str
    """Likewise, the status word."""

    @property
    def label(self) -> str:
        return f"{self.code}: {self.title}" if self.code and self.title else self.code or self.title

    def remarks(self, name: Callable[[str], str] = str) -> list[str]:
        """Return the phrases to show beside its status. `name` formats another note's path."""
        if not (self.amends or self.amended_by or self.claimed_by or self.proposed_successors):
            return []
        phrases = {
            "amends {}": self.amends,
            "amended by {}": self.amended_by,
            "{} claims to supersede it": self.claimed_by,
            "{} proposes to supersede it": self.proposed_successors,
        }
        return [
            text.format(", ".join(map(name, paths))) for text, paths in phrases.items() if paths
        ]
