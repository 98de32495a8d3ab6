"""The full-text index of one workspace, and queries on it."""

import marshal
import math
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kmgen.core.cache import build_id
from kmgen.git.snapshot import Snapshot
from kmgen.graph.view import NoteView
from kmgen.search.database import Connect
from kmgen.workspace.workspace import Workspace

# For title, labels (folders, tags, number), body and subwords.
COLUMN_WEIGHTS = (2, 3, 1, 0.5)


class Filters(NamedTuple):
    """A note must have one of the kinds, one of the statuses, and all the tags."""

    kinds: Sequence[str] = ()
    tags: Sequence[str] = ()
    statuses: Sequence[str] = ()
    shared_only: bool = False


class IndexedChunk(NamedTuple):
    """A chunk as read back from the index, with the note that it belongs to."""

    note: NoteView
    title: str
    """The title of the note, or of the entry in a concept file."""
    line: int
    text: str


class SearchIndex:
    def __init__(
        self,
        connect: Connect,
        workspace: Workspace,
        snapshot: Snapshot,
        *,
        transcripts: bool = False,
        sources: bool = False,
    ) -> None:
        """Open and update the index, then start a transaction so that reads are consistent."""
        self.workspace, self.transcripts = workspace, transcripts
        self.name = "transcripts" if transcripts else "recall"
        config = workspace.config
        self._with_sources = sources and bool(config.sources) and not transcripts
        self.name += "-with-sources" * self._with_sources
        key = (
            build_id(),
            workspace.root,
            workspace.dirs,
            config.patterns,
            config.exclude,
            config.words,
        )
        self._db = connect(workspace.cache_folder(), self.name, key)
        pins = self._with_sources and workspace.sources()
        fingerprint = ascii((snapshot.fingerprint, sorted(snapshot.listing.ignored), pins))
        self._db.execute("BEGIN")
        if self._fingerprint() != fingerprint:
            self._db.execute("ROLLBACK")
            self._update(snapshot, fingerprint)
            self._db.execute("BEGIN")
        self._size: int = self._db.execute("SELECT count(*) FROM chunks").fetchone()[0]

    def _fingerprint(self) -> object:
        if self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
            return self._db.execute("SELECT max(fingerprint) FROM state").fetchone()[0]
        return None

    def _update(self, snapshot: Snapshot, fingerprint: str) -> None:
        # Imported late: it loads the parsers, which a search of a current index never needs.
        from kmgen.search.indexing import update

        self._db.execute("BEGIN IMMEDIATE")
        # Another process may have done the work while this one waited.
        if self._fingerprint() != fingerprint:
            update(
                self._db,
                self.workspace,
                snapshot,
                transcripts=self.transcripts,
                sources=self._with_sources,
            )
            self._db.execute("REPLACE INTO state (rowid, fingerprint) VALUES (1, ?)", [fingerprint])
        self._db.execute("COMMIT")

    def ids(self, filters: Filters) -> list[int]:
        """Return the ids of the chunks that pass the filters."""
        tags = [f"\n{tag.casefold()}\n".encode(errors="replace") for tag in filters.tags]
        tests = ["shared"] * filters.shared_only + ["instr(tags, ?)"] * len(tags)
        for column, values in (("kind", filters.kinds), ("status", filters.statuses)):
            tests += [f"{column} IN ({','.join('?' * len(values))})"] if values else []
        where = f"JOIN files USING (name) WHERE {' AND '.join(tests)}" if tests else ""
        given = (*tags, *filters.kinds, *filters.statuses)
        return [id_ for (id_,) in self._db.execute(f"SELECT id FROM chunks {where}", given)]

    def matches(self, phrase: str) -> list[tuple[int, float]]:
        """Return each chunk that contains an FTS5 phrase, with its BM25 score less the IDF.

        FTS5's IDF is near zero for a word in half the notes, which is common in a small folder,
        and it differs between indexes. So it is divided out here.
        """
        query = "SELECT rowid, bm25(stems, ?, ?, ?, ?) FROM stems WHERE stems MATCH ?"
        rows = self._db.execute(query, [*COLUMN_WEIGHTS, phrase]).fetchall()
        idf = math.log((self._size - len(rows) + 0.5) / (len(rows) + 0.5))
        return [(id_, -score / (idf if idf > 0 else 1e-6)) for id_, score in rows]

    def count(self, phrase: str) -> int:
        query = "SELECT count(*) FROM stems WHERE stems MATCH ?"
        return int(self._db.execute(query, [phrase]).fetchone()[0])

    def containing(self, text: str) -> list[int]:
        """Return the chunks that contain this exact text, ignoring case and line breaks."""
        words = text.split()
        like = "%".join(re.sub(r"[%_\\]", r"\\\g<0>", word) for word in words)
        query = r"SELECT id, text FROM texts WHERE text LIKE ? ESCAPE '\'"
        rows = self._db.execute(query, [f"%{like}%"])
        search = literal_pattern(text).search
        return [id_ for id_, candidate in rows if search(candidate)]

    def words_starting_with(self, initial: str) -> list[str]:
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
        return [word for (word,) in self._db.execute(query, (initial, initial + "\U0010ffff"))]

    def chunk(self, id_: int) -> IndexedChunk:
        query = "SELECT name, title, line, text FROM chunks JOIN texts USING (id) WHERE id = ?"
        name, title, line, text = self._db.execute(query, [id_]).fetchone()
        return IndexedChunk(self.note(os.fsdecode(name)), title, line, text)

    def note(self, path: str) -> NoteView:
        row = self._db.execute("SELECT note FROM files WHERE name = ?", [os.fsencode(path)])
        try:
            return NoteView(*marshal.loads(row.fetchone()[0]))
        except (EOFError, ValueError, TypeError) as error:
            raise sqlite3.DatabaseError(f"The index entry for {path} is damaged.") from error

    def first_chunk(self, path: str) -> int | None:
        query = "SELECT min(id) FROM chunks WHERE name = ?"
        id_: int | None = self._db.execute(query, [os.fsencode(path)]).fetchone()[0]
        return id_

    def texts(self) -> Iterator[tuple[int, str, str, str]]:
        """Yield the id, path, title and text of every chunk."""
        query = "SELECT id, name, title, text FROM chunks JOIN texts USING (id)"
        for id_, name, title, text in self._db.execute(query):
            yield id_, os.fsdecode(name), title, text


def literal_pattern(text: str) -> re.Pattern[str]:
    """Compile a pattern that matches the text, except inside a longer word."""
    pattern = r"\s+".join(map(re.escape, text.split()))
    before = "(?<![a-z0-9])" if text[0].isascii() and text[0].isalnum() else ""
    after = "(?![a-z0-9])" if text[-1].isascii() and text[-1].isalnum() else ""
    return re.compile(before + pattern + after, re.IGNORECASE)
