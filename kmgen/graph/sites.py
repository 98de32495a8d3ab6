"""Find the team's own site that publishes a note, and the files that its addresses lead to."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.git.snapshot import Snapshot
from kmgen.graph.generators import GENERATORS, Generator
from kmgen.notes.note import Link, Note

_INDEXES = ("index", "_index", "readme")
# A page's extension. Hugo's may follow a language, as in `.en.md`.
_PAGE = re.compile(r"\.(?:(?:[a-z]{2}(?:-[a-z]{2})?\.)?md|mdx|markdown|html?|rst|adoc)$")
# Docusaurus drops `01-`, and Jekyll a post's date and the `_` of a collection.
_PREFIX = re.compile(r"^(?:_|\d{4}-\d\d-\d\d-|\d+[-_.]+(?=\D))")
# Folders that hold a site's pages without being part of their addresses.
_CONTENT_ROOT = r"(?:(?:docs?|documentation|content|src|source|pages|[a-z]{2}(?:-[a-z]{2})?)/)*"


class Site(NamedTuple):
    generator: Generator
    folder: str
    makes_pages: bool


def is_route(target: str) -> bool:
    """Whether a link gives a page's address on a site, rather than a file's name."""
    return not re.search(r"(?i)\.(?!html?$)[a-z][a-z0-9]{0,9}$", target)


def from_root(target: str) -> str:
    """Return a link's target without its leading `/`, `./` and `../`."""
    return re.sub(r"^(?:\.{0,2}/)+", "", target)


def route_of(path: str) -> str:
    """Return a page's route in lowercase and with no spaces, as Hugo writes it."""
    return page_folder(path).lower().replace(" ", "-")


def page_folder(path: str) -> str:
    """Return the folder that a page's links start from when `a/b.md` is served as `a/b/`."""
    bare = _PAGE.sub("", path)
    return paths.folder_of(bare) if paths.name_of(bare).lower() in _INDEXES else bare


def without_prefixes(route: str) -> str:
    return "/".join(_PREFIX.sub("", part) for part in route.split("/"))


