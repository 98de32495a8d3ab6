"""The published notes as lists show them, with their folders and tags."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kmgen.core import paths
from kmgen.generate.indexes import folder_heading, natural_order
from kmgen.graph.graph import Edge, Graph
from kmgen.graph.history import NoteHistory, note_histories
from kmgen.graph.sequences import home_folder
from kmgen.graph.view import status_word
from kmgen.notes.names import slugify
from kmgen.notes.note import RETIRED, Note
from kmgen.site.routes import Route, Routes
from kmgen.site.selection import Selection

KIND_NAMES = {
    "adr": "Decision",
    "lesson": "Lesson",
    "concept": "Concept",
    "session": "Session",
    "note": "Note",
}


class Card(NamedTuple):
    path: str
    route: Route
    label: str
    code: str
    """`ADR-007`, or empty."""
    title: str
    kind: str
    status: str
    status_word: str
    date: str
    """As stated, else the day that it landed, else empty."""
    moment: str
    tags: tuple[str, ...]
    summary: str
    folder: str
    category: str
    """Its folder's title; empty at the graph's root."""

    @property
    def kind_name(self) -> str:
        return KIND_NAMES[self.kind]

    @property
    def retired(self) -> bool:
        return self.status in RETIRED


class Group(NamedTuple):
    """A folder with all the notes in and below it, or a tag with its notes."""

    title: str
    route: Route
    cards: list[Card]


class Summary(NamedTuple):
    """A folder as a tile shows it."""

    title: str
    url: str
    size: int
    latest: list[Card]


class Catalog:
    def __init__(self, graph: Graph, routes: Routes) -> None:
        self.graph, self.routes, self.root = graph, routes, graph.workspace.home.dir
        self.selection = Selection(graph)
        self.histories = note_histories(graph.workspace)
        notes = self.selection.notes
        homes = {path: max(home_folder(path), self.root, key=len) for path in notes}
        self.folders = {self.root: Group("Home", routes.home, [])}
        for folder in sorted(set(homes.values())):
            self._add_folder(folder)
        self._spellings: dict[str, str] = {}
        self.cards = {
            path: self._card(notes[path], homes[path]) for path in sorted(notes, key=natural_order)
        }
        self.own_cards: dict[str, list[Card]] = {}
        """By folder, without those of its subfolders."""
        for card in self.cards.values():
            self.own_cards.setdefault(card.folder, []).append(card)
            for folder in self.trail(card.folder):
                self.folders[folder].cards.append(card)
        self.explorer = routes.page("graph")

    def trail(self, folder: str) -> list[str]:
        """The folders from the graph's root down to this one."""
        return [*self.trail(paths.folder_of(folder)), folder] if folder != self.root else [folder]

    def page_for(self, path: str) -> Route:
        inner = paths.below(path, self.root)
        return self.routes.page(paths.join(paths.folder_of(inner), paths.stem_of(inner) or "-"))

    @cached_property
    def subfolders(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {folder: [] for folder in self.folders}
        for folder in sorted(self.folders.keys() - {self.root}, key=natural_order):
            found[paths.folder_of(folder)].append(folder)
        return found

    @cached_property
    def introductions(self) -> dict[str, str]:
        """For each folder that has one, its README or else its index."""
        names = r"(?i)(readme|index)\.\w+"
        found = (path for path in self.graph.documents if re.fullmatch(names, paths.name_of(path)))
        return {
            paths.folder_of(path): path
            for path in sorted(found, key=str.lower)
            if paths.folder_of(path) in self.folders and self.selection.is_side_page(path)
        }

    @cached_property
    def decisions(self) -> Group:
        """The folder at the top that holds every ADR, or else a page of their own."""
        cards = [card for card in self.cards.values() if card.kind == "adr"]
        tops = {(self.trail(card.folder)[1:] or [self.root])[0] for card in cards}
        if len(tops) == 1 and self.root not in tops:
            return self.folders[tops.pop()]
        return Group("Decisions", self.routes.section("decisions"), cards)

    @cached_property
    def tags(self) -> dict[str, Group]:
        routes = {
            tag: self.routes.page(f"tags/{slugify(tag).replace('index', 'index-') or 'tag'}")
            for _, tag in sorted(self._spellings.items())
        }
        groups = {tag: Group(tag, route, []) for tag, route in routes.items()}
        for card in self.cards.values():
            for tag in card.tags:
                groups[tag].cards.append(card)
        return groups

    @cached_property
    def edges(self) -> list[Edge]:
        cards = self.cards
        return [edge for edge in self.graph.edges if edge.source in cards and edge.target in cards]

    def summary(self, folder: str) -> Summary:
        title, route, cards = self.folders[folder]
        return Summary(title, route.url, len(cards), newest_first(cards)[:3])

    def history(self, path: str) -> NoteHistory:
        return self.histories.get(path) or NoteHistory(None, None)

    def _add_folder(self, folder: str) -> None:
        for each in self.trail(folder):
            if each not in self.folders:
                route = self.routes.section(paths.below(each, self.root))
                self.folders[each] = Group(folder_heading(each), route, [])

    def _card(self, note: Note, folder: str) -> Card:
        numbered = note.number is not None
        code, _, title = note.label.partition(": ") if numbered else ("", "", note.label)
        replaced = note.status != "deprecated" and self.graph.superseded_by(note)
        # A lesson's "Status: Workaround found" is prose, and no stage of a life.
        status = note.status if note.kind == "adr" or note.status != "other" else None
        landed = self.history(note.path).landed
        tags = (self._spellings.setdefault(tag.casefold(), tag) for tag in note.tags)
        return Card(
            note.path,
            self.page_for(note.path),
            note.label,
            code,
            title,
            note.kind,
            status="superseded" if replaced else status or "",
            status_word="superseded" if replaced else _status_word(note) if status else "",
            date=note.date or (landed.date if landed else ""),
            moment=note.moment,
            tags=tuple(dict.fromkeys(tags)),
            summary=note.summary,
            folder=folder,
            category=self.folders[folder].title if folder != self.root else "",
        )


def newest_first(cards: Iterable[Card]) -> list[Card]:
    """Ties keep their order, which is that of their paths."""
    return sorted(cards, key=lambda card: (card.date, card.moment), reverse=True)


def _status_word(note: Note) -> str:
    return status_word(note) or note.status or ""
