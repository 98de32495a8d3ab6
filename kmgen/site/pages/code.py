"""The code map and the health page."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.checks import engine
from kmgen.codelinks.stated import code_map
from kmgen.core.finding import Finding
from kmgen.notes import markup
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card
from kmgen.site.pages.page import Page, PageRenderer

_HEALTH_RULES = {
    "review-due": ("Due for review", "The date in <code>review_by</code> has passed."),
    "drift": ("Drifted", "Most of the governed code was rewritten since the note last changed."),
    "dead-path": ("Dead paths", "A glob in <code>governs</code> matches no file."),
    "cites-retired": ("Retired but cited", "Code cites a decision that is no longer in force."),
}


class CodePath(NamedTuple):
    code: str
    url: str
    notes: list[tuple[Card, str]]
    """Each note, with the reason for its code link."""


class HealthItem(NamedTuple):
    card: Card | None
    location: str
    url: str
    message: str


def code_pages(renderer: PageRenderer) -> Iterator[Page]:
    yield _code_map(renderer)
    yield _health(renderer)


def _code_map(renderer: PageRenderer) -> Page:
    catalog, route = renderer.catalog, renderer.catalog.routes.page("code")
    code_paths: dict[str, CodePath] = {}
    for code_link in code_map(catalog.graph):
        if card := catalog.cards.get(code_link.note):
            if code_link.code not in code_paths:
                shown = mask(code_link.code, catalog.graph.config.patterns)
                code_paths[code_link.code] = CodePath(shown, _on_host(renderer, code_link.code), [])
            code_paths[code_link.code].notes.append((card, code_link.reason))
    lines = [
        f"- {markup.code(code_path.code)}: {markup.link(card.label, card.route.source, '')}\n"
        for code_path in code_paths.values()
        for card, _ in code_path.notes
    ]
    crumbs = renderer.crumbs(catalog.root)
    content = renderer.render("code", route, crumbs=crumbs, code_paths=list(code_paths.values()))
    return Page(route, "Code map", content, "# Code map\n\n" + "".join(lines), menu="code")


def _on_host(renderer: PageRenderer, glob: str) -> str:
    """Return the host's URL for a glob that names one file or folder, or else nothing."""
    path = glob.removesuffix("/**").removesuffix("/*").strip("/")
    known = renderer.host and path and renderer.catalog.selection.may_link_to(path)
    return renderer.host.file(path) if renderer.host and known else ""


def _health(renderer: PageRenderer) -> Page:
    catalog, route = renderer.catalog, renderer.catalog.routes.page("health")
    graph = catalog.graph
    withheld = graph.notes.keys() - catalog.cards.keys()
    found: dict[str, list[HealthItem]] = {rule: [] for rule in _HEALTH_RULES}
    for each in engine.check_graph(graph, _HEALTH_RULES):
        if each.path not in withheld and not any(path in each.message for path in withheld):
            found[each.rule].append(_health_item(renderer, each))
    groups = [(rule, *_HEALTH_RULES[rule], items) for rule, items in found.items()]
    lines = [
        f"- {rule}: {markup.code(each.location)}: {markup.escape(each.message)}\n"
        for rule, items in found.items()
        for each in items
    ]
    content = renderer.render("health", route, crumbs=renderer.crumbs(catalog.root), groups=groups)
    return Page(route, "Health", content, "# Health\n\n" + "".join(lines), menu="health")


def _health_item(renderer: PageRenderer, found: Finding) -> HealthItem:
    return HealthItem(
        renderer.catalog.cards.get(found.path),
        f"{found.path}:{found.line}",
        renderer.host.file(found.path, found.line) if renderer.host else "",
        mask(found.message, renderer.catalog.graph.config.patterns),
    )
