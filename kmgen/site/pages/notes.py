"""The page of each note, and of each guide that a note links to."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.graph.graph import Edge
from kmgen.notes.note import SUPERSEDED_BY, SUPERSEDES, Note
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card
from kmgen.site.destinations import Destinations
from kmgen.site.pages.neighbours import star
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.rendering.targets import key_of
from kmgen.site.routes import Route


class Backlink(NamedTuple):
    card: Card
    relation: str
    sentence: str


def note_pages(press: PageRenderer, destinations: Destinations) -> Iterator[Page]:
    catalog = press.catalog
    outgoing: dict[str, list[Edge]] = {}
    incoming: dict[str, list[Edge]] = {}
    for edge in catalog.edges:
        outgoing.setdefault(edge.source, []).append(edge)
        incoming.setdefault(edge.target, []).append(edge)
    for cards in catalog.own_cards.values():
        for before, card, after in zip([None, *cards], cards, [*cards[1:], None], strict=False):
            edges = outgoing.get(card.path, []), incoming.get(card.path, [])
            yield _note(press, card, *edges, beside=(before, after))
    for path in destinations.guides:
        yield _guide(press, catalog.graph.documents[path], destinations.pages[path])


def _note(
    press: PageRenderer,
    card: Card,
    outgoing: list[Edge],
    incoming: list[Edge],
    beside: tuple[Card | None, Card | None],
) -> Page:
    catalog, body = press.catalog, press.bodies[card.path]
    graph, note = catalog.graph, catalog.graph.notes[card.path]
    landed, changed = map(press.events.of, catalog.history(card.path))
    successors = [each.path for each in graph.live_successors(note)] or graph.superseded_by(note)
    terms = {"Acceptance": note.acceptance, "Contract": note.contract}
    content = press.fill(
        "note",
        card.route,
        card=card,
        body=body,
        crumbs=press.crumbs(card.folder),
        authors=note.authors or ([landed.author] if landed and landed.author else []),
        tag_urls=press.tag_urls([card]),
        successors=_cards(press, successors),
        relations=_relations(press, note, outgoing),
        governs=[mask(glob, graph.config.patterns) for glob in note.governs or ()],
        terms={name: mask(text, graph.config.patterns) for name, text in terms.items() if text},
        review_by=note.review_by,
        backlinks=_backlinks(press, incoming),
        landed=landed,
        changed=changed if changed != landed else None,
        edit_url=press.host.edit(card.path) if press.host else "",
        beside=beside,
    )
    linked = [*(edge.target for edge in outgoing), *(edge.source for edge in incoming)]
    aside = _aside(press, card.path, card.route, _cards(press, linked))
    return Page(card.route, card.label, content, body.markdown, card.summary, aside, card.folder)


def _guide(press: PageRenderer, guide: Note, route: Route) -> Page:
    body, title = press.bodies[guide.path], guide.label
    crumbs = press.crumbs(press.catalog.root)
    content = press.fill("guide", route, title=title, body=body, crumbs=crumbs)
    return Page(route, title, content, body.markdown, aside=_aside(press, guide.path, route, []))


def _aside(press: PageRenderer, path: str, route: Route, neighbours: list[Card]) -> str:
    sections = press.bodies[path].sections
    top = min((each.level for each in sections), default=1)
    return press.fill(
        "aside",
        route,
        card=press.catalog.cards.get(path),
        sections=[(each, each.level > top) for each in sections if each.level <= top + 1],
        neighbours=star(neighbours),
        more=len(neighbours),
        graph_url=press.catalog.explorer.url,
    )


def _cards(press: PageRenderer, paths: list[str]) -> list[Card]:
    cards = press.catalog.cards
    return [cards[path] for path in dict.fromkeys(paths) if path in cards]


def _relations(press: PageRenderer, note: Note, outgoing: list[Edge]) -> dict[str, list[Card]]:
    graph = press.catalog.graph
    typed = {SUPERSEDES: [*graph.supersedes(note)], SUPERSEDED_BY: [*graph.superseded_by(note)]}
    for edge in outgoing:
        if edge.link.relation:
            typed.setdefault(edge.link.relation, []).append(edge.target)
    found = {_in_words(relation): _cards(press, paths) for relation, paths in typed.items()}
    return {relation.capitalize(): cards for relation, cards in found.items() if cards}


def _backlinks(press: PageRenderer, incoming: list[Edge]) -> list[Backlink]:
    found: dict[str, Backlink] = {}
    for source, _, link in incoming:
        known = found.get(source) or Backlink(press.catalog.cards[source], "", "")
        found[source] = known._replace(
            relation=known.relation or _in_words(link.relation),
            sentence=known.sentence or press.bodies[source].sentences.get(key_of(link), ""),
        )
    return list(found.values())


def _in_words(relation: str) -> str:
    return relation.replace("-", " ").replace("_", " ")
