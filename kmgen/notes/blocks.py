"""Find the generated blocks in a file."""

import bisect
import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

BLOCK_NAMES = ("index", "backlinks", "memory", "instructions")
_MARKER = rf"(?m)^ {{0,3}}<!--\s*(/?)kmgen:({'|'.join(BLOCK_NAMES)})\s*-->[ \t]*(?:\n|\Z)"


class GeneratedBlock(NamedTuple):
    name: str
    start: int
    inner_start: int
    inner_end: int
    end: int


class BlockProblem(NamedTuple):
    offset: int
    name: str
    message: str


def markers(name: str) -> tuple[str, str]:
    return f"<!-- kmgen:{name} -->", f"<!-- /kmgen:{name} -->"


def checksum(inner: str) -> int:
    return zlib.crc32(inner.encode("utf-8", "replace"))


def find_blocks(
    text: str, code: Iterable[tuple[int, int]] | None = None
) -> tuple[list[GeneratedBlock], BlockProblem | None]:
    """Return the blocks up to the first error, and that error. Ignore markers in `code` spans."""
    if "kmgen:" not in text:
        return [], None
    code = sorted(_code_spans(text) if code is None else code)
    blocks: list[GeneratedBlock] = []
    opened: re.Match[str] | None = None
    for marker in re.finditer(_MARKER, text):
        name = marker[2]
        after = bisect.bisect(code, marker.start(2), key=lambda span: span[0])
        if after and marker.start(2) < code[after - 1][1]:
            continue
        if opened and marker[1] and name == opened[2]:
            blocks.append(
                GeneratedBlock(name, opened.start(), opened.end(), marker.start(), marker.end())
            )
            opened = None
        elif opened:
            break
        elif marker[1]:
            message = f"Unmatched closing marker. Add `{markers(name)[0]}` above it, or delete it."
            return blocks, BlockProblem(marker.start(), name, message)
        elif any(block.name == name for block in blocks):
            message = f"Duplicate `{name}` block. Delete one, including its markers."
            return blocks, BlockProblem(marker.start(), name, message)
        else:
            opened = marker
    if opened:
        message = f"This block is not closed. Add `{markers(opened[2])[1]}`, or delete it."
        return blocks, BlockProblem(opened.start(), opened[2], message)
    return blocks, None


def without_blocks(text: str) -> str:
    for block in reversed(find_blocks(text)[0]):
        text = text[: block.start] + text[block.end :]
    return text


def _code_spans(text: str) -> list[tuple[int, int]]:
    from kmgen.notes.front_matter import read_front_matter
    from kmgen.notes.markdown import parse_body

    body_start = read_front_matter(text).body_start
    # A marker starts a line and an HTML block, so only a fence can make it code.
    body = parse_body(text if "```" in text or "~~~" in text else "", body_start)
    return [(0, body_start), *body.code_blocks, *body.code_spans]
