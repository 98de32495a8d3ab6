"""The published notes as lists show them, with their folders and tags."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from kmgen.core import paths
from kmgen.generate.indexes import folder_heading, natural_order
from kmgen.graph.graph import Edge, Graph
from kmgen.graph.history import NoteHistory, note_histories
from kmgen.graph.sequences import listing_folder
from kmgen.notes.names import slugify
from kmgen.notes.note import Note
from kmgen.site.routes import Route, Routes
from kmgen.site.selection import Selection
from kmgen.workspace.nearest import short_name

KIND_NAMES = {
    "adr": "Decision",
    "lesson": "Lesson",
    "concept": "Concept",
    "session": "Session",
    "note": "Note",
}
_ABOVE_COLLECTIONS = "/"
"""The root of a site with several collections, each of which is a section. No folder has it."""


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
    retired: bool
    date: str
    """The date that the note states, or empty."""
    time: str
    landed: str
    """The day that the note reached the default branch, or empty."""
    tags: tuple[str, ...]
    summary: str
    versioned_summary: str
    versioned_status: str
    folder: str
    category: str
    """The title of its folder. Empty at the top of the notes folder."""

    @property
    def kind_name(self) -> str:
        return KIND_NAMES[self.kind]

    @property
    def sort_date(self) -> str:
        """The date that orders lists, and that the files for programs give."""
        return self.date or self.landed

    @property
    def date_label(self) -> str:
        return self.date or (self.landed and f"Landed {self.landed}")


class Group(NamedTuple):
    """A folder with all the notes in and below it, or a tag with its notes."""

    title: str
    route: Route
    cards: list[Card]


class FolderSummary(NamedTuple):
    """A folder's title, size and latest notes, for its tile."""

    title: str
    url: str
    size: int
    latest: list[Card]


