"""Resolve the links of published pages, and collect the files and guides that they reach."""

import contextlib
import os
from urllib.parse import quote

from kmgen.checks.rules.broken_link import broken_links
from kmgen.checks.scanning import is_binary, is_text
from kmgen.core import paths
from kmgen.core.finding import Finding, unchecked
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git.content import stand_in
from kmgen.git.remotes import Host
from kmgen.graph.resolver import Target
from kmgen.notes.markdown import slug
from kmgen.notes.note import IMAGE, NAME, PATH, WIKI, Link, Note
from kmgen.site.catalog import SiteCatalog
from kmgen.site.rendering.targets import BROKEN, Destination, Key, Targets, key_of
from kmgen.site.routes import Route
from kmgen.site.sources import file_on_disk, host_for

_IMAGES = frozenset(["png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "bmp", "svg"])
# A browser runs no script from these, or from a binary file. Any other is published as `.txt`.
_INERT = _IMAGES | {"txt", "csv", "tsv", "json"}
_MAX_POINTER_BYTES = 1024


class Destinations:
    def __init__(self, catalog: SiteCatalog, host: Host | None, only: str | None = None) -> None:
        """With `only`, follow the links of that one document, which need not be published."""
        self._catalog, self._graph, self._host = catalog, catalog.graph, host
        self.pages: dict[str, Route] = {path: card.route for path, card in catalog.cards.items()}
        """Each published Markdown file, with the page that shows it."""
        for folder, files in catalog.introductions.items():
            self.pages |= dict.fromkeys(files, catalog.folders[folder].route)
        self.guides: list[str] = []
        self.attachments: dict[str, str] = {}
        """The path in the site of each published attachment."""
        self.left_out: dict[str, Finding] = {}
        """The linked files that are encrypted, or whose content this clone lacks."""
        self.targets: dict[str, Targets] = {}
        if only:
            self._follow_all(only)
            return
        # One git process answers for every linked file.
        links = (link for note in self._graph.documents.values() for link in note.links)
        self._graph.snapshot.filters.of({link.place for link in links if link.place})
        for path in list(self.pages):
            self._follow_all(path)
        # The list grows during the loop, because guides link to other guides.
        for path in self.guides:
            self._follow_all(path)

    def _follow_all(self, path: str) -> None:
        source = self._graph.documents[path]
        found: dict[Key, Destination] = {}
        # An image comes last, so that a link to the same file leads to its copy too.
        for link in sorted(source.links, key=lambda link: link.form == IMAGE):
            target = self._graph.resolve(source, link) if link.form != NAME else None
            if target and (destination := self._follow(source, link, target)):
                found[key_of(link)] = destination
        for link in broken_links(self._graph, source):
            found.setdefault(key_of(link), BROKEN)
        self.targets[path] = found

    def _follow(self, source: Note, link: Link, target: Target) -> Destination | None:
        catalog, path = self._catalog, target.path
        if not path and (link.place or link.form not in (PATH, IMAGE)):
            return self._host_page(link)
        if path not in self.pages and catalog.selection.is_supporting_page(path):
            self.pages[path] = catalog.page_for(path)
            self.guides.append(path)
        route = self.pages.get(path) or (path in catalog.folders and catalog.folders[path].route)
        if not route:
            return self._file(path, link) if catalog.selection.may_link_to(path) else None
        # Obsidian names a subheading as `#A#B`, and a block as `#^id`.
        anchor = target.anchor.rpartition("#")[2].removeprefix("^").lower()
        anchor = slug(anchor) if link.form == WIKI or " " in anchor else anchor
        fragment = f"#{quote(anchor.removeprefix('user-content-'))}" if anchor else ""
        if path == source.path and fragment:
            return Destination(fragment, fragment)
        title = catalog.cards[path].label if path in catalog.cards else ""
        return Destination(route.url + fragment, quote(route.source) + fragment, title)

    def _file(self, path: str, link: Link) -> Destination | None:
        workspace, suffix = self._graph.workspace, path.rpartition(".")[2].lower()
        is_sourced = bool(workspace.source_of(path))
        absolute, in_graph = file_on_disk(self._graph, path), is_sourced or workspace.holds(path)
        # If the notes folder is the repository root, a linked source file is not an attachment.
        attached = suffix in _IMAGES or (
            in_graph and workspace.collection_of(path).dir and not paths.is_document(path)
        )
        if attached and self._has_content(path) and _can_be_scanned(absolute):
            if path not in self.attachments:
                name = self._catalog.site_path(path) if in_graph else f"assets/repo/{path}"
                name += "" if suffix in _INERT or is_binary(path) else ".txt"
                self.attachments[path] = self._catalog.routes.file(name)
            url = quote(self.attachments[path]) + _fragment(link)
            return Destination(url, url, is_image=suffix in _IMAGES)
        host, inner = host_for(self._graph, path) if is_sourced else (self._host, path)
        url = host.file(inner) + _fragment(link) if host else ""
        return Destination(url, url) if url else None

    def _has_content(self, path: str) -> bool:
        """Return whether the file on disk may stand for its content, and report it otherwise."""
        is_new = path not in self.attachments and path not in self.left_out
        if is_new and (reason := self._why_withheld(path)):
            self.left_out[path] = unchecked(path, f"The site leaves this file out. {reason}")
        return path not in self.left_out

    def _why_withheld(self, path: str) -> str | None:
        snapshot, absolute = self._graph.snapshot, file_on_disk(self._graph, path)
        if snapshot.filters.encrypted([path]):
            return "It is stored encrypted."
        if not os.path.lexists(absolute) and path in snapshot.all_paths:
            return "It is outside this sparse checkout. Add it with `git sparse-checkout add`."
        if not os.path.isfile(absolute):
            return None
        with contextlib.suppress(OSError), open(absolute, "rb") as file:
            reason = stand_in(file.read(_MAX_POINTER_BYTES))
            return reason.reason if reason else None
        return None

    def _host_page(self, link: Link) -> Destination | None:
        """Resolve a link such as `../../issues/4` to a page on the repository's host."""
        if not (self._host and link.place.startswith("../")):
            return None
        url = f"{self._host.url}/{quote(link.place.lstrip('./'))}{_fragment(link)}"
        return Destination(url, url)


def _can_be_scanned(file: str) -> bool:
    """Return whether a file may be copied. Text too large to scan for secrets may not."""
    if os.path.islink(file) or not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    if os.path.getsize(file) <= MAX_FILE_BYTES:
        return True
    with open(file, "rb") as stream:
        head = stream.read(MAX_FILE_BYTES)
    # Cut at a line's end, so that no character is split.
    return is_binary(file) and not is_text(head.rpartition(b"\n")[0] or head)


def _fragment(link: Link) -> str:
    return f"#{quote(link.anchor, safe='=')}" if link.anchor else ""
