"""Bringing an index up to date with the files, at the cost of only what changed."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator

from kmgen.core import paths
from kmgen.git.snapshot import Snapshot
from kmgen.graph.graph import Graph
from kmgen.notes.note import RETIRED, Note
from kmgen.search.index import Record
from kmgen.search.words import pieces_of, without_link_targets, words_of
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

_SCHEMA = """
    TABLE IF NOT EXISTS state (fingerprint);
    TABLE IF NOT EXISTS files (name PRIMARY KEY, version, record, kind, status, tags, shared);
    TABLE IF NOT EXISTS parts (id INTEGER PRIMARY KEY, name, title, line);
    INDEX IF NOT EXISTS parts_by_name ON parts (name);
    TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text);
    VIRTUAL TABLE IF NOT EXISTS stems
        USING fts5 (title, labels, body, pieces, tokenize = 'porter ascii');
    VIRTUAL TABLE IF NOT EXISTS spellings USING fts5 (words, tokenize = ascii, detail = none);
    VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (spellings, row)
"""


def update(
    db: sqlite3.Connection, workspace: Workspace, snapshot: Snapshot, *, transcripts: bool
) -> None:
    """Call inside a write transaction."""
    for statement in _SCHEMA.split(";"):
        db.execute(f"CREATE {statement}")
    if transcripts:
        notes, records = {}, dict(_transcript_records(workspace, snapshot))
    else:
        graph = Graph.load(workspace, snapshot)
        notes, records = graph.notes, {n.path: _record(graph, n) for n in graph.notes.values()}
    versions = snapshot.listing.versions
    rows = db.execute("SELECT name, version, record FROM files")
    kept = {os.fsdecode(name): (version, record) for name, version, record in rows}
    changed = {path for path in records if kept.get(path, ("",))[0] != versions[path]}
    for path in kept.keys() & changed | kept.keys() - records.keys():
        _forget(db, path)
    for path, data in snapshot.read(sorted(changed)):
        readable = data if isinstance(data, bytes) else b""
        _add(db, workspace, records[path], notes.get(path), readable)
    # A note's standing also changes when another note does, as when that supersedes it.
    for path, record in records.items():
        stored = json.dumps(record)
        if kept.get(path) != (versions[path], stored):
            tags = "".join(f"\n{tag.casefold()}\n" for tag in record.tags).encode(errors="replace")
            facts = (record.kind, record.status, tags, record.shared)
            row = (os.fsencode(path), versions[path], stored, *facts)
            db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _record(graph: Graph, note: Note) -> Record:
    replaced_by = graph.superseded_by(note)
    live = [each.path for each in graph.live_successors(note)]
    return Record(
        note.path,
        note.kind,
        "superseded" if replaced_by and note.status not in RETIRED else note.status,
        note.number,
        note.tags,
        note.path in graph.shared,
        note.draft,
        live or [path for path in replaced_by if path in graph.shared],
    )


def _transcript_records(workspace: Workspace, snapshot: Snapshot) -> Iterator[tuple[str, Record]]:
    members = Membership(workspace)
    for path in filter(paths.is_markdown, snapshot.listing.versions):
        if "/chat-history/" in f"/{paths.below(path, workspace.home.dir)}" and members.includes(
            path
        ):
            yield path, Record(path, "session")


def _forget(db: sqlite3.Connection, path: str) -> None:
    name = (os.fsencode(path),)
    ids = db.execute("SELECT id FROM parts WHERE name = ?", name).fetchall()
    for table in ("parts", "texts", "stems", "spellings"):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ids)
    db.execute("DELETE FROM files WHERE name = ?", name)


def _add(
    db: sqlite3.Connection, workspace: Workspace, record: Record, note: Note | None, data: bytes
) -> None:
    from kmgen.search.parts import Part, note_parts, transcript_parts

    patterns, stem = workspace.config.patterns, paths.stem_of(record.path)
    parts: Iterable[Part]
    parts = note_parts(note, data, patterns) if note else transcript_parts(stem, data, patterns)
    folder = paths.folder_of(paths.below(record.path, workspace.home.dir))
    number = "" if record.number is None else f"ADR-{record.number}"
    labels = words_of(" ".join([folder, number, *record.tags]))
    for part in parts:
        title, text = _storable(part.title), _storable(part.text)
        row = (os.fsencode(record.path), title, part.line)
        id_ = db.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?)", row).lastrowid
        db.execute("INSERT INTO texts VALUES (?, ?)", (id_, text))
        prose = without_link_targets(text)
        heading, body, pieces = words_of(title), words_of(prose), pieces_of(prose)
        # A file's name often keeps words that its title has since lost.
        pieces += [word for word in words_of(stem) if word not in heading]
        columns = [" ".join(words) for words in (heading, labels, body, pieces)]
        db.execute(
            "INSERT INTO stems (rowid, title, labels, body, pieces) VALUES (?, ?, ?, ?, ?)",
            (id_, *columns),
        )
        spelt = " ".join(filter(str.isalpha, {*heading, *labels, *body, *pieces}))
        db.execute("INSERT INTO spellings (rowid, words) VALUES (?, ?)", (id_, spelt))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
