"""The link conventions of site generators.

A generator is recognized by the name of its config file, which is only ever searched as text.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple


def _named(stems: str, extensions: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{each}" for stem in stems.split() for each in extensions.split())


def _trimmed(anchor: str) -> str:
    return anchor.strip("-")


def _ascii(anchor: str) -> str:
    return unicodedata.normalize("NFKD", anchor).encode("ascii", "ignore").decode()


def _python_markdown(anchor: str) -> str:
    """`Cost & größe` is `cost-groe`, and a repeated heading ends in `_1`."""
    return re.sub(r"-+|_(?=\d+$)", "-", _ascii(anchor)).strip("-")


def _kramdown(anchor: str) -> str:
    """`1. Cost` is `cost`."""
    return re.sub(r"^[\W\d_]+", "", anchor).strip("-")


def _docutils(anchor: str) -> str:
    """Any punctuation is a dash, and leading digits are dropped."""
    return re.sub(r"^[\W\d_]+|[\W_]", "", _ascii(anchor))


def _alphanumeric(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor)


class Generator(NamedTuple):
    name: str
    configs: tuple[str, ...]
    """Relative to the site's folder, like the other paths here."""
    static: tuple[str, ...] = ()
    """Folders that are copied to the root of the site."""
    anchor: Callable[[str], str] = _alphanumeric
    """Gives one result for a heading's anchor on GitHub and its anchor on this site."""
    makes_pages: str = ""
    """Found in the config of a build that adds pages which are not in the repository."""
    marker: str = ""
    """Found in the config, if other tools use the same file name."""
    drops_prefixes: bool = False
    """Whether a route leaves out the number or date that starts a file's name."""
    beside: tuple[str, ...] = ()
    """Usual names of a site's folder that publishes the folders next to it."""


_SCRIPTS = "js ts mjs mts cjs"
_HUGO_PAGES = r"(?i)\bmounts\b"
GENERATORS = (
    Generator(
        "MkDocs",
        (*_named("mkdocs", "yml yaml"), "zensical.toml"),
        static=("overrides", "docs/overrides"),
        anchor=_python_markdown,
        makes_pages=r"(?m)^hooks:|^[ \t-]*(?:gen-files|monorepo|multirepo|i18n|[\w-]*autoapi)\b",
    ),
    Generator(
        "Docusaurus",
        _named("docusaurus.config", _SCRIPTS),
        static=("static", "public"),
        anchor=_trimmed,
        makes_pages=r"plugin-(?:typedoc|openapi|remote-content)",
        drops_prefixes=True,
        beside=("website", "site", "microsite", "docusaurus"),
    ),
    Generator(
        "Hugo",
        _named("hugo config/_default/hugo config/_default/config", "toml yaml yml json"),
        static=("static", "assets"),
        anchor=_trimmed,
        makes_pages=_HUGO_PAGES,
    ),
    Generator(
        "Hugo or Zola",
        _named("config", "toml yaml yml"),
        static=("static", "assets"),
        makes_pages=_HUGO_PAGES,
        marker=r"(?im)\A(?=(?s:.*?)^base_?url *[:=])(?=(?s:.*?)^\[?(?:title|theme|languageCode)\b)",
    ),
    Generator("Jekyll", _named("_config", "yml yaml"), anchor=_kramdown, drops_prefixes=True),
    Generator(
        "Sphinx",
        ("conf.py",),
        static=("_static", "_extra"),
        anchor=_docutils,
        makes_pages=r"autosummary|apidoc|autoapi|autodoc2|sphinx_gallery",
        marker=r"(?i)sphinx|myst|html_theme",
    ),
    Generator("VitePress", _named(".vitepress/config", _SCRIPTS), static=("public",)),
    Generator("VuePress", _named(".vuepress/config", _SCRIPTS), static=(".vuepress/public",)),
    Generator("Astro", _named("astro.config", _SCRIPTS), static=("public",)),
    Generator("Gatsby", _named("gatsby-config", _SCRIPTS), static=("static",)),
    Generator(
        "Next.js", _named("next.config", _SCRIPTS), static=("public",), marker="(?i)nextra|mdx"
    ),
    Generator("Eleventy", _named(".eleventy eleventy.config", _SCRIPTS), static=("public",)),
    Generator("mdBook", ("book.toml",)),
)