class SiteCatalog:
    def __init__(self, graph: Graph, routes: Routes) -> None:
        self.graph, self.routes, self._dirs = graph, routes, graph.workspace.dirs
        self.root = self._dirs[0] if len(self._dirs) == 1 else _ABOVE_COLLECTIONS
        self.selection = Selection(graph)
        self.histories = note_histories(graph.workspace)
        notes = self.selection.notes
        sources = {n.collection for n in notes.values() if graph.workspace.source_of(n.path)}
        self._source_titles = _source_titles(sources)
        homes = {
            path: max(listing_folder(path), n.collection, key=len) for path, n in notes.items()
        }
        self.folders = {self.root: Group("Home", routes.home, [])}
        for folder in sorted(set(homes.values())):
            self._add_folder(folder)
        self._spellings: dict[str, str] = {}
        self.cards = {
            path: self._card(notes[path], homes[path]) for path in sorted(notes, key=natural_order)
        }
        self.own_cards: dict[str, list[Card]] = {}
        """The cards of each folder, excluding its subfolders."""
        for card in self.cards.values():
            self.own_cards.setdefault(card.folder, []).append(card)
            for folder in self.ancestors(card.folder):
                self.folders[folder].cards.append(card)
        self.explorer = routes.page("graph")

    def ancestors(self, folder: str) -> list[str]:
        """Return the folders from the notes folder down to this one."""
        return [*self.ancestors(self.parent(folder)), folder] if folder != self.root else [folder]

    def parent(self, folder: str) -> str:
        is_top = folder in self._dirs or folder in self._source_titles
        return self.root if is_top else paths.folder_of(folder)

    def site_path(self, path: str) -> str:
        """Return a file's or folder's place in the site. Several collections keep their paths."""
        if self.graph.workspace.source_of(path) or path in self._source_titles:
            return "sources/" + re.sub(r"(?<![^/])\.", "", path.replace(":", "", 1))
        if self.root != _ABOVE_COLLECTIONS:
            return paths.below(path, self.root)
        return re.sub(r"(?<![^/])\.", "", path) or "notes"

    def page_for(self, path: str) -> Route:
        inner = self.site_path(path)
        return self.routes.page(paths.join(paths.folder_of(inner), paths.stem_of(inner) or "-"))

    @cached_property
    def subfolders(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {folder: [] for folder in self.folders}
        for folder in sorted(self.folders.keys() - {self.root}, key=natural_order):
            found[self.parent(folder)].append(folder)
        return found

    @cached_property
    def introductions(self) -> dict[str, list[str]]:
        """The index and the README of each folder that has either. Its page shows them."""
        found: dict[str, list[str]] = {}
        for path in self.graph.documents:
            folder = paths.folder_of(path)
            is_named = re.fullmatch(r"(?i)(readme|index)\.\w+", paths.name_of(path))
            if is_named and folder in self.folders and self.selection.is_supporting_page(path):
                found.setdefault(folder, []).append(path)
        return {folder: sorted(each, key=str.lower) for folder, each in found.items()}

    @cached_property
    def decisions(self) -> Group:
        """The top-level folder that holds every ADR, or else a separate page for them."""
        cards = [card for card in self.cards.values() if card.kind == "adr"]
        tops = {(self.ancestors(card.folder)[1:] or [self.root])[0] for card in cards}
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

    def cards_at(self, notes: Iterable[str]) -> list[Card]:
        """Return the cards of those paths that are published, each once."""
        return [self.cards[path] for path in dict.fromkeys(notes) if path in self.cards]

    def summary(self, folder: str) -> FolderSummary:
        title, route, cards = self.folders[folder]
        return FolderSummary(title, route.url, len(cards), newest_first(cards)[:3])

    def history(self, path: str) -> NoteHistory:
        return self.histories.get(path) or NoteHistory()

    def _add_folder(self, folder: str) -> None:
        for each in self.ancestors(folder):
            if each not in self.folders:
                route = self.routes.section(self.site_path(each))
                name = short_name(self._dirs, each) if each in self._dirs else each
                # A collection with no name of its own, such as `docs/adr`, shows its path.
                is_path = each in self._dirs and "/" in name
                title = self._source_titles.get(each) or (name if is_path else folder_heading(name))
                self.folders[each] = Group(title, route, [])

    def _card(self, note: Note, folder: str) -> Card:
        view, landed = self.graph.view(note), self.history(note.path).landed
        tags = (self._spellings.setdefault(tag.casefold(), tag) for tag in view.tags)
        return Card(
            path=view.path,
            route=self.page_for(view.path),
            label=plain_title(view.label),
            code=view.code,
            title=plain_title(view.title),
            kind=view.kind,
            status=view.status or "",
            status_word=view.status_word or view.status or "",
            retired=view.retired,
            date=view.date or "",
            time=note.moment,
            landed=landed.committed if landed else "",
            tags=tuple(dict.fromkeys(tags)),
            summary=view.summary,
            versioned_summary=view.versioned_summary,
            versioned_status=view.versioned_status or view.status or "",
            folder=folder,
            category=self.graph.workspace.source_of(note.path)
            or (self.folders[folder].title if folder != self.root else ""),
        )


def plain_title(title: str) -> str:
    """Drop the backticks around code in a front matter title, as a heading's are dropped."""
    return re.sub(r"(?<!`)`([^`\s](?:[^`]*[^`\s])?)`(?!`)", r"\1", title)


def _source_titles(collections: set[str]) -> dict[str, str]:
    """Name each source's section after it, and after the folder too if it has several."""
    names = {each: each.partition(":")[0] for each in collections}
    counts = Counter(names.values())
    return {c: name if counts[name] == 1 else c.replace(":/", ": ", 1) for c, name in names.items()}


def newest_first(cards: Iterable[Card]) -> list[Card]:
    """Sort cards by date, newest first. Cards with equal dates keep their order."""
    return sorted(cards, key=lambda card: (card.sort_date, card.time), reverse=True)
