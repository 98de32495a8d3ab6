"""Split files into chunks, the units that are indexed and ranked."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.core.text import NotTextError, decode
from kmgen.notes.document import Document
from kmgen.notes.front_matter import key_name
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import REDACTED, Patterns, find_sensitive, mask

_METADATA_KEYS = """
    title status kind type id number date created updated lastupdated author authors deciders git
    tags draft memory source reviewby supersedes supersededby relations
"""
_CHUNK_CHARACTERS = 2000


class Chunk(NamedTuple):
    title: str
    line: int
    """The line of the file on which `text` starts."""
    text: str


def note_chunks(note: Note, data: bytes, patterns: Patterns) -> list[Chunk]:
    """Return one chunk for the note, and one for each entry of a concept file."""
    lines, _ = _searchable(data, patterns)
    starts = [(note.title, 1), *((entry.title, entry.line) for entry in note.entries)]
    ends = [line - 1 for _, line in starts[1:]] + [len(lines)]
    return [
        Chunk(title, line, "\n".join(lines[line - 1 : end]))
        for (title, line), end in zip(starts, ends, strict=True)
    ]


def transcript_chunks(name: str, data: bytes, patterns: Patterns) -> Iterator[Chunk]:
    """Split a transcript by size. As one chunk, a long chat would match nearly any query."""
    lines, title = _searchable(data, patterns)
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line)
        if size > _CHUNK_CHARACTERS * (2 if line.strip() else 1) or end == len(lines):
            yield Chunk(title or name, start + 1, "\n".join(lines[start:end]))
            start, size = end, 0


def _searchable(data: bytes, patterns: Patterns) -> tuple[list[str], str]:
    """Return the lines without secrets or hidden text, and the title from the front matter."""
    try:
        text = decode(data).content
    except NotTextError:
        return [], ""
    document = Document(text)
    secrets = [each for each in find_sensitive(text, patterns) if each.rule == "secret"]
    cuts = [(each.start, each.end, REDACTED) for each in secrets]
    cuts += [(start, end, "") for start, end in _hidden(document)]
    pieces, position = [], 0
    for start, end, mark in sorted(cuts):
        if start >= position:
            pieces += [text[position:start], mark]
        pieces.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    lines = "".join([*pieces, text[position:]]).replace("\0", " ").split("\n")
    title = document.front_matter.root.get("title")
    return lines, mask(title.text, patterns, secrets_only=True) if title else ""


def _hidden(document: Document) -> Iterator[tuple[int, int]]:
    """Yield the spans of generated blocks, comments and metadata fields."""
    yield from ((block.start, block.end) for block in document.blocks)
    # Comments hold a template's prompts, which every note made from it would match.
    yield from document.comments
    position = 0
    for key, node in document.front_matter.fields.items():
        if node.start >= position and not _is_metadata(key_name(key)):
            yield position, node.start
            position = node.end
    yield position, document.front_matter.body_start


def _is_metadata(name: str) -> bool:
    return name in _METADATA_KEYS.split() or name.startswith("related")
