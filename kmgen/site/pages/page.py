"""A page of the site, the commits that it shows, and the renderer of its template."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import jinja2

from kmgen.authoring.prose import name_without_address
from kmgen.git import refs
from kmgen.git.history import Commit, merge_requests
from kmgen.git.remotes import Host
from kmgen.git.repo import Repo
from kmgen.notes import markup
from kmgen.site.catalog import Card, SiteCatalog
from kmgen.site.feeds import markdown_line
from kmgen.site.rebuild_cache import RebuildCache
from kmgen.site.rendering.body import Body
from kmgen.site.rendering.code import DIAGRAM
from kmgen.site.routes import Route

Crumb = tuple[str, str]
"""A title, and its URL relative to the site's root."""


class CommitEvent(NamedTuple):
    date: str
    author: str
    commit: str
    commit_url: str
    pull_request: str
    pull_request_url: str


class CommitEvents:
    def __init__(self, repo: Repo | None, host: Host | None, rebuild_cache: RebuildCache) -> None:
        self._host, self._sign = host, "#"
        self._requests: dict[str, int] = {}
        if repo and host and host.product == "gitlab":
            self._sign = "!"
            self._requests = rebuild_cache.get(
                CommitEvents, refs.commit_of(repo), lambda: merge_requests(repo)
            )

    def of(self, commit: Commit | None) -> CommitEvent | None:
        if commit is None:
            return None
        host, number = self._host, self._requests.get(commit.id) or commit.pull_request
        return CommitEvent(
            commit.committed,
            # Who merged a change did not make it.
            "" if commit.is_merge else name_without_address(commit.author),
            commit.id[:7],
            host.commit(commit.id) if host else "",
            f"{self._sign}{number}" if number else "",
            host.pull_request(number) if host and number else "",
        )


class Pieces(tuple[str, ...]):
    """Text that is joined only when it is written, so that pages can share its parts."""

    __slots__ = ()

    def __str__(self) -> str:
        return "".join(self)


class Page(NamedTuple):
    route: Route
    title: str
    content: str
    markdown: str
    description: str = ""
    aside: str = ""
    folder: str | None = None
    """The folder that the sidebar opens."""
    menu: str = ""
    """For a page in the sidebar's menu, the name of its icon."""
    sidebar: Pieces = Pieces()

    @property
    def has_diagram(self) -> bool:
        return DIAGRAM in self.content


class PageRenderer:
    def __init__(
        self,
        catalog: SiteCatalog,
        bodies: Mapping[str, Body],
        host: Host | None,
        rebuild_cache: RebuildCache,
    ) -> None:
        self.catalog, self.bodies, self.host = catalog, bodies, host
        self.rebuild_cache = rebuild_cache
        self.events = CommitEvents(catalog.graph.workspace.repo, host, rebuild_cache)

    def render(self, template: str, route: Route, **values: object) -> str:
        """Render a template. All text is escaped unless the template marks it safe."""
        return self.rebuild_cache.get(
            (template, route),
            values,
            lambda: templates().get_template(f"{template}.html").render(values, up=route.up),
        )

    def crumbs(self, folder: str) -> list[Crumb]:
        groups = (self.catalog.folders[each] for each in self.catalog.ancestors(folder))
        return [(group.title, group.route.url) for group in groups]

    def tag_urls(self, cards: Iterable[Card]) -> dict[str, str]:
        return {tag: self.catalog.tags[tag].route.url for card in cards for tag in card.tags}

    def introduction(self, folder: str) -> Body:
        bodies = [self.bodies[path] for path in self.catalog.introductions.get(folder, ())]
        return (bodies or [Body()])[0]._replace(
            html="".join(body.html for body in bodies),
            markdown="\n".join(body.markdown for body in bodies),
        )


def markdown_list(title: str, route: Route, cards: Iterable[Card], opening: str = "") -> str:
    """Return the Markdown copy of a page that lists notes."""
    lines = "".join(f"{markdown_line(card, route.up_from_copy)}\n" for card in cards)
    return (opening or f"# {markup.escape(title)}\n") + f"\n{lines}"


@cache
def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("kmgen.site.pages"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
