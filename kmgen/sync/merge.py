"""Joining the generated blocks of a file that two branches changed.

All three versions are given the same joined block. Git's own merge then sees no change there,
and deals with the rest of the file as it always does.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from kmgen.core.text import decode
from kmgen.generate import backlinks, indexes
from kmgen.generate.blocks import Layout, block_edit, foreign_lines
from kmgen.memory import block
from kmgen.memory.merge import joined_memory
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks

T = TypeVar("T")
Cells = tuple[str, ...]

_JOINED = ((indexes.LAYOUT, indexes.sort_key), (backlinks.LAYOUT, backlinks.sort_key))
# An entry's link, status or kind, date, tags or relation, and summary.
_CELLS = re.compile(
    rf"(- {markup.LINK})( · (?:\*\*[^*]+\*\*|[a-z]+))?( · [\d-]+)?( ·(?: `[^`]+`)+)?(.*)"
)


def with_joined_blocks(
    path: str, versions: Sequence[bytes], memory_budget: Callable[[], int]
) -> list[bytes]:
    """The base, ours and theirs, with blocks that agree. A person's lines move below them."""
    for layout, order in _JOINED:
        inners = [_inner(data, layout) for data in versions]
        if len(set(inners)) > 1:
            versions = _put(path, versions, layout, _join(inners, layout, order))
    inners = [_inner(data, block.LAYOUT) for data in versions]
    if len(set(inners)) > 1:
        base, ours, theirs = (None if i is None else _lines(i, block.LAYOUT) for i in inners)
        joined = joined_memory(base, ours, theirs, memory_budget())
        versions = _put(path, versions, block.LAYOUT, joined)
    return list(versions)


def _inner(data: bytes, layout: Layout) -> str | None:
    text = decode(data).content
    blocks = (block for block in find_blocks(text)[0] if block.name == layout.name)
    return next((text[block.inner_start : block.inner_end] for block in blocks), None)


def _put(path: str, versions: Sequence[bytes], layout: Layout, inner: str | None) -> list[bytes]:
    """An empty base stays so: it stands for a file that both sides added."""
    change = block_edit(path, layout, inner).change
    return [data and (change(data) or b"") for data in versions]


def _join(inners: list[str | None], layout: Layout, order: Callable[[str], Any]) -> str | None:
    base, ours, theirs = (_entries(inner or "", layout) for inner in inners)
    lines = []
    for target in ours.keys() | theirs.keys():
        if target in ours and target in theirs:
            old = base.get(target, ("",) * len(ours[target]))
            lines.append("".join(map(_pick, old, ours[target], theirs[target])))
        elif cells := _pick(base.get(target), ours.get(target), theirs.get(target)):
            lines.append("".join(cells))
    return layout.render(sorted(lines, key=order)) if lines else None


def _pick(base: T, ours: T, theirs: T) -> T:
    """Where both changed it, the notes will tell at the next sync."""
    return theirs if ours == base else ours


def _entries(inner: str, layout: Layout) -> dict[str, Cells]:
    """By the address that each links."""
    found = filter(None, map(_CELLS.fullmatch, _lines(inner, layout)))
    return {each[3]: (each[1], *each.groups("")[3:]) for each in found}


def _lines(inner: str, layout: Layout) -> list[str]:
    """The entries, however a formatter has wrapped or bulleted them."""
    foreign = set(foreign_lines(inner, layout))
    generated = "\n".join(line for line in inner.split("\n") if line not in foreign)
    items = re.findall(r"(?m)^[-*+] +(.*)", re.sub(r"\n +(?=\S)", " ", generated))
    return [f"- {item.rstrip()}" for item in items]
