"""The home page: search, recent notes, proposed decisions and categories."""

from collections import Counter

from kmgen.core.terminal import pluralize
from kmgen.site.catalog import KIND_NAMES, newest_first
from kmgen.site.feeds import About
from kmgen.site.pages.page import Page, PageRenderer, markdown_list

_MAX_SHOWN = 6


def home_page(renderer: PageRenderer, about: About) -> Page:
    catalog = renderer.catalog
    cards, route = newest_first(catalog.cards.values()), catalog.routes.home
    decisions = (card for card in cards if card.kind == "adr" and not card.retired)
    proposed = [card for card in decisions if card.status == "proposed"]
    recent = [card for card in cards[: 2 * _MAX_SHOWN] if card not in proposed[:_MAX_SHOWN]][
        :_MAX_SHOWN
    ]
    kinds = Counter(card.kind for card in cards)
    introduction = renderer.introduction(catalog.root)
    content = renderer.render(
        "home",
        route,
        about=about,
        counts=[
            pluralize(kinds[kind], name.lower()) for kind, name in KIND_NAMES.items() if kinds[kind]
        ],
        recent=recent,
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
