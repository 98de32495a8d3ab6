"""From a graph to everything that its site holds, before any engine puts a theme around it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kmgen.core.finding import Finding
from kmgen.git import refs
from kmgen.git.remotes import host_of
from kmgen.graph.graph import Graph
from kmgen.site import feeds, search, theme_settings
from kmgen.site.catalog import Catalog
from kmgen.site.checks import unusable_drawing, vet
from kmgen.site.destinations import Destinations
from kmgen.site.memo import Memo
from kmgen.site.pages.code import code_pages
from kmgen.site.pages.home import home_page
from kmgen.site.pages.lists import list_pages
from kmgen.site.pages.notes import note_pages
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.pages.sidebar import Sidebar
from kmgen.site.progress import Progress, silent
from kmgen.site.rendering.body import Body, render_body
from kmgen.site.rendering.svg import safe_svg
from kmgen.site.routes import Routes
from kmgen.workspace.workspace import Workspace

SHALLOW = (
    "This clone is shallow, so pages may lack the dates and commits of their notes. "
    "`git fetch --unshallow` brings them."
)
_ASSETS = Path(__file__).with_name("assets")

File = bytes | Path


class Site(NamedTuple):
    pages: list[Page]
    files: dict[str, File]
    """All that is no page, by its place in the site."""
    searchable: dict[str, search.Entry]
    language: str
    notes: int
    problems: list[Finding]
    shallow: bool


class Composer:
    """Composes a site again and again, redoing only what changed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._host, self._memo = workspace, host_of(workspace.repo), Memo()

    def suits(self, workspace: Workspace) -> bool:
        """Scopes of one graph still differ in the environment that they hand to git."""
        return workspace._replace(repo=None) == self.workspace._replace(repo=None)

    def compose(
        self, settings: Mapping[str, Any], docs_dir: Path, progress: Progress = silent
    ) -> Site:
        """`settings` are those of mkdocs.yml, whose logo and styles lie in `docs_dir`."""
        graph, about = Graph.load(self.workspace), theme_settings.about(settings)
        catalog = Catalog(graph, Routes(directory_urls=settings.get("use_directory_urls", True)))
        destinations = Destinations(catalog, self._host)
        problems = vet(catalog, {*destinations.pages, *destinations.attachments})
        press = PageRenderer(
            catalog, self._bodies(graph, destinations, progress), self._host, self._memo
        )
        drafts = [
            home_page(press, about),
            *list_pages(press),
            *code_pages(press),
            *note_pages(press, destinations),
        ]
        sidebar = Sidebar(catalog, drafts)
        pages = [page._replace(sidebar=sidebar.html(page)) for page in drafts]
        files = _own_assets(pages) | self._attachments(destinations, problems)
        files |= theme_settings.users_assets(settings, docs_dir)
        texts = {page.route.source: page.markdown for page in pages}
        texts |= feeds.files(catalog, about)
        files |= {place: text.encode("utf-8", "replace") for place, text in texts.items()}
        shallow = bool(self.workspace.repo and refs.shallow_edge(self.workspace.repo))
        searchable = _searchable(press, destinations)
        language = str(settings["theme"].get("language") or "en")
        return Site(pages, files, searchable, language, len(catalog.cards), problems, shallow)

    def _bodies(
        self, graph: Graph, destinations: Destinations, progress: Progress
    ) -> dict[str, Body]:
        def render(path: str) -> Body:
            note, data = graph.documents[path], graph.snapshot.content(path) or b""
            route, targets = destinations.pages[path], destinations.targets[path]
            return render_body(note, data, route, targets, graph.config.patterns)

        bodies, versions = {}, graph.snapshot.listing.versions
        for done, (path, route) in enumerate(destinations.pages.items(), 1):
            inputs = versions[path], graph.documents[path].label, route, destinations.targets[path]
            bodies[path] = self._memo.get(path, inputs, partial(render, path))
            progress("Reading notes", done, len(destinations.pages))
        return bodies

    def _attachments(self, destinations: Destinations, problems: list[Finding]) -> dict[str, File]:
        files: dict[str, File] = {}
        for path, place in destinations.attachments.items():
            file = Path(self.workspace.absolute(path))
            if not place.lower().endswith(".svg"):
                files[place] = file
            elif drawing := safe_svg(file.read_bytes()):
                files[place] = drawing
            else:
                problems.append(unusable_drawing(path))
        return files


def _searchable(press: PageRenderer, destinations: Destinations) -> dict[str, search.Entry]:
    """Notes and guides. A list of them would match whatever they do."""
    catalog = press.catalog
    return {
        destinations.pages[path].output: search.Entry(
            catalog.graph.documents[path].label, press.bodies[path].html, catalog.cards.get(path)
        )
        for path in [*catalog.cards, *destinations.guides]
    }


def _own_assets(pages: list[Page]) -> dict[str, File]:
    found = [file for file in sorted(_ASSETS.rglob("*")) if file.is_file()]
    if not any(page.has_diagram for page in pages):
        found = [file for file in found if not file.name.startswith("mermaid")]
    return {f"assets/kmgen/{file.relative_to(_ASSETS).as_posix()}": file for file in found}
