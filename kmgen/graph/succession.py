"""Which records supersede or amend which. Only a record's own status retires it."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kmgen.notes.note import (
    AMENDED_BY,
    AMENDS,
    KEEPS,
    RETIRED,
    SUPERSEDED_BY,
    SUPERSEDES,
    TOUCHES,
    UNTYPED,
    Link,
    Note,
)

Pair = tuple[str, str]
"""The paths of an older record and of the one that changes it."""

_AS_AMENDMENT = {SUPERSEDES: AMENDS, SUPERSEDED_BY: AMENDED_BY}


class Edge(NamedTuple):
    """A link from one note to another."""

    source: str
    target: str
    link: Link


class Succession:
    """Each table maps a note's path to the paths of other notes."""

    def __init__(
        self,
        notes: Mapping[str, Note],
        shared: Mapping[str, Note],
        edges_from: Callable[[Note], Iterable[Edge]],
    ) -> None:
        self._notes, self._shared = notes, shared
        self.replacements: dict[Pair, list[Edge]] = {}
        """The links, from either end, which say that one record replaces all of another."""
        self.scopes: dict[Pair, set[str]] = {}
        """What the sentences of both records say of how much is replaced."""
        self.supersedes: dict[str, list[str]] = {}
        self.superseded_by: dict[str, list[str]] = {}
        self.claimed_by: dict[str, list[str]] = {}
        self.proposed_successors: dict[str, list[str]] = {}
        self.amends: dict[str, list[str]] = {}
        self.amended_by: dict[str, list[str]] = {}
        stating = {
            note.path: note
            for note in notes.values()
            for link in note.links
            if link.scope or link.relation in _AS_AMENDMENT
        }
        for note in stating.values():
            for edge in edges_from(note):
                self._collect(edge)
        self._replaced_whole = {pair[0] for pair in self.replacements if pair not in self.scopes}
        for pair in sorted({*self.replacements, *self.scopes}):
            if self._is_amendment(pair):
                self.replacements.pop(pair, None)
                self._add_amendment(*pair)
            elif pair in self.replacements:
                self._add_replacement(*pair)

    def corrected(self, edge: Edge) -> Edge:
        """Retype a link that says "supersedes" if either record narrows it to a part."""
        source, target, link = edge
        pair = (target, source) if link.relation == SUPERSEDES else (source, target)
        if link.relation not in _AS_AMENDMENT or pair in self.replacements:
            return edge
        link = link._replace(relation=_AS_AMENDMENT[link.relation], at_format_1=UNTYPED)
        return Edge(source, target, link)

    def says_it_is_amended(self, note: Note) -> bool:
        """Whether the note's own words name an amendment, as `Partly superseded by ADR-9` does."""
        return note.path in self.amended_by and any(x.scope == AMENDED_BY for x in note.links)

    def _collect(self, edge: Edge) -> None:
        source, target, link = edge
        if link.relation in _AS_AMENDMENT:
            pair = (target, source) if link.relation == SUPERSEDES else (source, target)
            self.replacements.setdefault(pair, []).append(edge)
        if link.scope:
            pair = (source, target) if link.scope == AMENDED_BY else (target, source)
            self.scopes.setdefault(pair, set()).add(link.scope)

    def _is_amendment(self, pair: Pair) -> bool:
        scopes = self.scopes.get(pair, set())
        if pair not in self.replacements:
            # A lesson that tells of a change to a decision does not make that change.
            old, new = (self._notes[path] for path in pair)
            is_read_from_prose = TOUCHES in scopes and old.kind == new.kind == "adr"
            return is_read_from_prose or not scopes.isdisjoint((AMENDS, AMENDED_BY))
        is_narrowed = not scopes.isdisjoint((AMENDS, AMENDED_BY, KEEPS))
        # A retired record may have been replaced piece by piece, or amended before it was replaced.
        is_split = self._notes[pair[0]].status in RETIRED and pair[0] not in self._replaced_whole
        return is_narrowed and not is_split

    def _add_amendment(self, old: str, new: str) -> None:
        self.amends.setdefault(new, []).append(old)
        is_acknowledged = AMENDED_BY in self.scopes[old, new]
        has_effect = self._notes[new].status not in ("proposed", "rejected")
        if new in self._shared and (is_acknowledged or has_effect):
            self.amended_by.setdefault(old, []).append(new)

    def _add_replacement(self, old: str, new: str) -> None:
        self.supersedes.setdefault(new, []).append(old)
        successor = self._notes[new]
        is_pending = successor.draft or successor.status in ("proposed", "rejected")
        is_acknowledged = any(edge.source == old for edge in self.replacements[old, new])
        if self._notes[old].status in RETIRED and (is_acknowledged or not is_pending):
            self.superseded_by.setdefault(old, []).append(new)
        elif new in self._shared and successor.status != "rejected":
            table = self.proposed_successors if is_pending else self.claimed_by
            table.setdefault(old, []).append(new)
