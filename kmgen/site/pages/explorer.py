"""The graph page. It holds its own data, so `graph.json` need not grow with what it shows."""

from kmgen.site.catalog import SiteCatalog
from kmgen.site.facets import Facets
from kmgen.site.pages.lineage import lineage_links
from kmgen.site.pages.page import Page, PageRenderer
from kmgen.site.pages.relations import SUCCESSION

_MENTIONS = "mentions"


def explorer_page(renderer: PageRenderer, facets: Facets) -> Page:
    catalog = renderer.catalog
    cards = list(catalog.cards.values())
    notes = [
        {
            "path": card.path,
            "url": card.route.url,
            "code": card.code,
            "title": card.title,
            "kind": card.kind,
            "status": card.status,
            "word": card.status_word,
            "summary": card.summary,
            "facets": values,
        }
        for card, values in zip(cards, facets.values(cards), strict=True)
    ]
    index = {path: position for position, path in enumerate(catalog.cards)}
    links = [(index[source], index[target], type_) for source, target, type_ in _links(catalog)]
    content = renderer.render(
        "graph", catalog.explorer, facets=facets.offered(cards), notes=notes, links=links
    )
    markdown = "# Graph\n\nEvery note and link is in [graph.json](graph.json).\n"
    return Page(catalog.explorer, "Graph", content, markdown, menu="graph")


def _links(catalog: SiteCatalog) -> list[tuple[str, str, str]]:
    """Return each link once. Succession is as the graph resolved it, whichever note stated it."""
    resolved = {link for path in catalog.cards for link in lineage_links(catalog, path)}
    stated = {(e.source, e.target, e.link.relation) for e in catalog.edges if e.source != e.target}
    typed = resolved | {link for link in stated if link[2] and link[2] not in SUCCESSION}
    joined = {frozenset(link[:2]) for link in typed}
    plain = {(*link[:2], _MENTIONS) for link in stated if frozenset(link[:2]) not in joined}
    return sorted(typed | plain)
