"""Links, images and running text as HTML, with bare URLs and emoji as GitHub renders them."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from typing import Any

from kmgen.notes.note import NUMBER, PATH, WIKI
from kmgen.notes.references import MENTION, qualifier_before
from kmgen.site.rendering.targets import BROKEN, Destination, Targets, by_address, relative_url

_MENTION = re.compile(MENTION)
_TAG = re.compile(r"<[^<>]*>")
_SHORTCODE = re.compile(r"(?<!\w):[a-z0-9_+-]+:")
_MAY_HAVE_URL = re.compile(r"https?://|www\.|\w@\w")


def text_of(html: str) -> str:
    return unescape(_TAG.sub("", html))


def wiki_destination(targets: Targets, name: str) -> Destination | None:
    target, _, anchor = name.removesuffix("\\").partition("#")
    return targets.get((WIKI, target.strip(), anchor.strip()))


class Inline:
    def __init__(self, targets: Targets, up: str) -> None:
        self._targets, self._up = targets, up
        self._trusted: set[str] = set()
        # Markup can split a mention from the word before it, which is part of its key.
        self._mentions = {key[1]: each for key, each in targets.items() if key[0] == NUMBER}

    def text(self, text: str) -> str:
        """Render text, linking bare URLs and each `ADR-7` that names a published record."""
        spans = [
            (start, end, self._targets.get((PATH, url, "")) or Destination(url, url))
            for start, end, url in bare_urls(text)
        ]
        for found in _MENTION.finditer(text) if "ADR" in text or "adr-" in text else ():
            key = NUMBER, found[0], qualifier_before(text, found.start())
            # `NAME:ADR-7` is not the note that a bare `ADR-7` names.
            bare = None if key[2].endswith(":") else self._mentions.get(found[0])
            if known := self._targets.get(key) or bare:
                spans.append((*found.span(), known))
        pieces, position = [], 0
        for start, end, destination in sorted(spans):
            if start >= position:
                pieces.append(escape(with_emoji(text[position:start])))
                pieces.append(self.anchor(destination, escape(text[start:end])))
                position = end
        return "".join([*pieces, escape(with_emoji(text[position:]))])

    def link(self, link: dict[str, Any], inner: str) -> str:
        destination = self._destination(link)
        if destination:
            return self.anchor(destination, inner, link["title"])
        # What only looks like a wikilink, such as a shell's test, keeps its brackets.
        is_code = _is_wikilink(link) and re.search(r"^[\s:\d]|[{}$=\"]", link["dest_url"])
        if is_code:
            return f"[[{inner}]]"
        if destination == BROKEN:
            return f'<span class="kg-missing">{inner} <sup>broken link</sup></span>'
        return inner

    def image(self, link: dict[str, Any], inner: str) -> str:
        destination, label = self._destination(link), escape(text_of(inner))
        if not destination:
            return f'<span class="kg-missing">{label or "Image"}</span>'
        if not destination.is_image:
            return self.anchor(destination, label or "File")
        # Obsidian reads a width in `![[plan.png|300]]` and `![Plan|300x200](plan.png)`.
        sized = re.search(r"(?:^|\|)(\d{1,4})(?:x\d{1,4})?$", label)
        size = ""
        if sized and (_is_wikilink(link) or "|" in sized[0]):
            size, label = f' width="{sized[1]}"', label[: sized.start()]
        source = self._trusted_url(destination)
        return f'<img src="{source}" alt="{label}"{size}{_title(link["title"])}>'

    def anchor(self, destination: Destination, inner: str, title: str = "") -> str:
        href = self._trusted_url(destination)
        return f'<a href="{href}"{_title(title or destination.title)}>{inner}</a>'

    def address(self, attribute: str, value: str) -> str | None:
        """Return the URL that the sanitizer should keep for an attribute, or None to drop it."""
        if value in self._trusted or value.startswith("#"):
            return value
        found = by_address(self._targets, value)
        usable = found and (attribute == "href" or found.is_image)
        return relative_url(self._up, found.url) if found and usable else None

    def _destination(self, link: dict[str, Any]) -> Destination | None:
        if _is_wikilink(link):
            return wiki_destination(self._targets, link["dest_url"])
        scheme = "mailto:" if link["link_type"] == "Email" else ""
        return by_address(self._targets, scheme + link["dest_url"])

    def _trusted_url(self, destination: Destination) -> str:
        url = relative_url(self._up, destination.url)
        self._trusted.add(url)
        return escape(url)


def _is_wikilink(link: dict[str, Any]) -> bool:
    return not isinstance(link["link_type"], str)


def _title(title: str) -> str:
    return f' title="{escape(title)}"' if title else ""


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
