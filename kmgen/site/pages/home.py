"""The first page: search, what is new, what waits for an answer, and the categories."""

from collections import Counter

from kmgen.core.terminal import pluralize
from kmgen.site.catalog import KIND_NAMES, newest_first
from kmgen.site.feeds import About
from kmgen.site.pages.page import Page, PageRenderer, markdown_list

_SHOWN = 6


def home_page(press: PageRenderer, about: About) -> Page:
    catalog = press.catalog
    cards, route = newest_first(catalog.cards.values()), catalog.routes.home
    waiting = [card for card in cards if card.kind == "adr" and card.status == "proposed"]
    recent = [card for card in cards[: 2 * _SHOWN] if card not in waiting[:_SHOWN]][:_SHOWN]
    kinds = Counter(card.kind for card in cards)
    introduction = press.introduction(catalog.root)
    content = press.fill(
        "home",
        route,
        about=about,
        counts=[
            pluralize(kinds[kind], name.lower()) for kind, name in KIND_NAMES.items() if kinds[kind]
        ],
        recent=recent,
        waiting=waiting[:_SHOWN],
        waiting_count=len(waiting),
        decisions_url=catalog.decisions.route.url,
        categories=[catalog.summary(folder) for folder in _categories(press)],
        introduction=introduction,
    )
    markdown = markdown_list(about.name, route, cards[:_SHOWN], introduction.markdown)
    return Page(route, "Home", content, markdown, folder=catalog.root, menu="home")


def _categories(press: PageRenderer) -> list[str]:
    """The folders at the top. One that only holds folders of lessons stands aside for them."""
    catalog, found = press.catalog, []
    for folder in catalog.subfolders[catalog.root]:
        cards = catalog.folders[folder].cards
        is_shelf = all(card.kind == "lesson" and card.folder != folder for card in cards)
        found += catalog.subfolders[folder] if is_shelf else [folder]
    return found
