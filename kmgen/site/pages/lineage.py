"""A decision's lineage: the records that it replaced or amended, and those that followed it."""

from collections.abc import Iterator
from typing import NamedTuple

from kmgen.notes.note import AMENDS, SUPERSEDES
from kmgen.site.catalog import Card, SiteCatalog

_PROPOSES, _CLAIMS = "proposes-to-supersede", "claims-to-supersede"
_MAX_ROWS = 12


class Relation(NamedTuple):
    newer: str
    older: str
    type: str


class Row(NamedTuple):
    card: Card
    remarks: list[str]


class Lineage(NamedTuple):
    rows: list[Row]
    """Oldest first."""
    arcs: list[tuple[int, int, str]]
    """The rows of the older and the newer record, and the type of their link."""
    left_out: int
    graph_url: str


def lineage_links(catalog: SiteCatalog, path: str) -> Iterator[Relation]:
    """Yield the links of succession and amendment between this note and other published ones."""
    view = catalog.graph.view(catalog.graph.notes[path])
    older = {SUPERSEDES: view.supersedes, AMENDS: view.amends}
    newer = {
        SUPERSEDES: view.superseded_by,
        AMENDS: view.amended_by,
        _PROPOSES: view.proposed_successors,
        _CLAIMS: view.claimed_by,
    }
    for type_, others in older.items():
        yield from (Relation(path, each, type_) for each in others if each in catalog.cards)
    for type_, others in newer.items():
        yield from (Relation(each, path, type_) for each in others if each in catalog.cards)


def lineage_of(catalog: SiteCatalog, path: str) -> Lineage | None:
    """Return the note's own links, and its chains of predecessors and successors."""
    links = set(lineage_links(catalog, path))
    if not links:
        return None
    steps = _chain(catalog, path, links, -1) | _chain(catalog, path, links, 1)
    for link in sorted(links):
        steps.setdefault(link.older, -1)
        steps.setdefault(link.newer, 1)
    nearest = sorted(steps, key=lambda each: (abs(steps[each]), each))[:_MAX_ROWS]
    order = sorted(nearest, key=lambda each: (steps[each], catalog.cards[each].sort_date, each))
    shown = sorted(link for link in links if link.older in order and link.newer in order)
    return Lineage(
        [Row(catalog.cards[each], _remarks(catalog, each, shown)) for each in order],
        [(order.index(link.older), order.index(link.newer), link.type) for link in shown],
        len(steps) - len(order),
        catalog.explorer.url,
    )


def _chain(catalog: SiteCatalog, path: str, links: set[Relation], step: int) -> dict[str, int]:
    """Return each successor's distance, or each predecessor's below zero. Add to `links`."""
    steps, pending = {path: 0}, [path]
    for here in pending:
        for link in lineage_links(catalog, here):
            other = link.newer if step > 0 else link.older
            if link.type == SUPERSEDES and other != here:
                links.add(link)
                if other not in steps:
                    steps[other] = steps[here] + step
                    pending.append(other)
    return steps


def _remarks(catalog: SiteCatalog, path: str, links: list[Relation]) -> list[str]:
    names: dict[str, list[str]] = {}
    for link in links:
        if link.newer == path:
            older = catalog.cards[link.older]
            names.setdefault(link.type.replace("-", " "), []).append(older.code or older.title)
    return [f"{verb} {', '.join(each)}" for verb, each in names.items()]
