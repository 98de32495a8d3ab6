"""The sidebar. Every page repeats it, so its size is bounded."""

from html import escape
from typing import NamedTuple

from kmgen.site.catalog import SiteCatalog
from kmgen.site.pages.page import Page

_MENU = ("home", "log", "timeline", "list", "tag", "graph", "code", "health")
# Up to this many notes, show the whole tree. Above it, only the page's ancestors and siblings.
_SMALL_GRAPH = 150
_NEARBY = 25


class _TreeItem(NamedTuple):
    url: str
    label: str
    """As HTML."""
    folder: str | None = None
    retired: bool = False


class Sidebar:
    def __init__(self, catalog: SiteCatalog, pages: list[Page]) -> None:
        self._catalog, self._is_small = catalog, len(catalog.cards) <= _SMALL_GRAPH
        self._menu = sorted((p for p in pages if p.menu), key=lambda p: _MENU.index(p.menu))
        self._entries = {folder: self._entries_of(folder) for folder in catalog.folders}
        self._positions = {
            entry.url: index
            for entries in self._entries.values()
            for index, entry in enumerate(entries)
        }
        self._drawn: dict[tuple[object, ...], str] = {}

    def html(self, page: Page) -> str:
        catalog, up = self._catalog, page.route.up
        ancestors = catalog.ancestors(catalog.root if page.folder is None else page.folder)
        stops = [*(catalog.folders[folder].route.url for folder in ancestors[1:]), page.route.url]
        starts = tuple(map(self._start, ancestors, stops))
        key = up, page.folder, starts
        if key not in self._drawn:
            tree = self._tree(catalog.root, dict(zip(ancestors, starts, strict=True)), up)
            self._drawn[key] = f'<ul class="kg-menu">{self._links(up)}</ul>{tree}'
        link = f'href="{up}{page.route.url}"'
        return self._drawn[key].replace(link, f'{link} aria-current="page"', 1)

    def _links(self, up: str) -> str:
        return "".join(
            f'<li><a class="kg-icon kg-icon--{page.menu}" href="{up}{page.route.url}">'
            f"{'Decisions' if page.menu == 'log' else page.title}</a></li>"
            for page in self._menu
        )

    def _entries_of(self, folder: str) -> list[_TreeItem]:
        catalog, entries = self._catalog, []
        for inner in catalog.subfolders[folder]:
            title, route, cards = catalog.folders[inner]
            label = f"{escape(title)} <small>{len(cards):,}</small>"
            entries.append(_TreeItem(route.url, label, inner))
        for card in catalog.own_cards.get(folder, ()):
            number = card.code and f"<small>{escape(card.code.removeprefix('ADR-'))}</small> "
            entries.append(
                _TreeItem(card.route.url, number + escape(card.title), None, card.retired)
            )
        return entries

    def _start(self, folder: str, url: str) -> int:
        """Return the index of the first item to show, so that `url` is among those shown."""
        entries, position = self._entries[folder], self._positions.get(url, 0)
        if self._is_small or position >= len(entries) or entries[position].url != url:
            return 0
        return max(min(position - _NEARBY // 2, len(entries) - _NEARBY), 0)

    def _tree(self, folder: str, opened: dict[str, int], up: str) -> str:
        entries, start = self._entries[folder], opened.get(folder, 0)
        shown = entries if self._is_small else entries[start : start + _NEARBY]
        items = [self._item(entry, opened, up) for entry in shown]
        if len(shown) < len(entries):
            url, rest = self._catalog.folders[folder].route.url, len(entries) - len(shown)
            items.append(f'<li><a class="kg-tree__more" href="{up}{url}#">{rest:,} more…</a></li>')
        return f'<ul class="kg-tree">{"".join(items)}</ul>'

    def _item(self, entry: _TreeItem, opened: dict[str, int], up: str) -> str:
        style = "folder" if entry.folder is not None else "retired" if entry.retired else ""
        mark = f' class="kg-tree__{style}"' if style else ""
        link = f'<a{mark} href="{up}{entry.url}">{entry.label}</a>'
        if entry.folder is None or not (self._is_small or entry.folder in opened):
            return f"<li>{link}</li>"
        is_open = entry.folder in opened or len(self._catalog.cards) <= _NEARBY
        name = self._catalog.folders[entry.folder].title
        inner = self._tree(entry.folder, opened, up)
        toggle = f'<summary aria-label="Notes in {escape(name)}"></summary>'
        return f"<li>{link}<details{' open' * is_open}>{toggle}{inner}</details></li>"
