"""The site's files for programs: llms.txt, graph.json and the Atom feed."""

import json
import re
import uuid
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from kmgen.notes import markup
from kmgen.site.catalog import KIND_NAMES, Card, SiteCatalog, newest_first

_FEED_LENGTH = 50
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class About(NamedTuple):
    name: str
    description: str
    url: str
    """Ends with a slash. Empty when unknown, which makes links relative."""


def files(catalog: SiteCatalog, about: About) -> dict[str, str]:
    return {
        "llms.txt": _llms(catalog, about),
        "graph.json": _graph(catalog),
        "feed.xml": _feed(catalog, about),
    }


def markdown_line(card: Card, base: str) -> str:
    """Return a list item that links to the note's Markdown copy."""
    facts = ", ".join(filter(None, (card.versioned_status, card.sort_date)))
    detail = markup.escape(" ".join(filter(None, (facts and f"({facts})", card.versioned_summary))))
    link = f"- [{markup.escape(card.label)}]({base}{quote(card.route.source)})"
    return f"{link}: {detail}" if detail else link


def _llms(catalog: SiteCatalog, about: About) -> str:
    description = about.description or "A team's decision records and lessons."
    lines = [f"# {about.name}", "", f"> {' '.join(description.split())}"]
    for kind, name in KIND_NAMES.items():
        if cards := [card for card in catalog.cards.values() if card.kind == kind]:
            lines += ["", f"## {name}s", "", *(markdown_line(card, about.url) for card in cards)]
    return "\n".join(lines) + "\n"


def _graph(catalog: SiteCatalog) -> str:
    nodes = [
        {
            "id": card.path,
            "title": card.label,
            "url": card.route.url,
            "kind": card.kind,
            "status": card.status or None,
            "date": card.sort_date or None,
            "tags": card.tags,
            "category": card.category,
        }
        for card in catalog.cards.values()
    ]
    stated = sorted({(edge.source, edge.target, edge.link.relation) for edge in catalog.edges})
    typed = {(source, target) for source, target, relation in stated if relation}
    links = [
        {"source": source, "target": target, "type": relation or "mentions"}
        for source, target, relation in stated
        if relation or (source, target) not in typed
    ]
    return json.dumps({"nodes": nodes, "links": links}, separators=(",", ":"))


def _feed(catalog: SiteCatalog, about: About) -> str:
    cards = newest_first(card for card in catalog.cards.values() if card.sort_date)[:_FEED_LENGTH]
    times = {card.path: _updated(catalog, card) for card in cards}
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<feed xmlns="http://www.w3.org/2005/Atom">',
        f"<title>{escape(about.name)}</title><id>{_identity(about, '')}</id>",
        f"<updated>{max(times.values(), default='1970-01-01T00:00:00Z')}</updated>",
        f"<author><name>{escape(about.name)}</name></author>",
        f'<link href="{escape(about.url) or "./"}"/>',
        f'<link rel="self" href="{escape(about.url)}feed.xml"/>',
    ]
    for card in cards:
        tags = "".join(f'<category term="{escape(tag)}"/>' for tag in card.tags)
        lines.append(
            f"<entry><title>{escape(card.label)}</title><id>{_identity(about, card.path)}</id>"
            f'<link href="{escape(about.url + card.route.url)}"/>'
            f"<published>{_midnight(card.sort_date)}</published><updated>{times[card.path]}</updated>"
            f"<summary>{escape(card.versioned_summary)}</summary>{tags}</entry>"
        )
    return _NOT_XML.sub("", "\n".join([*lines, "</feed>\n"]))


def _updated(catalog: SiteCatalog, card: Card) -> str:
    landed, changed, *_ = catalog.history(card.path)
    return _midnight(
        max(card.sort_date, changed.committed) if changed and changed != landed else card.sort_date
    )


def _midnight(date: str) -> str:
    return f"{date}T00:00:00Z"


def _identity(about: About, path: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, ascii((about.name, path))).urn
