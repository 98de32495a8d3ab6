"""The resolved destinations of a note's links."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from kmgen.notes.note import IMAGE, PATH, Link

_WEB = re.compile(r"(?i)(?:https?:)?//|mailto:|tel:")


class Destination(NamedTuple):
    url: str
    """Relative to the site's root, unless it is an absolute URL or only an anchor."""
    copy: str
    """The URL to use in a Markdown copy."""
    title: str = ""
    is_image: bool = False
    is_broken: bool = False

    def __bool__(self) -> bool:
        return not self.is_broken


BROKEN = Destination("", "", is_broken=True)
"""It is false, so only code that marks broken links need know of it."""


Key = tuple[str, str, str]
Targets = Mapping[Key, Destination]
"""A link that is missing here is private, and becomes plain text."""


def key_of(link: Link) -> Key:
    return PATH if link.form == IMAGE else link.form, link.target, link.anchor or link.word_before


def by_address(targets: Targets, url: str) -> Destination | None:
    if _WEB.match(url):
        return targets.get((PATH, url, "")) or Destination(url, url, is_image=True)
    address, _, anchor = url.partition("#")
    return targets.get((PATH, unquote(address.partition("?")[0]), unquote(anchor)))


def relative_url(up: str, url: str) -> str:
    return url if url.startswith("#") or _WEB.match(url) else up + url
