"""Compose the site's pages and files, before an engine applies the theme."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kmgen.checks import engine
from kmgen.core.errors import RejectedError
from kmgen.core.finding import Finding, finding
from kmgen.core.progress import Progress, silent
from kmgen.git import refs
from kmgen.git.remotes import host_of
from kmgen.graph.graph import Graph
from kmgen.site import feeds, search, theme_settings
from kmgen.site.catalog import SiteCatalog
from kmgen.site.checking import check_rendered, check_site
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
from kmgen.site.sources import as_withheld, file_on_disk, with_published_sources
from kmgen.workspace.absent import unfetched_sources
from kmgen.workspace.workspace import Workspace

SHALLOW = (
    "This clone is shallow, so pages may lack the dates and commits of their notes. "
    "`git fetch --unshallow` fetches them."
)
_INVALID_SVG = "The file is not well-formed SVG, so the site leaves it out. Export it again."
_ASSETS = Path(__file__).with_name("assets")

File = bytes | Path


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
                problems.append(finding("unreadable-file", path, 1, _INVALID_SVG))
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
