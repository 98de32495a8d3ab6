"""One graph's full-text index, and the questions that it answers."""

import json
import math
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kmgen.core.cache import build_id
from kmgen.git.snapshot import Snapshot
from kmgen.search.database import Connect
from kmgen.workspace.workspace import Workspace

# For title, labels (folders, tags, number), body and pieces of words.
_COLUMN_WEIGHTS = "2, 3, 1, 0.5"


class Record(NamedTuple):
    """What the graph knows about an indexed file."""

    path: str
    kind: str
    status: str | None = None
    number: int | None = None
    tags: Sequence[str] = ()
    shared: bool = False
    draft: bool = False
    superseded_by: Sequence[str] = ()


class Filters(NamedTuple):
    """A note must have one of the kinds, one of the statuses, and all the tags."""

    kinds: Sequence[str] = ()
    tags: Sequence[str] = ()
    statuses: Sequence[str] = ()
    shared_only: bool = False


class Stored(NamedTuple):
    """A part of a file, as `parts.py` cut it."""

    record: Record
    title: str
    line: int
    text: str


class Index:
    def __init__(
        self,
        connect: Connect,
        workspace: Workspace,
        snapshot: Snapshot,
        *,
        transcripts: bool = False,
    ) -> None:
        """Opens it fresh, in a transaction that keeps it steady for the rest of the search."""
        self.workspace, self.transcripts = workspace, transcripts
        self.name = "transcripts" if transcripts else "recall"
        self._db = connect(workspace.cache_folder(), self.name, _format(workspace))
        fingerprint = ascii((snapshot.fingerprint, sorted(snapshot.listing.ignored)))
        self._db.execute("BEGIN")
        if self._fingerprint() != fingerprint:
            self._db.execute("ROLLBACK")
            self._update(snapshot, fingerprint)
            self._db.execute("BEGIN")
        self._size: int = self._db.execute("SELECT count(*) FROM parts").fetchone()[0]

    def _fingerprint(self) -> object:
        if self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
            return self._db.execute("SELECT max(fingerprint) FROM state").fetchone()[0]
        return None

    def _update(self, snapshot: Snapshot, fingerprint: str) -> None:
        from kmgen.search.indexing import update

        self._db.execute("BEGIN IMMEDIATE")
        # Another process may have done the work while this one waited.
        if self._fingerprint() != fingerprint:
            update(self._db, self.workspace, snapshot, transcripts=self.transcripts)
            self._db.execute("REPLACE INTO state (rowid, fingerprint) VALUES (1, ?)", [fingerprint])
        self._db.execute("COMMIT")

    def ids(self, filters: Filters) -> list[int]:
        tags = [f"\n{tag.casefold()}\n".encode(errors="replace") for tag in filters.tags]
        tests = ["shared"] * filters.shared_only + ["instr(tags, ?)"] * len(tags)
        for column, values in (("kind", filters.kinds), ("status", filters.statuses)):
            tests += [f"{column} IN ({','.join('?' * len(values))})"] if values else []
        where = f"JOIN files USING (name) WHERE {' AND '.join(tests)}" if tests else ""
        given = (*tags, *filters.kinds, *filters.statuses)
        return [id_ for (id_,) in self._db.execute(f"SELECT id FROM parts {where}", given)]

    def matches(self, phrase: str) -> list[tuple[int, float]]:
        """Each part that holds one FTS5 phrase, with how strongly: BM25 without its IDF.

        FTS5's own IDF is next to nothing for a word in half the notes, as most are in a young
        graph, and differs from one index to the next. So it is divided out here.
        """
        query = f"SELECT rowid, bm25(stems, {_COLUMN_WEIGHTS}) FROM stems WHERE stems MATCH ?"
        rows = self._db.execute(query, [phrase]).fetchall()
        idf = math.log((self._size - len(rows) + 0.5) / (len(rows) + 0.5))
        return [(id_, -score / (idf if idf > 0 else 1e-6)) for id_, score in rows]

    def count(self, phrase: str) -> int:
        query = "SELECT count(*) FROM stems WHERE stems MATCH ?"
        return int(self._db.execute(query, [phrase]).fetchone()[0])

    def containing(self, text: str) -> list[int]:
        """The parts that hold this very text, whatever its case and line breaks."""
        chunks = text.split()
        like = "%".join(re.sub(r"[%_\\]", r"\\\g<0>", chunk) for chunk in chunks)
        query = r"SELECT id, text FROM texts WHERE text LIKE ? ESCAPE '\'"
        rows = self._db.execute(query, [f"%{like}%"])
        search = literal_pattern(text).search
        return [id_ for id_, candidate in rows if search(candidate)]

    def words_from(self, initial: str) -> list[str]:
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
        return [word for (word,) in self._db.execute(query, (initial, initial + "\U0010ffff"))]

    def part(self, id_: int) -> Stored:
        query = """SELECT record, title, line, text
            FROM parts JOIN files USING (name) JOIN texts USING (id) WHERE id = ?"""
        record, title, line, text = self._db.execute(query, [id_]).fetchone()
        try:
            return Stored(Record(*json.loads(record)), title, line, text)
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError("A record is damaged.") from error

    def first_part(self, path: str) -> int | None:
        query = "SELECT min(id) FROM parts WHERE name = ?"
        id_: int | None = self._db.execute(query, [os.fsencode(path)]).fetchone()[0]
        return id_

    def texts(self) -> Iterator[tuple[int, str, str, str]]:
        """The id, path, title and text of every part."""
        query = "SELECT id, name, title, text FROM parts JOIN texts USING (id)"
        for id_, name, title, text in self._db.execute(query):
            yield id_, os.fsdecode(name), title, text


def literal_pattern(text: str) -> re.Pattern[str]:
    """Matches the text, but not as the tail or the head of a longer word."""
    pattern = r"\s+".join(map(re.escape, text.split()))
    before = "(?<![a-z0-9])" if text[0].isascii() and text[0].isalnum() else ""
    after = "(?![a-z0-9])" if text[-1].isascii() and text[-1].isalnum() else ""
    return re.compile(before + pattern + after, re.IGNORECASE)


def _format(workspace: Workspace) -> object:
    with os.scandir(os.path.dirname(__file__)) as entries:
        code = max(entry.stat().st_mtime_ns for entry in entries if entry.is_file())
    return (
        build_id(),
        code,
        workspace.root,
        workspace.home.dir,
        workspace.config.patterns,
        workspace.config.exclude,
    )
