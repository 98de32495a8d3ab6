"""The sidebar. Every page repeats it, so its size is bounded."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from kmgen.site.catalog import SiteCatalog
from kmgen.site.pages.page import Page, Pieces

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
        self._drawn: dict[tuple[_TreeItem, str], str] = {}
        self._menus: dict[str, str] = {}

    def html(self, page: Page) -> Pieces:
        catalog, up = self._catalog, page.route.up
        ancestors = catalog.ancestors(catalog.root if page.folder is None else page.folder)
        stops = [*(catalog.folders[folder].route.url for folder in ancestors[1:]), page.route.url]
        opened = dict(zip(ancestors, map(self._start, ancestors, stops), strict=True))
        if up not in self._menus:
            self._menus[up] = f'<ul class="kg-menu">{self._links(up)}</ul>'
        pieces = [self._menus[up], *self._tree(catalog.root, opened, up)]
        link = f'href="{up}{page.route.url}"'
        for at, piece in enumerate(pieces):
            if link in piece:
                pieces[at] = piece.replace(link, f'{link} aria-current="page"', 1)
                break
        return Pieces(pieces)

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

    def _tree(self, folder: str, opened: dict[str, int], up: str) -> Iterator[str]:
        entries, start = self._entries[folder], opened.get(folder, 0)
        shown = entries if self._is_small else entries[start : start + _NEARBY]
        yield '<ul class="kg-tree">'
        for entry in shown:
            if entry.folder is not None and (self._is_small or entry.folder in opened):
                is_open = entry.folder in opened or len(self._catalog.cards) <= _NEARBY
                name = self._catalog.folders[entry.folder].title
                toggle = f'<summary aria-label="Notes in {escape(name)}"></summary>'
                yield f"<li>{_link(entry, up)}<details{' open' * is_open}>{toggle}"
                yield from self._tree(entry.folder, opened, up)
                yield "</details></li>"
            else:
                if (entry, up) not in self._drawn:
                    self._drawn[entry, up] = f"<li>{_link(entry, up)}</li>"
                yield self._drawn[entry, up]
        if len(shown) < len(entries):
            url, rest = self._catalog.folders[folder].route.url, len(entries) - len(shown)
            yield f'<li><a class="kg-tree__more" href="{up}{url}#">{rest:,} more…</a></li>'
        yield "</ul>"


def _link(entry: _TreeItem, up: str) -> str:
    style = "folder" if entry.folder is not None else "retired" if entry.retired else ""
    mark = f' class="kg-tree__{style}"' if style else ""
    return f'<a{mark} href="{up}{entry.url}">{entry.label}</a>'
