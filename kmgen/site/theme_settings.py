"""kmgen's theme settings, for either engine. The user's own settings take precedence."""

import html
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kmgen.core import paths
from kmgen.site.feeds import About
from kmgen.site.pages.page import Page

TEMPLATES = Path(__file__).with_name("theme")
_DEFAULT_FONTS = {"text": "Roboto", "code": "Roboto Mono"}
# This feature swaps pages without running their scripts.
_INSTANT_LOADING = "navigation.instant"


def theme_settings(theme: Mapping[str, Any]) -> dict[str, Any]:
    """Return the `theme` keys to set. The default fonts are off, as they load from Google."""
    features = [each for each in theme.get("features") or () if _INSTANT_LOADING not in each]
    font = theme.get("font")
    return {
        "font": font if font and font != _DEFAULT_FONTS else False,
        "palette": theme.get("palette") or _palette(),
        "features": [*features, "content.code.copy"],
        "icon": {"logo": "material/graph-outline", **(theme.get("icon") or {})},
        "favicon": _own(theme.get("favicon")) or "assets/kmgen/favicon.svg",
    }


def _own(favicon: str | None) -> str | None:
    return None if favicon == "assets/images/favicon.png" else favicon


def _palette() -> list[dict[str, Any]]:
    modes = [
        ("", "default", "brightness-auto", "Switch to light mode"),
        (": light", "default", "white-balance-sunny", "Switch to dark mode"),
        (": dark", "slate", "weather-night", "Switch to system preference"),
    ]
    return [
        {
            "media": f"(prefers-color-scheme{mode})",
            "scheme": scheme,
            "primary": "kmgen",
            "accent": "kmgen",
            "toggle": {"icon": f"material/{icon}", "name": name},
        }
        for mode, scheme, icon, name in modes
    ]


def site_url(settings: Mapping[str, Any]) -> str:
    """Return the site's URL from mkdocs.yml, or else from the variable that the Action sets."""
    url = str(settings.get("site_url") or os.environ.get("KMGEN_SITE_URL") or "")
    return url and url.rstrip("/") + "/"


def about(settings: Mapping[str, Any]) -> About:
    name, description = (str(settings.get(key) or "") for key in ("site_name", "site_description"))
    return About(html.unescape(name), html.unescape(description), site_url(settings))


def page_meta(page: Page) -> dict[str, object]:
    """Return the page's values for the theme, escaped because the theme prints them as they are."""
    return {
        "template": "kmgen.html",
        "title": html.escape(page.title),
        "description": html.escape(page.description),
        "markdown_copy": quote(page.route.source),
        "sidebar": page.sidebar,
        "aside": page.aside,
    }


def user_assets(settings: Mapping[str, Any], docs_dir: Path) -> dict[str, Path]:
    """Return the logo, icon, styles and scripts in mkdocs.yml, and the files those styles load."""
    theme = settings["theme"]
    scripts = settings.get("extra_javascript") or ()
    named = [theme.get("logo"), theme.get("favicon"), *(settings.get("extra_css") or ())]
    named += [each.get("path") if isinstance(each, dict) else each for each in scripts]
    pending, found = [paths.join("", str(each)) for each in named if each], {}
    while pending:
        site_path = pending.pop()
        file = docs_dir / site_path
        inside = paths.is_within(site_path, "") and not os.path.isabs(site_path)
        if inside and site_path not in found and os.path.isfile(file):
            found[site_path] = file
            pending += _loaded_by(site_path, file) if site_path.endswith(".css") else ()
    return found


def _loaded_by(site_path: str, stylesheet: Path) -> Iterator[str]:
    css = stylesheet.read_text("utf-8", "replace")
    for address in re.findall(r"""(?:url\(\s*["']?|@import\s+["'])([^"')?#:]+)["')?#]""", css):
        yield paths.join(paths.folder_of(site_path), address)
