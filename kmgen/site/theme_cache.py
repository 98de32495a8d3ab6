"""Render the theme once per folder depth, and fill in its placeholders for each page."""

import re
from collections.abc import Callable

from kmgen.site import theme_settings
from kmgen.site.pages.page import Page, Pieces
from kmgen.site.routes import Route

_FOLDER = "kmgen-folder/"
_PLACEHOLDER = re.compile(rf"(?:{_FOLDER})*kmgen-gap-([a-z_]+)\.md")


class ThemeCache:
    """Valid only for templates that use nothing of a page but its depth and the placeholders."""

    def __init__(self, render_theme: Callable[[Page], str]) -> None:
        self._render_theme = render_theme
        self._pieces: dict[tuple[int, bool, bool], list[str]] = {}

    def render(self, page: Page) -> str:
        shape = page.route.output.count("/"), bool(page.description), bool(page.aside)
        if shape not in self._pieces:
            self._pieces[shape] = _PLACEHOLDER.split(self._render_theme(_placeholder_page(*shape)))
        values = theme_settings.page_meta(page) | {"content": page.content, "url": page.route.url}
        pieces = self._pieces[shape].copy()
        pieces[1::2] = [str(values[name]) for name in pieces[1::2]]
        return "".join(pieces)


def _placeholder_page(depth: int, has_description: bool, has_aside: bool) -> Page:
    placeholder = "kmgen-gap-{}.md".format
    site_path = _FOLDER * depth + placeholder("url")
    return Page(
        Route(placeholder("markdown_copy"), site_path, site_path),
        placeholder("title"),
        placeholder("content"),
        "",
        placeholder("description") * has_description,
        placeholder("aside") * has_aside,
        sidebar=Pieces([placeholder("sidebar")]),
    )
