"""The two pages on code: which notes speak for a path, and which no longer seem true."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.checks import engine
from kmgen.codelinks.stated import code_map
from kmgen.core.finding import Finding
from kmgen.notes import markup
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card
from kmgen.site.pages.page import Page, PageRenderer

_CONCERNS = {
    "review-due": ("Due for review", "The date in <code>review_by</code> has passed."),
    "drift": ("Drifted", "Most of the governed code was rewritten since the note last changed."),
    "dead-path": ("Dead paths", "A glob in <code>governs</code> matches no file."),
    "cites-retired": ("Retired but cited", "Code cites a decision that is no longer in force."),
}


class Place(NamedTuple):
    code: str
    url: str
    notes: list[tuple[Card, str]]
    """Each with the reason for its tie."""


class Concern(NamedTuple):
    card: Card | None
    place: str
    url: str
    message: str


def code_pages(press: PageRenderer) -> Iterator[Page]:
    yield _code_map(press)
    yield _health(press)


def _code_map(press: PageRenderer) -> Page:
    catalog, route = press.catalog, press.catalog.routes.page("code")
    places: dict[str, Place] = {}
    for tie in code_map(catalog.graph):
        if card := catalog.cards.get(tie.note):
            if tie.code not in places:
                shown = mask(tie.code, catalog.graph.config.patterns)
                places[tie.code] = Place(shown, _on_host(press, tie.code), [])
            places[tie.code].notes.append((card, tie.reason))
    lines = [
        f"- {markup.code(place.code)}: {markup.link(card.label, card.route.source, '')}\n"
        for place in places.values()
        for card, _ in place.notes
    ]
    crumbs = press.crumbs(catalog.root)
    content = press.fill("code", route, crumbs=crumbs, places=list(places.values()))
    return Page(route, "Code map", content, "# Code map\n\n" + "".join(lines), menu="code")


def _on_host(press: PageRenderer, glob: str) -> str:
    """The address of the file or folder that a glob stands for, if it is that simple."""
    path = glob.removesuffix("/**").removesuffix("/*").strip("/")
    known = press.host and path and press.catalog.selection.may_name(path)
    return press.host.file(path) if press.host and known else ""


def _health(press: PageRenderer) -> Page:
    catalog, route = press.catalog, press.catalog.routes.page("health")
    graph = catalog.graph
    withheld = graph.notes.keys() - catalog.cards.keys()
    found: dict[str, list[Concern]] = {rule: [] for rule in _CONCERNS}
    for each in engine.check_graph(graph, _CONCERNS):
        if each.path not in withheld and not any(path in each.message for path in withheld):
            found[each.rule].append(_concern(press, each))
    groups = [(rule, *_CONCERNS[rule], concerns) for rule, concerns in found.items()]
    lines = [
        f"- {rule}: {markup.code(each.place)}: {markup.escape(each.message)}\n"
        for rule, concerns in found.items()
        for each in concerns
    ]
    content = press.fill("health", route, crumbs=press.crumbs(catalog.root), groups=groups)
    return Page(route, "Health", content, "# Health\n\n" + "".join(lines), menu="health")


def _concern(press: PageRenderer, found: Finding) -> Concern:
    return Concern(
        press.catalog.cards.get(found.path),
        f"{found.path}:{found.line}",
        press.host.file(found.path, found.line) if press.host else "",
        mask(found.message, press.catalog.graph.config.patterns),
    )
