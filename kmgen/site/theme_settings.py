"""What kmgen adds to the theme, whichever engine draws it. The user's own settings come first."""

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
_THEMES_OWN_FONTS = {"text": "Roboto", "code": "Roboto Mono"}
# It swaps pages without running their scripts.
_INSTANT_LOADING = "navigation.instant"


def theme_settings(theme: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of `theme` to set. Its own fonts would come from Google."""
    features = [each for each in theme.get("features") or () if _INSTANT_LOADING not in each]
    font = theme.get("font")
    return {
        "font": font if font and font != _THEMES_OWN_FONTS else False,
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
        (": dark", "slate", "weather-night", "Follow the system's mode"),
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
    """The Action knows the address when mkdocs.yml does not."""
    url = str(settings.get("site_url") or os.environ.get("KMGEN_SITE_URL") or "")
    return url and url.rstrip("/") + "/"


def about(settings: Mapping[str, Any]) -> About:
    name, description = (str(settings.get(key) or "") for key in ("site_name", "site_description"))
    return About(html.unescape(name), html.unescape(description), site_url(settings))


def page_meta(page: Page) -> dict[str, str]:
    """For the frame. The themes print these as they are, so they are escaped here."""
    return {
        "template": "kmgen.html",
        "title": html.escape(page.title),
        "description": html.escape(page.description),
        "markdown_copy": quote(page.route.source),
        "sidebar": page.sidebar,
        "aside": page.aside,
    }


def users_assets(settings: Mapping[str, Any], docs_dir: Path) -> dict[str, Path]:
    """The logo, icon, styles and scripts that mkdocs.yml names, and what those styles load."""
    theme = settings["theme"]
    scripts = settings.get("extra_javascript") or ()
    named = [theme.get("logo"), theme.get("favicon"), *(settings.get("extra_css") or ())]
    named += [each.get("path") if isinstance(each, dict) else each for each in scripts]
    pending, found = [paths.join("", str(each)) for each in named if each], {}
    while pending:
        place = pending.pop()
        file = docs_dir / place
        inside = paths.is_within(place, "") and not os.path.isabs(place)
        if inside and place not in found and os.path.isfile(file):
            found[place] = file
            pending += _loaded_by(place, file) if place.endswith(".css") else ()
    return found


def _loaded_by(place: str, stylesheet: Path) -> Iterator[str]:
    css = stylesheet.read_text("utf-8", "replace")
    for address in re.findall(r"""(?:url\(\s*["']?|@import\s+["'])([^"')?#:]+)["')?#]""", css):
        yield paths.join(paths.folder_of(place), address)
