"""Pages that list notes: the home page, the decision log, the timeline, folders and tags."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from kmgen.core.terminal import pluralize
from kmgen.notes import markup
from kmgen.site.catalog import KIND_NAMES, Group, newest_first
from kmgen.site.facets import Facets
from kmgen.site.feeds import About
from kmgen.site.pages.explorer import explorer_page
from kmgen.site.pages.new_notes import KINDS, NewLink, NewNotes
from kmgen.site.pages.page import Crumb, Page, PageRenderer, markdown_list
from kmgen.site.rendering.body import Body

_MAX_SHOWN = 6
# Above this many notes, a folder's page omits those of its subfolders.
_MAX_LISTED = 500


class _Controls(NamedTuple):
    facets: Facets
    new_notes: NewNotes


def home_page(renderer: PageRenderer, about: About) -> Page:
    catalog = renderer.catalog
    cards, route = newest_first(catalog.cards.values()), catalog.routes.home
    decisions = (card for card in cards if card.kind == "adr" and not card.retired)
    proposed = [card for card in decisions if card.status == "proposed"]
    recent = [card for card in cards[: 2 * _MAX_SHOWN] if card not in proposed[:_MAX_SHOWN]]
    kinds = Counter(card.kind for card in cards)
    introduction = renderer.introduction(catalog.root)
    content = renderer.render(
        "home",
        route,
        about=about,
        new_links=NewNotes(catalog.graph, renderer.host).links(*KINDS),
        counts=[
            pluralize(kinds[kind], name.lower()) for kind, name in KIND_NAMES.items() if kinds[kind]
        ],
        recent=recent[:_MAX_SHOWN],
        proposed=proposed[:_MAX_SHOWN],
        proposed_count=len(proposed),
        decisions_url=catalog.decisions.route.url,
        categories=[catalog.summary(folder) for folder in _categories(renderer)],
        introduction=introduction,
    )
    markdown = markdown_list(about.name, route, cards[:_MAX_SHOWN], introduction.markdown)
    return Page(route, "Home", content, markdown, folder=catalog.root, menu="home")


def _categories(renderer: PageRenderer) -> list[str]:
    """Return the top-level folders. One with only subfolders of lessons is replaced by them."""
    catalog, found = renderer.catalog, []
    for folder in catalog.subfolders[catalog.root]:
        cards = catalog.folders[folder].cards
        only_has_subfolders = all(card.kind == "lesson" and card.folder != folder for card in cards)
        found += catalog.subfolders[folder] if only_has_subfolders else [folder]
    return found


def list_pages(renderer: PageRenderer) -> Iterator[Page]:
    catalog = renderer.catalog
    controls = _Controls(Facets(catalog), NewNotes(catalog.graph, renderer.host))
    decisions, home = catalog.decisions, renderer.crumbs(catalog.root)
    views = []
    if decisions.cards:
        timeline = catalog.routes.page("timeline")
        views = [("Log", decisions.route.url), ("Timeline", timeline.url)]
        yield _timeline(renderer, controls, decisions._replace(route=timeline), views)
        if not any(group is decisions for group in catalog.folders.values()):
            yield _list(renderer, controls, decisions, home, views=views)._replace(menu="log")
    for folder, group in catalog.folders.items():
        if folder != catalog.root:
            yield _folder(renderer, controls, folder, views if group is decisions else [])
    if catalog.tags:
        yield from _tags(renderer, controls)
    if any(card.kind != "adr" for card in catalog.own_cards.get(catalog.root, ())):
        every = Group("All notes", catalog.routes.page("notes"), [*catalog.cards.values()])
        yield _list(renderer, controls, every, home)._replace(menu="list")
    yield explorer_page(renderer, controls.facets)


def _folder(renderer: PageRenderer, controls: _Controls, folder: str, views: list[Crumb]) -> Page:
    group = renderer.catalog.folders[folder]
    if len(group.cards) > _MAX_LISTED and not views:
        group = group._replace(cards=[card for card in group.cards if card.folder == folder])
    crumbs = renderer.crumbs(renderer.catalog.parent(folder))
    page = _list(renderer, controls, group, crumbs, views=views, folder=folder)
    return page._replace(folder=folder, menu="log" if views else "")


def _list(
    renderer: PageRenderer,
    controls: _Controls,
    group: Group,
    crumbs: list[Crumb],
    *,
    views: list[Crumb] | None = None,
    folder: str | None = None,
) -> Page:
    catalog, cards = renderer.catalog, group.cards
    introduction = Body() if folder is None else renderer.introduction(folder)
    subfolders = [] if folder is None or views else catalog.subfolders[folder]
    content = renderer.render(
        "list",
        group.route,
        title=group.title,
        here=group.route.url,
        crumbs=crumbs,
        views=views,
        cards=cards,
        facets=controls.facets.offered(cards),
        values=controls.facets.values(cards),
        new_links=_new_links(renderer, controls.new_notes, folder, is_log=bool(views)),
        tag_urls=renderer.tag_urls(cards),
        categories=[catalog.summary(each) for each in subfolders],
        introduction=introduction,
    )
    everything = cards if folder is None else catalog.folders[folder].cards
    markdown = markdown_list(group.title, group.route, everything, introduction.markdown)
    return Page(group.route, group.title, content, markdown)


def _new_links(
    renderer: PageRenderer, new_notes: NewNotes, folder: str | None, *, is_log: bool
) -> list[NewLink]:
    """Offer a decision on the log, and on a collection's page each kind that it holds."""
    if is_log:
        return new_notes.links("adr")
    catalog = renderer.catalog
    if folder not in catalog.graph.workspace.dirs:
        return []
    kinds = {card.kind for card in catalog.own_cards.get(folder, ())}
    return new_notes.links(*(kind for kind in KINDS if kind in kinds), folder=folder)


def _timeline(
    renderer: PageRenderer, controls: _Controls, group: Group, views: list[Crumb]
) -> Page:
    cards = newest_first(reversed([card for card in group.cards if card.kind == "adr"]))
    rows = zip(cards, controls.facets.values(cards), strict=True)
    content = renderer.render(
        "timeline",
        group.route,
        title=group.title,
        here=group.route.url,
        crumbs=renderer.crumbs(renderer.catalog.root),
        views=views,
        facets=controls.facets.offered(cards),
        new_links=controls.new_notes.links("adr"),
        years=[(year, list(found)) for year, found in groupby(rows, lambda r: r[0].sort_date[:4])],
    )
    markdown = markdown_list("Timeline", group.route, cards)
    return Page(group.route, "Timeline", content, markdown, menu="timeline")


def _tags(renderer: PageRenderer, controls: _Controls) -> Iterator[Page]:
    catalog = renderer.catalog
    route, home = catalog.routes.page("tags"), renderer.crumbs(catalog.root)
    tags = [(tag, group.route, len(group.cards)) for tag, group in catalog.tags.items()]
    lines = [f"- [{markup.escape(tag)}]({markup.address(at.source)})\n" for tag, at, _ in tags]
    content = renderer.render("tags", route, crumbs=home, tags=tags)
    yield Page(route, "Tags", content, "# Tags\n\n" + "".join(lines), menu="tag")
    for group in catalog.tags.values():
        yield _list(renderer, controls, group, [*home, ("Tags", route.url)])
