"""Parse a field's value into links to other notes."""

import re
from collections.abc import Iterator

from kmgen.core.paths import is_document
from kmgen.notes.dialects.vocabulary import EMPTY_VALUES, fold
from kmgen.notes.document import Document
from kmgen.notes.links.finder import path_link, wiki_link
from kmgen.notes.note import NAME, NUMBER, PATH, Link
from kmgen.notes.references import MENTION, read_reference


def links_in_value(
    document: Document, path: str, value: str, start: int, relation: str, *, definite: bool
) -> list[Link]:
    """Return the links in a value: wikilinks, links, numbers, paths, stems or titles."""
    links: list[Link | None] = [
        wiki_link(document, found[1], start + found.start(1))
        for found in re.finditer(r"\[\[([^\[\]]+)\]\]", value)
    ]
    for found in re.finditer(r"\]\(<?([^()<>]+)>?\)", value):
        span = start + found.start(1), start + found.end(1)
        links.append(
            path_link(document, path, found[1], PATH, *span) or _by_url(document, found[1], start)
        )
    if not links:
        links = list(_plain_links(document, value, start, definite=definite))
    return [link._replace(relation=relation) for link in links if link]


def _by_url(document: Document, url: str, start: int) -> Link | None:
    """Link by file name, since a full URL may point back into this repository."""
    name = url.partition("#")[0].rpartition("/")[2]
    line = document.line_of(start)
    return Link(NAME, name, "", "", "", line, -1, -1, definite=False) if is_document(name) else None


def _plain_links(
    document: Document, value: str, start: int, *, definite: bool
) -> Iterator[Link | None]:
    def link(form: str, text: str, offset: int, definite: bool) -> Link:
        target, _, anchor = text.partition("#") if form == NAME else (text, "", "")
        at = start + offset
        return Link(
            form, target, anchor, "", "", document.line_of(at), at, at + len(target), definite
        )

    text = value.strip(" `*_.") if not value.startswith(".") else value.strip()
    offset = value.find(text)
    parts = list(re.finditer(r"[^,;\s](?:[^,;]*[^,;\s])?", text))
    if not fold(text) or fold(text) in EMPTY_VALUES or fold(text) in ("tbd", "todo"):
        return
    if "://" in text:
        yield _by_url(document, text, start)
    elif all(read_reference(part[0]) for part in parts):
        for part in parts:
            # `JIRA-12` has the shape of a record's number, but may be a ticket.
            ours = "adr" in part[0].lower() or part[0].isdigit()
            yield link(NUMBER, part[0], offset + part.start(), definite and ours)
    elif " " in text and not is_document(text) and (mentions := list(re.finditer(MENTION, text))):
        yield from (link(NUMBER, found[0], offset + found.start(), definite) for found in mentions)
    elif not text.startswith("#"):  # `#M` is a ticket or a placeholder, not a note's heading.
        yield link(NAME, text, offset, definite and (" " not in text or is_document(text)))
