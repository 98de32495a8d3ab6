"""Joining the memory blocks of two branches. Only the notes can rank, so the next sync does."""

from kmgen.memory.block import LAYOUT, room_for_entries, sort_key
from kmgen.memory.ranking import line_cost

Lines = list[str] | None
"""A block's entries, or None where there is no block."""


def joined_memory(base: Lines, ours: Lines, theirs: Lines, budget: int) -> str | None:
    """What each side added, less what either removed. Where room is short, ours come first."""
    if base is not None and (ours is None or theirs is None):
        return None
    room = room_for_entries(budget)
    if room < 0:
        return ""
    removed = set(base or ()) - (set(ours or ()) & set(theirs or ()))
    chosen: dict[str, str] = {}
    for line in [*(ours or ()), *(theirs or ())]:
        if line not in removed and _subject(line) not in chosen and line_cost(line) <= room:
            chosen[_subject(line)] = line
            room -= line_cost(line)
    return LAYOUT.render(sorted(chosen.values(), key=sort_key))


def _subject(line: str) -> str:
    """A note has one line, however each side worded it. Rules, which sort first, share a file."""
    place, address = sort_key(line)
    return address if place else line
