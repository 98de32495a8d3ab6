"""Merge the memory blocks of two branches. The next sync ranks the result."""

from kmgen.memory.block import LAYOUT, room_for_entries, sort_key
from kmgen.memory.ranking import line_cost

Lines = list[str] | None
"""A block's entries, or None where there is no block."""


def merge_memory(base: Lines, ours: Lines, theirs: Lines, budget: int) -> str | None:
    """Keep what either side added and drop what either removed. Over budget, ours come first."""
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
    """Return what identifies a line: its link, or its whole text for a rule."""
    place, address = sort_key(line)
    return address if place else line