class Sites:
    """The sites of one snapshot. Nothing is read until a link fails to resolve as a path."""

    def __init__(self, documents: dict[str, Note], snapshot: Snapshot) -> None:
        self._documents, self._snapshot = documents, snapshot
        self._sites: dict[str, Site | None] = {}
        self._anchors: dict[str, set[str]] = {}
        self._ignores: dict[str, Globs] = {}

    def publishing(self, path: str) -> Site | None:
        """Return the nearest site above a file or folder."""
        if not path:
            return None
        folder = paths.folder_of(path)
        if folder not in self._sites:
            self._sites[folder] = next(self._configured_in(folder), None) or self.publishing(folder)
        return self._sites[folder]

    def _configured_in(self, folder: str) -> Iterator[Site]:
        for generator in GENERATORS:
            for root in (folder, *(paths.join(folder, name) for name in generator.beside)):
                configs = [paths.join(root, name) for name in generator.configs]
                for text in map(self._text, filter(self._snapshot.exists, configs)):
                    if text is not None and re.search(generator.marker, text):
                        plugins = generator.makes_pages
                        yield Site(generator, root, bool(plugins and re.search(plugins, text)))

    def _text(self, path: str) -> str | None:
        data = self._snapshot.content(path)
        return None if data is None else data.decode("utf-8-sig", "replace")

    def targets(self, source: Note, link: Link) -> list[str]:
        """Return the files that a link may lead to on the site that publishes `source`."""
        site = None if paths.is_document(link.target) else self.publishing(source.path)
        if site is None:
            return []
        pages = self._pages(site, source, link) if is_route(link.target) else []
        assets = filter(self._snapshot.exists, _asset_places(site, source, link))
        return pages or list(islice(assets, 1))

    def _pages(self, site: Site, source: Note, link: Link) -> list[str]:
        starts = (paths.folder_of(source.path), page_folder(source.path))
        for start in ("",) if link.target.startswith("/") else starts:
            wanted = without_prefixes(route_of(paths.join(start, link.target.lstrip("/"))))
            found = [
                path
                for path, route in self._by_last_part.get(paths.name_of(wanted), ())
                if self.publishing(path) == site and _is_served_at(site, route, wanted, link)
            ]
            if found:
                return list(dict.fromkeys(found))
        return []

    @cached_property
    def _by_last_part(self) -> dict[str, list[tuple[str, str]]]:
        """Each document with each of its routes. An absolute slug keeps its leading `/`."""
        index: dict[str, list[tuple[str, str]]] = {}
        for path, note in self._documents.items():
            routes = [route_of(path)]
            for slug in note.slugs:
                is_absolute, slug = slug.startswith("/"), route_of(slug.strip("/"))
                routes.append(
                    f"/{slug}" if is_absolute else paths.join(paths.folder_of(routes[0]), slug)
                )
            for route in routes:
                index.setdefault(_PREFIX.sub("", paths.name_of(route)), []).append((path, route))
        return index

    def has_anchor(self, path: str, anchor: str) -> bool:
        """Whether the site that publishes a document gives one of its headings this anchor."""
        if not (site := self.publishing(path)):
            return False
        spell = site.generator.anchor
        if path not in self._anchors:
            self._anchors[path] = set(map(spell, self._documents[path].anchors.split("\n"))) - {""}
        return spell(anchor.lower()) in self._anchors[path]

    def address(self, source: Note, link: Link, moved_source: str, old: str, new: str) -> str:
        """Return a link in the site's style, once its file and its target `old` have moved."""
        if not is_route(link.target):
            served = paths.join(page_folder(source.path), link.target)
            return paths.relative(new if served == old else served, page_folder(moved_source))
        site = self.publishing(source.path)
        spell = route_of if site and site.generator.name.startswith("Hugo") else page_folder
        written = page_folder(link.target.rstrip("/"))
        drops_prefixes = paths.name_of(written).lower() != paths.name_of(route_of(old))

        def route(path: str) -> str:
            return without_prefixes(spell(path)) if drops_prefixes else spell(path)

        before, after = route(old), route(new)
        if paths.name_of(before).lower() != paths.name_of(written).lower():
            # A slug, which moves with its page.
            before, after = (
                paths.join(paths.folder_of(each), paths.name_of(written))
                for each in (before, after)
            )
        if written.startswith("/"):
            while before and paths.name_of(before).lower() == paths.name_of(written).lower():
                before, written = paths.folder_of(before), paths.folder_of(written)
            address = paths.join(written or "/.", paths.relative(after, before))
        else:
            reaches = (
                paths.join(route(paths.folder_of(source.path)), written).lower() == before.lower()
            )
            start = paths.folder_of(moved_source) if reaches else page_folder(moved_source)
            address = paths.relative(after, route(start))
            if written.startswith("./") and not address.startswith("."):
                address = f"./{address}"
        return address + next((end for end in ("/", ".html") if link.target.endswith(end)), "")

    def ignored_part(self, path: str) -> str | None:
        """Return the outermost part of a path that a .gitignore names, as build output is."""
        parts = path.split("/") if paths.is_within(path, "") else []
        for end in range(1, len(parts) + 1):
            is_folder = end < len(parts) or is_route(path)
            for start in range(end):
                folder = "/".join(parts[:start])
                if folder not in self._ignores:
                    lines = (self._text(paths.join(folder, ".gitignore")) or "").split("\n")
                    # `*` with exceptions lists what is tracked, and says nothing of a build.
                    self._ignores[folder] = Globs(each for each in lines if each.strip("/*\r"))
                if self._ignores[folder].matches("/".join(parts[start:end]) + "/" * is_folder):
                    return "/".join(parts[:end])
        return None


def _is_served_at(site: Site, route: str, wanted: str, link: Link) -> bool:
    name, written = paths.name_of(route), paths.name_of(route_of(link.target.rstrip("/")))
    may_differ = site.generator.drops_prefixes and not _PREFIX.match(written)
    if written not in (name, ".", "..", "") and not may_differ:
        return False
    route = without_prefixes(route)
    if route.startswith("/"):
        return f"/{wanted}".endswith(route)
    if not link.target.startswith("/"):
        return route == wanted
    top = without_prefixes(site.folder.lower())
    route = paths.below(route, top) if paths.is_within(route, top) else route
    # The site may be served below a path of its own, such as the repository's name.
    below_base = wanted.partition("/")[2]
    return any(
        route.endswith(each) and re.fullmatch(_CONTENT_ROOT, route.removesuffix(each))
        for each in (wanted, *([below_base] if "/" in below_base else []))
    )


def _asset_places(site: Site, source: Note, link: Link) -> Iterator[str]:
    """Yield the places of a file that is linked from the page's address, or is static."""
    endings = [from_root(link.target)]
    if link.target.startswith("/"):
        endings.append(endings[0].partition("/")[2])
        for folder in paths.folders_above(source.path):
            yield paths.join(folder, endings[-1] or endings[0])
    else:
        served = paths.join(page_folder(source.path), link.target)
        if paths.is_within(served, ""):
            yield served
            # A static folder can repeat the folders of the pages.
            parts = served.split("/")
            endings += ("/".join(parts[start:]) for start in range(len(parts) - 1))
    for folder in site.generator.static:
        yield from (paths.join(site.folder, f"{folder}/{each}") for each in endings if each)
