"""Find the addresses in HTML attributes."""

import re
from collections.abc import Iterator

from kmgen.notes.markdown import Span

_ADDRESS_ATTRIBUTES = {
    "a": ("href",),
    "area": ("href",),
    "audio": ("src",),
    "embed": ("src",),
    "iframe": ("src",),
    "img": ("src", "srcset"),
    "object": ("data",),
    "source": ("src", "srcset"),
    "track": ("src",),
    "video": ("src", "poster"),
}
_TAG = rf"""(?i)<({"|".join(_ADDRESS_ATTRIBUTES)})(\s(?>"[^"<]*"|'[^'<]*'|[^<>])*+)"""
_ATTRIBUTE = r"""([^\s"'=]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'`]+)))?"""
_SRCSET_CANDIDATE = r"([^\s,](?:\S*[^\s,])?)(?:,|\s[^,]*)?"


def html_addresses(text: str, span: Span) -> Iterator[tuple[int, bool, Span]]:
    """Yield each address in a span: its tag's offset, whether it is embedded, and its own span."""
    for tag in re.compile(_TAG).finditer(text, *span):
        for attribute in re.compile(_ATTRIBUTE).finditer(text, *tag.span(2)):
            name, group = attribute[1].lower(), attribute.lastindex or 1
            # Prose about HTML writes `<a href=...>`.
            is_elided = attribute[4] and not re.search(r"\w", attribute[4])
            if group == 1 or is_elided or name not in _ADDRESS_ATTRIBUTES[tag[1].lower()]:
                continue
            pattern = _SRCSET_CANDIDATE if name == "srcset" else r"(?s)(\S(?:.*\S)?)"
            for address in re.compile(pattern).finditer(text, *attribute.span(group)):
                if not re.search("[<>\n]", address[1]):
                    yield tag.start(), name != "href", address.span(1)
