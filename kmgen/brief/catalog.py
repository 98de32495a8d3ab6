"""What a brief needs of the graph, in a form that loads without touching most notes."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.brief.shelf import Shelf
from kmgen.codelinks.glob_parts import fixed_names, positive
from kmgen.codelinks.soundness import has_valid_front_matter
from kmgen.core.globs import Globs
from kmgen.git.snapshot import Snapshot
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph
    from kmgen.notes.note import Note

_LONGEST_FIELD = 600
# Rows beside the cards, under names that no path has.
_GLOBS, _KEYS, _BROKEN = "/globs/", "/citation/", "/broken"


class Card(NamedTuple):
    """A shared note, with what the graph says about it."""

    path: str
    title: str
    label: str
    kind: str
    status: str | None
    in_force: bool
    retired: bool
    successors: tuple[str, ...]
    summary: str
    acceptance: str
    contract: str
    governs: tuple[str, ...] | None
    touch_budget: tuple[str, ...] | None
    bans: tuple[tuple[Any, ...], ...]
    digest: int
    pinned: bool
    date: str


class Catalog:
    def __init__(
        self, workspace: Workspace, snapshot: Snapshot, fingerprint: tuple[int, int]
    ) -> None:
        self._workspace, self._snapshot = workspace, snapshot
        self.version = (fingerprint, workspace.config)
        self._shelf = Shelf(workspace, "catalog", self.version, lambda: _compile(self.graph))

    @cached_property
    def graph(self) -> "Graph":
        """Slow to load: only for filling a cache."""
        from kmgen.graph.graph import Graph

        return Graph.load(self._workspace, self._snapshot)

    def __contains__(self, path: str) -> bool:
        return self._shelf.get(path) is not None

    def card(self, path: str) -> Card:
        return Card(*self._shelf.get(path))

    def cited_by(self, key: str) -> Card | None:
        path = self._shelf.get(_KEYS + key)
        return self.card(path) if path else None

    def broken_notes(self) -> list[str]:
        """Those that seem to govern something, but whose header can't be read."""
        return list(self._shelf.get(_BROKEN))

    def governing(self, files: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each note that governs some of these files, the glob that takes in each."""
        holding: dict[str, set[str]] = {}
        for file in files:
            for name in ("", *file.split("/")):
                holding.setdefault(name, set()).add(file)
        near: dict[str, set[str]] = {}
        for name in holding:
            for names, note in self._shelf.get(_GLOBS + name) or ():
                if found := holding[name].intersection(*(holding.get(n, ()) for n in names)):
                    near.setdefault(note, set()).update(found)
        governed = {}
        for note, candidates in near.items():
            globs = Globs(self.card(note).governs or ())
            governed[note] = {f: glob for f in sorted(candidates) if (glob := globs.matching(f))}
        return {note: found for note, found in governed.items() if found}


def _compile(graph: "Graph") -> dict[str, Any]:
    from kmgen.codelinks.citations import citation_keys

    rows: dict[str, Any] = {_KEYS + key: path for key, path in citation_keys(graph).items()}
    for path, note in graph.shared.items():
        rows[path] = tuple(_card(graph, note))
        for names in map(fixed_names, positive(note.governs or ())):
            rows.setdefault(_GLOBS + (names[-1] if names else ""), []).append((names, path))
    return rows | {_BROKEN: _broken(graph)}


def _broken(graph: "Graph") -> list[str]:
    notes = graph.notes.items()
    suspects = [
        p for p, note in notes if not (has_valid_front_matter(note) or graph.members.is_private(p))
    ]
    texts = graph.snapshot.contents(suspects).items()
    return sorted(path for path, data in texts if re.search(rb"(?m)^(governs|affects):", data))


def _card(graph: "Graph", note: "Note") -> Card:
    from kmgen.codelinks.forbidden import bans_of

    retired = graph.is_retired(note)
    return Card(
        note.path,
        # The label is masked of personal data too, and the note's own title is not.
        note.label.partition(": ")[2] if note.number is not None else note.label,
        note.label,
        note.kind,
        note.status,
        graph.in_force(note),
        retired,
        tuple(each.path for each in graph.live_successors(note)) if retired else (),
        note.summary,
        _clipped(note.acceptance),
        _clipped(note.contract),
        note.governs,
        note.touch_budget,
        tuple(map(tuple, bans_of(graph, note))),
        note.digest,
        note.memory == "pinned",
        note.date or "",
    )


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_FIELD else f"{text[:_LONGEST_FIELD]}…"
