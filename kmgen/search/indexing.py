"""Split files into chunks, the units that are ranked, and update the full-text index with them."""

import contextlib
import marshal
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.text import text_or_empty
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.graph.view import NoteView
from kmgen.notes.document import Document
from kmgen.notes.documents import read_document
from kmgen.notes.front_matter import key_name
from kmgen.notes.note import NOTE, Note
from kmgen.search.words import subwords, without_link_targets, words_of
from kmgen.sensitive.scanner import REDACTED, Patterns, find_sensitive, mask
from kmgen.workspace.workspace import Workspace

_METADATA_KEYS = """
    title status kind type id number date created updated lastupdated author authors deciders git
    tags draft memory source reviewby supersedes supersededby relations
"""
_CHUNK_CHARACTERS = 2000
_SCHEMA = """
    TABLE IF NOT EXISTS state (fingerprint);
    TABLE IF NOT EXISTS files (name PRIMARY KEY, version, note, kind, status, tags, shared);
    TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, name, title, line);
    INDEX IF NOT EXISTS chunks_by_name ON chunks (name);
    TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text);
    VIRTUAL TABLE IF NOT EXISTS stems
        USING fts5 (title, labels, body, pieces, tokenize = 'porter ascii');
    VIRTUAL TABLE IF NOT EXISTS spellings USING fts5 (words, tokenize = ascii, detail = none);
    VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (spellings, row)
"""


class Chunk(NamedTuple):
    title: str
    line: int
    """The line of the file on which `text` starts."""
    text: str


def note_chunks(note: Note, data: bytes, patterns: Patterns) -> list[Chunk]:
    """Return one chunk for the note, and one for each entry of a concept file."""
    lines, _ = _searchable(note.path, data, patterns)
    starts = [(note.title, 1), *((entry.title, entry.line) for entry in note.entries)]
    ends = [line - 1 for _, line in starts[1:]] + [len(lines)]
    return [
        Chunk(title, line, "\n".join(lines[line - 1 : end]))
        for (title, line), end in zip(starts, ends, strict=True)
    ]


def transcript_chunks(name: str, data: bytes, patterns: Patterns) -> Iterator[Chunk]:
    """Split a transcript by size. As one chunk, a long chat would match nearly any query."""
    lines, title = _searchable("", data, patterns)
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line)
        if size > _CHUNK_CHARACTERS * (2 if line.strip() else 1) or end == len(lines):
            yield Chunk(title or name, start + 1, "\n".join(lines[start:end]))
            start, size = end, 0


def _searchable(path: str, data: bytes, patterns: Patterns) -> tuple[list[str], str]:
    """Return the lines without secrets or hidden text, and the title from the front matter."""
    if not (text := text_or_empty(data)):
        return [], ""
    document = read_document(path, text, patterns)
    text = document.text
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
    if paths.other_format(path):
        lines = _on_source_lines(document, lines)
    title = document.front_matter.root.get("title")
    return lines, mask(title.text, patterns, secrets_only=True) if title else ""


def _on_source_lines(document: Document, lines: list[str]) -> list[str]:
    """Move each converted line to its line in the file, which results point to."""
    placed: dict[int, list[str]] = {}
    offset = 0
    for whole, line in zip(document.text.split("\n"), lines, strict=True):
        placed.setdefault(document.line_of(offset), []).append(line)
        offset += len(whole) + 1
    return [" ".join(placed.get(number, ())) for number in range(1, max(placed) + 1)]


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


