"""What a brief needs from the graph, cached so that a warm run loads no notes."""

import marshal
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.citations import Citation
from kmgen.codelinks.cited_notes import CitedNotes, citation_keys
from kmgen.codelinks.enforcement.rules import NoteRule, enforced_rules
from kmgen.codelinks.glob_parts import fixed_names, positive
from kmgen.codelinks.validity import has_valid_front_matter
from kmgen.core.globs import Globs
from kmgen.core.text import truncate
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import load_graph, with_sources
from kmgen.graph.view import NoteView
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MAX_FIELD_LENGTH = 600


class CodeFields(NamedTuple):
    """The fields of a note that only briefs use."""

    acceptance: str
    contract: str
    governs: tuple[str, ...] | None
    touch_budget: tuple[str, ...] | None
    rules: list[NoteRule]
    digest: int
    pinned: bool


class BriefCatalog:
    """The shared notes, looked up by path, by citation or by the files that they govern."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.cache_key = (snapshot.fingerprint, workspace.config, workspace.sources_key())
        cache = workspace.cache("catalog", self.cache_key)
        tables = cache.get(lambda: _build(with_sources(load_graph(workspace, snapshot))))
        self._notes, keys, self._globs, invalid = tables
        self._cited = CitedNotes(keys)
        self.invalid_notes: list[str] = invalid
        """Notes that seem to govern code, but whose front matter is invalid."""

    def __contains__(self, path: str) -> bool:
        return path in self._notes

    def view(self, path: str) -> NoteView:
        return NoteView(*marshal.loads(self._notes[path])[0])

    def fields(self, path: str) -> CodeFields:
        fields = CodeFields(*marshal.loads(self._notes[path])[1])
        return fields._replace(rules=list(map(NoteRule.from_row, fields.rules)))

    def cited_by(self, citation: Citation, file: str) -> NoteView | None:
        return self.view(path) if (path := self._cited.get(citation, file)) else None

    def governing(self, files: Iterable[str]) -> dict[str, dict[str, str]]:
        """Map each note that governs some of these files to `{file: matching glob}`."""
        by_name: dict[str, set[str]] = {}
        for file in files:
            for name in ("", *file.split("/")):
                by_name.setdefault(name, set()).add(file)
        near: dict[str, set[str]] = {}
        for name in by_name:
            for names, note in self._globs.get(name, ()):
                if found := by_name[name].intersection(*(by_name.get(n, ()) for n in names)):
                    near.setdefault(note, set()).update(found)
        governed = {}
        for note, candidates in near.items():
            globs = Globs(self.fields(note).governs or ())
            governed[note] = {f: glob for f in sorted(candidates) if (glob := globs.matching(f))}
        return {note: found for note, found in governed.items() if found}


def _build(graph: "Graph") -> tuple[Any, ...]:
    notes: dict[str, bytes] = {}
    globs: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for path, note in graph.shared.items():
        # Serialised one by one, so that a brief decodes only the notes that it uses.
        notes[path] = marshal.dumps((tuple(graph.view(note)), _fields_row(graph, note)))
        for names in map(fixed_names, positive(note.governs or ())):
            globs.setdefault(names[-1] if names else "", []).append((names, path))
    return notes, citation_keys(graph), globs, _invalid_notes(graph)


def _fields_row(graph: "Graph", note: Note) -> tuple[Any, ...]:
    return (
        truncate(note.acceptance, _MAX_FIELD_LENGTH),
        truncate(note.contract, _MAX_FIELD_LENGTH),
        note.governs,
        note.touch_budget,
        [rule.to_row() for rule in enforced_rules(graph, note)],
        note.digest,
        note.memory == "pinned",
    )


def _invalid_notes(graph: "Graph") -> list[str]:
    invalid = [
        path
        for path, note in graph.notes.items()
        if not (has_valid_front_matter(note) or graph.members.is_private(path))
        and not graph.workspace.source_of(path)
    ]
    texts = graph.snapshot.contents(invalid).items()
    return sorted(path for path, data in texts if re.search(rb"(?m)^(governs|affects):", data))
