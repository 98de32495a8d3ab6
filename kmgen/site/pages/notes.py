"""The page of each note, and of each guide that a note links to."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.authoring.prose import name_without_address
from kmgen.core.text import truncate
from kmgen.graph.graph import Edge
from kmgen.graph.view import NoteView
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card
from kmgen.site.destinations import Destinations
from kmgen.site.pages.issues import issues_of
from kmgen.site.pages.lineage import lineage_of
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.pages.relations import backlink_phrase, banners, relations
from kmgen.site.rendering.targets import key_of
from kmgen.site.routes import Route
from kmgen.site.sources import host_for

_MAX_NEIGHBOURS = 8
_MAX_CAPTION = 14
_RADIUS_X, _RADIUS_Y = 82, 62


class Backlink(NamedTuple):
    card: Card
    relation: str
    sentence: str


def note_pages(renderer: PageRenderer, destinations: Destinations) -> Iterator[Page]:
    catalog = renderer.catalog
    outgoing: dict[str, list[Edge]] = {}
    incoming: dict[str, list[Edge]] = {}
    for edge in catalog.edges:
        outgoing.setdefault(edge.source, []).append(edge)
        incoming.setdefault(edge.target, []).append(edge)
    for cards in catalog.own_cards.values():
        for before, card, after in zip([None, *cards], cards, [*cards[1:], None], strict=False):
            edges = outgoing.get(card.path, []), incoming.get(card.path, [])
            yield _note(renderer, card, *edges, adjacent=(before, after))
    for path in destinations.guides:
        yield _guide(renderer, catalog.graph.documents[path], destinations.pages[path])


def _note(
    renderer: PageRenderer,
    card: Card,
    outgoing: list[Edge],
    incoming: list[Edge],
    adjacent: tuple[Card | None, Card | None],
) -> Page:
    catalog, body = renderer.catalog, renderer.bodies[card.path]
    graph, note = catalog.graph, catalog.graph.notes[card.path]
    history = catalog.history(card.path)
    landed, changed = map(renderer.events.of, (history.landed, history.changed))
    view = graph.view(note)
    host = host_for(graph, card.path)[0] if graph.workspace.source_of(card.path) else renderer.host
    terms = {"Acceptance": note.acceptance, "Contract": note.contract}
    content = renderer.render(
        "note",
        card.route,
        card=card,
        body=body,
        crumbs=renderer.crumbs(card.folder),
        authors=note.authors or list(filter(None, map(name_without_address, history.authors))),
        roles=note.roles,
        tag_urls=renderer.tag_urls([card]),
        banners=banners(catalog, view),
        relations=relations(catalog, view, outgoing),
        governs=[mask(glob, graph.config.patterns) for glob in note.governs or ()],
        terms={name: mask(text, graph.config.patterns) for name, text in terms.items() if text},
        issues=issues_of(graph, card.path, host),
        review_by=note.review_by,
        backlinks=_backlinks(renderer, view, incoming),
        landed=landed,
        changed=changed if changed != landed else None,
        edit_url=_edit_url(renderer, card.path),
        lineage=lineage_of(catalog, card.path),
        adjacent=adjacent,
    )
    linked = [*(edge.target for edge in outgoing), *(edge.source for edge in incoming)]
    aside = _aside(renderer, card.path, card.route, catalog.cards_at(linked))
    return Page(card.route, card.label, content, body.markdown, card.summary, aside, card.folder)


def _edit_url(renderer: PageRenderer, path: str) -> str:
    catalog, host = renderer.catalog, renderer.host
    if catalog.graph.workspace.source_of(path):
        host, path = host_for(catalog.graph, path)
    elif not catalog.history(path).on_default_branch:
        return ""
    return host.edit(path) if host else ""


def _guide(renderer: PageRenderer, guide: Note, route: Route) -> Page:
    body, title = renderer.bodies[guide.path], guide.label
    crumbs = renderer.crumbs(renderer.catalog.root)
    content = renderer.render("guide", route, title=title, body=body, crumbs=crumbs)
    return Page(route, title, content, body.markdown, aside=_aside(renderer, guide.path, route, []))


def _aside(renderer: PageRenderer, path: str, route: Route, neighbours: list[Card]) -> str:
    sections = renderer.bodies[path].sections
    top = min((each.level for each in sections), default=1)
    return renderer.render(
        "aside",
        route,
        card=renderer.catalog.cards.get(path),
        sections=[(each, each.level > top) for each in sections if each.level <= top + 1],
        neighbours=layout_neighbours(neighbours),
        more=len(neighbours),
        graph_url=renderer.catalog.explorer.url,
    )


def _backlinks(renderer: PageRenderer, view: NoteView, incoming: list[Edge]) -> list[Backlink]:
    catalog, found = renderer.catalog, dict[str, Backlink]()
    for edge in incoming:
        source, _, link = edge
        known = found.get(source) or Backlink(catalog.cards[source], "", "")
        found[source] = known._replace(
            relation=known.relation or backlink_phrase(catalog, view, edge),
            sentence=known.sentence or renderer.bodies[source].sentences.get(key_of(link), ""),
        )
    return list(found.values())


class Point(NamedTuple):
    card: Card
    x: int
    y: int
    caption: str


def layout_neighbours(neighbours: list[Card]) -> list[Point]:
    """Place the notes on an ellipse around the origin, starting at the top."""
    shown = neighbours[:_MAX_NEIGHBOURS]
    angles = (2 * math.pi * index / len(shown) for index in range(len(shown)))
    return [
        Point(
            card,
            round(_RADIUS_X * math.sin(angle)),
            round(-_RADIUS_Y * math.cos(angle)),
            _caption(card),
        )
        for card, angle in zip(shown, angles, strict=True)
    ]


def _caption(card: Card) -> str:
    return truncate(card.code.rpartition(":")[2] or card.title, _MAX_CAPTION)
