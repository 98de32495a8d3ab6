"""Merging the generated blocks of a file that two branches changed.

All three versions are given the same merged block. Git then sees no change there, and merges the
rest of the file as usual.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from kmgen.core.text import decode
from kmgen.generate import backlinks, indexes
from kmgen.generate.blocks import Layout, block_edit, hand_written_lines
from kmgen.generate.provenance import Provenance
from kmgen.memory.block import LAYOUT as MEMORY
from kmgen.memory.merge import merge_memory
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks

T = TypeVar("T")
Cells = tuple[str, ...]

_LIST_BLOCKS = ((indexes.LAYOUT, indexes.sort_key), (backlinks.LAYOUT, backlinks.sort_key))
# An entry's link, status or kind, date, tags or relation, and summary.
_CELLS = re.compile(
    rf"(- {markup.LINK})( · (?:\*\*[^*]+\*\*|[a-z]+))?( · [\d-]+)?( ·(?: `[^`]+`)+)?(.*)"
)


def with_merged_blocks(
    path: str,
    versions: Sequence[bytes],
    memory_budget: Callable[[], int],
    provenance: Provenance | None = None,
) -> list[bytes]:
    """Return base, ours and theirs with identical blocks. Hand-written lines move below them."""
    for layout, order in _LIST_BLOCKS:
        inners = [_block_text(data, layout) for data in versions]
        if len(set(inners)) > 1:
            merged = _merge_lists(inners, layout, order)
            versions = _replace_block(path, versions, layout, merged)
            if provenance and merged:
                # A line that joins both sides' changes is in neither parent.
                known = {line for inner in inners for line in (inner or "").split("\n")}
                provenance.record(set(merged.split("\n")) - known)
    inners = [_block_text(data, MEMORY) for data in versions]
    if len(set(inners)) > 1:
        base, ours, theirs = (None if i is None else _entry_lines(i, MEMORY) for i in inners)
        joined = merge_memory(base, ours, theirs, memory_budget())
        versions = _replace_block(path, versions, MEMORY, joined)
    return list(versions)


def _block_text(data: bytes, layout: Layout) -> str | None:
    text = decode(data).content
    blocks = (block for block in find_blocks(text)[0] if block.name == layout.name)
    return next((text[block.inner_start : block.inner_end] for block in blocks), None)


def _replace_block(
    path: str, versions: Sequence[bytes], layout: Layout, inner: str | None
) -> list[bytes]:
    """Put `inner` in each version. An empty base means both sides added the file: keep it."""
    change = block_edit(path, layout, inner).change
    return [data and (change(data) or b"") for data in versions]


def _merge_lists(
    inners: list[str | None], layout: Layout, order: Callable[[str], Any]
) -> str | None:
    base = _entries(inners[0] or "", layout)
    known = layout.render(map("".join, base.values()))
    ours, theirs = (_entries(inner or "", layout, known) for inner in inners[1:])
    lines = []
    for target in ours.keys() | theirs.keys():
        if target in ours and target in theirs:
            old = base.get(target, ("",) * len(ours[target]))
            lines.append("".join(map(_merge_value, old, ours[target], theirs[target])))
        elif cells := _merge_value(base.get(target), ours.get(target), theirs.get(target)):
            lines.append("".join(cells))
    return layout.render(sorted(lines, key=order)) if lines else None


def _merge_value(base: T, ours: T, theirs: T) -> T:
    """Merge one value. If both sides changed it, keep ours until the next sync corrects it."""
    return theirs if ours == base else ours


def _entries(inner: str, layout: Layout, known: str = "") -> dict[str, Cells]:
    """Return the cells of each entry, by link address."""
    found = filter(None, map(_CELLS.fullmatch, _entry_lines(inner, layout, known)))
    return {each[3]: (each[1], *each.groups("")[3:]) for each in found}


def _entry_lines(inner: str, layout: Layout, known: str = "") -> list[str]:
    """Return the entries, undoing any wrapping or change of bullet by a formatter."""
    foreign = set(hand_written_lines(inner, layout, known))
    generated = "\n".join(line for line in inner.split("\n") if line not in foreign)
    items = re.findall(r"(?m)^[-*+] +(.*)", re.sub(r"\n +(?=\S)", " ", generated))
    return [f"- {item.rstrip()}" for item in items]
