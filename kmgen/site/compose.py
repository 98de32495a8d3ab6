"""Check and compose the site's pages and files, before an engine applies the theme."""

import html
import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kmgen.checks import engine
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import describe, scan_files
from kmgen.core import paths
from kmgen.core.errors import RejectedError
from kmgen.core.finding import ERROR, Finding, finding, unchecked
from kmgen.core.progress import Progress, silent
from kmgen.core.text import decode
from kmgen.git import refs
from kmgen.git.content import SKIPPED
from kmgen.git.remotes import host_of
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import find_sensitive
from kmgen.site import feeds, search, theme_settings
from kmgen.site.catalog import SiteCatalog
from kmgen.site.destinations import Destinations
from kmgen.site.pages.code import code_page
from kmgen.site.pages.health import health_page
from kmgen.site.pages.lists import home_page, list_pages
from kmgen.site.pages.notes import note_pages
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.pages.sidebar import Sidebar
from kmgen.site.rebuild_cache import RebuildCache
from kmgen.site.rendering.body import Body, render_body
from kmgen.site.rendering.svg import safe_svg
from kmgen.site.routes import Routes
from kmgen.site.sources import as_withheld, file_on_disk, with_published_sources, without_sources
from kmgen.workspace.absent import unfetched_sources
from kmgen.workspace.workspace import Workspace

SHALLOW = (
    "This clone is shallow, so pages may lack the dates and commits of their notes. "
    "`git fetch --unshallow` fetches them."
)
_ASSETS = Path(__file__).with_name("assets")

File = bytes | Path
_REFUSAL = "The site was not built, because it would publish this."
_LONG_WORD = r"[\w-]{16,}"
_LINK_RULES = ("broken-link", "broken-anchor")
_READING_RULES = ("invalid-frontmatter", "invalid-block", "unreadable-file", "unchecked")


class Site(NamedTuple):
    pages: list[Page]
    files: dict[str, File]
    """Every file that is not a page, by its path in the site."""
    searchable: dict[str, search.SearchPage]
    notes: int
    problems: list[Finding]
    shallow: bool


class Composer:
    """Composes the site. Later calls redo only what changed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._host, self._rebuild_cache = host_of(workspace.repo), RebuildCache()

    def matches(self, workspace: Workspace) -> bool:
        """Return whether this is the same workspace, ignoring git's environment."""
        return workspace._replace(repo=None) == self.workspace._replace(repo=None)

    def compose(
        self, settings: Mapping[str, Any], docs_dir: Path, progress: Progress = silent
    ) -> Site:
        """Compose the site from mkdocs.yml's `settings`. Its logo and styles are in `docs_dir`."""
        graph, about = load_graph(self.workspace), theme_settings.about(settings)
        withheld: dict[str, Finding] = {}
        while True:
            try:
                published = with_published_sources(graph, withheld)
                site = self._compose(published, about, settings, docs_dir, progress)
            except RejectedError as error:
                theirs = [each for each in error.findings if self.workspace.source_of(each.path)]
                if withheld.keys() >= {each.path for each in theirs}:
                    raise
                withheld |= {each.path: as_withheld(self.workspace, each) for each in theirs}
            else:
                skipped = [*withheld.values(), *unfetched_sources(self.workspace, published=True)]
                return site._replace(problems=[*skipped, *site.problems])

    def _compose(
        self,
        graph: Graph,
        about: feeds.About,
        settings: Mapping[str, Any],
        docs_dir: Path,
        progress: Progress,
    ) -> Site:
        catalog = SiteCatalog(
            graph, Routes(directory_urls=settings.get("use_directory_urls", True))
        )
        destinations = Destinations(catalog, self._host)
        problems = check_site(catalog, {*destinations.pages, *destinations.attachments})
        problems += engine.finish(destinations.left_out.values(), graph.config)
        renderer = PageRenderer(
            catalog, self._bodies(graph, destinations, progress), self._host, self._rebuild_cache
        )
        bare_pages = [
            home_page(renderer, about),
            *list_pages(renderer),
            code_page(renderer),
            health_page(renderer),
            *note_pages(renderer, destinations),
        ]
        sidebar = Sidebar(catalog, bare_pages)
        pages = [page._replace(sidebar=sidebar.html(page)) for page in bare_pages]
        files = _own_assets(pages) | self._attachments(graph, destinations, problems)
        files |= theme_settings.user_assets(settings, docs_dir)
        texts = {page.route.source: page.markdown for page in pages}
        texts |= feeds.files(catalog, about)
        files |= {site_path: text.encode("utf-8", "replace") for site_path, text in texts.items()}
        shallow = bool(self.workspace.repo and refs.shallow_boundary(self.workspace.repo))
        searchable = search.search_pages(catalog, renderer.bodies, destinations)
        return Site(pages, files, searchable, len(catalog.cards), problems, shallow)

    def _bodies(
        self, graph: Graph, destinations: Destinations, progress: Progress
    ) -> dict[str, Body]:
        def render(path: str) -> Body:
            note, data = graph.documents[path], graph.snapshot.content(path) or b""
            route, targets = destinations.pages[path], destinations.targets[path]
            body = render_body(note, data, route, targets, graph.config.patterns)
            check_rendered(graph, note, data, body)
            return body

        bodies, versions = {}, graph.snapshot.listing.versions
        for done, (path, route) in enumerate(destinations.pages.items(), 1):
            inputs = versions[path], graph.documents[path].label, route, destinations.targets[path]
            bodies[path] = self._rebuild_cache.get(path, inputs, partial(render, path))
            progress("Reading notes", done, len(destinations.pages))
        return bodies

    def _attachments(
        self, graph: Graph, destinations: Destinations, problems: list[Finding]
    ) -> dict[str, File]:
        files: dict[str, File] = {}
        for path, site_path in destinations.attachments.items():
            file = Path(file_on_disk(graph, path))
            if not site_path.lower().endswith(".svg"):
                files[site_path] = file
            elif svg := safe_svg(file.read_bytes()):
                files[site_path] = svg
            else:
                problems.append(invalid_svg(path))
        return files


