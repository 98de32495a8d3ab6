"""Find bare URLs and emoji shortcodes, which GitHub renders and the parser does not."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

_SHORTCODE = re.compile(r"(?<!\w):[a-z0-9_+-]+:")
_MAY_HAVE_URL = re.compile(r"https?://|www\.|\w@\w")


def bare_urls(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and URL of each bare link. A name such as `setup.py` is not one."""
    for found in (_linkifier().match(text) or ()) if _MAY_HAVE_URL.search(text) else ():
        if found.schema in ("http:", "https:", "mailto:") or found.raw.startswith("www."):
            yield found.index, found.last_index, found.url


def with_emoji(text: str) -> str:
    return _SHORTCODE.sub(_emoji, text) if ":" in text else text


def _emoji(shortcode: re.Match[str]) -> str:
    known = _emoji_table()
    entry = known.emoji.get(known.aliases.get(shortcode[0], shortcode[0]), {})
    points = entry.get("unicode_alt") or entry.get("unicode")
    return "".join(chr(int(point, 16)) for point in points.split("-")) if points else shortcode[0]


def _emoji_table() -> Any:
    return importlib.import_module("pymdownx.gemoji_db")


@cache
def _linkifier() -> Any:
    from linkify_it import LinkifyIt

    return LinkifyIt()
