"""The paths of pages and files in the site. All links between them are relative."""

import re
from typing import NamedTuple
from urllib.parse import quote

from kmgen.core import paths

# Illegal in a name on some system, special in an address, or dropped by hosts as hidden.
_UNSAFE = re.compile(
    r"""[<>:"'`|?*#%&\\\x00-\x1f\x7f-\x9f\ud800-\udfff]|(?<![^/])[. ]|[. ](?![^/])"""
)
# `pagefind` stays reserved, so that pages keep the addresses that earlier releases gave them.
_RESERVED = """index readme index.html 404 404.html pagefind sitemap.xml sitemap.xml.gz llms.txt
    feed.xml graph.json"""


class Route(NamedTuple):
    source: str
    """The page's Markdown file, both when staged and as the copy in the site."""
    output: str
    url: str
    """Relative to the site's root, and percent-encoded."""

    @property
    def up(self) -> str:
        """The relative URL from the page to the site's root."""
        return "../" * self.output.count("/") or "./"

    @property
    def up_from_copy(self) -> str:
        """The relative URL from the Markdown copy to the site's root."""
        return "../" * self.source.count("/")


class Routes:
    """Assigns paths. If two would clash, even by letter case, the later one gets a number."""

    def __init__(self, *, directory_urls: bool) -> None:
        self._directory_urls = directory_urls
        self._taken = set(_RESERVED.split())
        self.home = self._route("index.md", "index.html")

    def section(self, name: str) -> Route:
        site_path = self._claim(name)
        return self._route(f"{site_path}/index.md", f"{site_path}/index.html")

    def page(self, name: str) -> Route:
        if paths.name_of(name).lower() in ("index", "readme"):
            name = paths.folder_of(name) or name
        site_path = self._claim(name)
        ending = "/index.html" if self._directory_urls else ".html"
        return self._route(f"{site_path}.md", site_path + ending)

    def file(self, name: str) -> str:
        stem, dot, suffix = name.rpartition(".")
        return self._claim(stem, dot + suffix)

    def _claim(self, name: str, suffix: str = "") -> str:
        base = re.sub("(?i)^pagefind/", "pagefind-/", _UNSAFE.sub("-", name))
        site_path, count = base + suffix, 1
        while site_path.casefold() in self._taken:
            count += 1
            site_path = f"{base}-{count}{suffix}"
        self._taken.add(site_path.casefold())
        return site_path

    def _route(self, source: str, output: str) -> Route:
        shown = output.removesuffix("index.html") if self._directory_urls else output
        return Route(source, output, quote(shown))
