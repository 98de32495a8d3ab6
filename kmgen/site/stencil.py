"""The theme, drawn once for each depth of the site and then filled in for each page."""

import re
from collections.abc import Callable

from kmgen.site import theme_settings
from kmgen.site.pages.page import Page
from kmgen.site.routes import Route

_FOLDER = "kmgen-folder/"
_GAP = re.compile(rf"(?:{_FOLDER})*kmgen-gap-([a-z_]+)\.md")


class Stencils:
    """Right only for templates that use nothing of a page but its depth and these gaps."""

    def __init__(self, draw: Callable[[Page], str]) -> None:
        self._draw = draw
        self._cut: dict[tuple[int, bool, bool], list[str]] = {}

    def fill(self, page: Page) -> str:
        shape = page.route.output.count("/"), bool(page.description), bool(page.aside)
        if shape not in self._cut:
            self._cut[shape] = _GAP.split(self._draw(_blank(*shape)))
        values = theme_settings.page_meta(page) | {"content": page.content, "url": page.route.url}
        pieces = self._cut[shape].copy()
        pieces[1::2] = [values[name] for name in pieces[1::2]]
        return "".join(pieces)


def _blank(depth: int, has_description: bool, has_aside: bool) -> Page:
    gap = "kmgen-gap-{}.md".format
    place = _FOLDER * depth + gap("url")
    return Page(
        Route(gap("markdown_copy"), place, place),
        gap("title"),
        gap("content"),
        "",
        gap("description") * has_description,
        gap("aside") * has_aside,
        sidebar=gap("sidebar"),
    )
