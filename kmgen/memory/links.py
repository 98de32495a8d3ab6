"""Keeping the links of a memory's entry right in the draft that is made of it."""

import re

from kmgen.core import paths
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.links.finder import unquoted
from kmgen.notes.markdown import Reference, parse_body

_NOT_RELATIVE = r"[A-Za-z][\w+.-]+:|//"


def carry_links(graph: Graph, body: str, origin: str | None, folder: str) -> str:
    """A link that would lead nowhere from `folder` stays as it was typed, as code."""
    inline = [each for each in parse_body(body).references if each.syntax == "Inline"]
    limit = len(body)
    for each in sorted(inline, key=lambda reference: -reference.end):
        if each.end <= limit and not re.match(_NOT_RELATIVE, each.url):
            typed = body[each.start : each.end]
            new = _carried(graph, each, typed, origin, folder) or _as_code(typed)
            body, limit = body[: each.start] + new + body[each.end :], each.start
    return body


def _carried(graph: Graph, link: Reference, typed: str, origin: str | None, folder: str) -> str:
    address, mark, anchor = link.url.partition("#")
    before, found, after = typed.rpartition(link.url or "\0")
    if origin is None or not found:
        return ""
    base = "" if address.startswith("/") else paths.folder_of(origin)
    place = paths.join(base, unquoted(address).lstrip("/")) if address else origin
    if not paths.is_within(place, "") or not graph.snapshot.exists(place):
        return ""
    return f"{before}{markup.address(paths.relative(place, folder))}{mark}{anchor}{after}"


def _as_code(typed: str) -> str:
    return f"`` {typed} ``" if "`" in typed else f"`{typed}`"