def update(
    db: sqlite3.Connection,
    workspace: Workspace,
    snapshot: Snapshot,
    *,
    transcripts: bool,
    sources: bool,
) -> None:
    """Index the files that changed. Call this inside a write transaction."""
    for statement in _SCHEMA.split(";"):
        db.execute(f"CREATE {statement}")
    graph = Graph.load(workspace, snapshot)
    graph = with_sources(graph) if sources else graph
    snapshot = graph.snapshot
    notes = {note.path: note for note in _transcripts(graph)} if transcripts else graph.notes
    views = {path: graph.view(note) for path, note in notes.items()}
    versions = snapshot.listing.versions
    rows = db.execute("SELECT name, version, note FROM files")
    indexed = {os.fsdecode(name): (version, view) for name, version, view in rows}
    changed = {path for path in notes if indexed.get(path, ("",))[0] != versions[path]}
    for path in indexed.keys() & changed | indexed.keys() - notes.keys():
        _remove(db, path)
    patterns = workspace.config.patterns
    for path, content in snapshot.read(sorted(changed)):
        data = content if isinstance(content, bytes) else b""
        if transcripts:
            _add(db, views[path], transcript_chunks(paths.stem_of(path), data, patterns))
        else:
            _add(db, views[path], note_chunks(notes[path], data, patterns))
    # A view can change while its file does not, as when another note supersedes it.
    for path, view in views.items():
        stored = marshal.dumps(tuple(view), 2)  # In version 2, equal values give equal bytes.
        if indexed.get(path) != (versions[path], stored):
            tags = "".join(f"\n{tag.casefold()}\n" for tag in view.tags).encode(errors="replace")
            filters = (view.kind, view.status, tags, view.shared)
            row = (os.fsencode(path), versions[path], stored, *filters)
            db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _transcripts(graph: Graph) -> Iterator[Note]:
    """Yield a placeholder note for each chat transcript. The graph does not parse these."""
    for path in filter(paths.is_markdown, graph.snapshot.listing.versions):
        collection = graph.workspace.collection_of(path)
        if "/chat-history/" in f"/{collection.relative(path)}" and graph.members.includes(path):
            yield Note(collection=collection.dir, path=path, role=NOTE, kind="session", title="")


def _remove(db: sqlite3.Connection, path: str) -> None:
    name = (os.fsencode(path),)
    ids = db.execute("SELECT id FROM chunks WHERE name = ?", name).fetchall()
    for table in ("chunks", "texts", "stems", "spellings"):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ids)
    db.execute("DELETE FROM files WHERE name = ?", name)


def columns_of(note: NoteView, title: str, prose: str) -> list[list[str]]:
    """Return the words of the title, labels, body and pieces, in the order of `COLUMN_WEIGHTS`."""
    folder = paths.folder_of(paths.below(note.path, note.collection))
    number = "" if note.number is None else f"ADR-{note.number}"
    labels = words_of(" ".join([folder, number, *note.tags]))
    heading, body, pieces = words_of(title), words_of(prose), subwords(prose)
    # A file's name often keeps words that its title has since lost.
    pieces += [word for word in words_of(paths.stem_of(note.path)) if word not in heading]
    return [heading, labels, body, pieces]


def stems_of(words: Collection[str]) -> dict[str, str]:
    """Return the stem under which the index keeps each word."""
    listed = list(words)
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE stems USING fts5 (words, tokenize = 'porter ascii')")
        db.execute("CREATE VIRTUAL TABLE places USING fts5vocab (stems, instance)")
        db.execute("INSERT INTO stems VALUES (?)", [" ".join(listed)])
        db.text_factory = lambda data: data.decode(errors="ignore")
        return {listed[at]: stem for stem, at in db.execute("SELECT term, offset FROM places")}


def _add(db: sqlite3.Connection, note: NoteView, chunks: Iterable[Chunk]) -> None:
    for chunk in chunks:
        title, text = _storable(chunk.title), _storable(chunk.text)
        row = (os.fsencode(note.path), title, chunk.line)
        id_ = db.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?)", row).lastrowid
        db.execute("INSERT INTO texts VALUES (?, ?)", (id_, text))
        columns = columns_of(note, title, without_link_targets(text))
        db.execute(
            "INSERT INTO stems (rowid, title, labels, body, pieces) VALUES (?, ?, ?, ?, ?)",
            (id_, *map(" ".join, columns)),
        )
        spellings = " ".join(filter(str.isalpha, set().union(*columns)))
        db.execute("INSERT INTO spellings (rowid, words) VALUES (?, ?)", (id_, spellings))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