def load_graph(workspace: Workspace) -> Graph:
    """A partial clone may fetch the notes that it has not checked out, but never their history."""
    fetching = workspace._replace(repo=workspace.repo and workspace.repo.fetching())
    return Graph.load(workspace, fetching.work_tree())


def _own_assets(pages: list[Page]) -> dict[str, File]:
    found = [file for file in sorted(_ASSETS.rglob("*")) if file.is_file()]
    if not any(page.has_diagram for page in pages):
        found = [file for file in found if not file.name.startswith("mermaid")]
    return {f"assets/kmgen/{file.relative_to(_ASSETS).as_posix()}": file for file in found}


def check_site(catalog: SiteCatalog, published: Collection[str]) -> list[Finding]:
    """Return the warnings. Raise if a published file has a secret or can't be scanned."""
    graph = catalog.graph
    scanned = engine.finish(scan_files(graph.workspace, graph.snapshot, published), graph.config)
    if errors := [f for f in scanned if f.severity == ERROR and f.rule != "personal-data"]:
        raise RejectedError(_REFUSAL, errors)
    graph = without_sources(graph)
    scanned = [each for each in scanned if not graph.workspace.source_of(each.path)]
    links = engine.run(CheckContext(graph, documents=published), _LINK_RULES)
    # A note that can't be read counts as a draft, which its author may not know.
    ignored = graph.snapshot.listing.ignored
    problems = (
        unchecked(path, each.message, subject=paths.name_of(path))._replace(cause=each.cause)
        if each.subject == SKIPPED
        else each
        for path, note in graph.notes.items()
        for each in note.findings
        if path in graph.shared or (each.rule == "unreadable-file" and path not in ignored)
    )
    unread = engine.finish((each for each in problems if each.rule in _READING_RULES), graph.config)
    left_out = [
        each._replace(message=f"{each.message} Until then, the site leaves it out.")
        if each.path not in published
        else each
        for each in unread
    ]
    return [*engine.merge_by_cause(left_out, graph.config), *links, *scanned]


def check_rendered(graph: Graph, note: Note, data: bytes, body: Body) -> None:
    """Raise if rendering assembled a secret that escapes, entities or comments hid in the file."""
    if any(rule == "secret" for _, rule in note.allowed):
        return
    source, shown = decode(data).content, html.unescape(re.sub(r"<[^<>]*>", "", body.html))
    # A word that the file has as it stands was scanned there.
    known = set(re.findall(_LONG_WORD, source))
    lines = (
        line
        for line in dict.fromkeys(f"{shown}\n{body.markdown}".split("\n"))
        if not known.issuperset(re.findall(_LONG_WORD, line))
    )
    text = "\n".join(lines)
    found = [
        describe(note.path, match._replace(line=1))
        for match in (find_sensitive(text, graph.config.patterns) if text else ())
        if match.rule == "secret" and text[match.start : match.end] not in source
    ]
    if errors := [each for each in engine.finish(found, graph.config) if each.severity == ERROR]:
        raise RejectedError(_REFUSAL, errors)


def invalid_svg(path: str) -> Finding:
    message = "The file is not well-formed SVG, so the site leaves it out. Export it again."
    return finding("unreadable-file", path, 1, message)
