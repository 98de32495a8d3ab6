"""A note's Markdown as the site publishes it: no header, no comments, no link to the private."""

from collections.abc import Iterator

from kmgen.core.text import Splice
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.links.finder import body_links
from kmgen.notes.markdown import Reference
from kmgen.notes.note import NUMBER, WIKI
from kmgen.site.rendering.inline import wiki_destination
from kmgen.site.rendering.targets import Targets, key_of, seen_from


def markdown_copy(document: Document, path: str, targets: Targets, up: str) -> str:
    splices = [*_unseen(document), *_links(document, path, targets, up)]
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda each: (each.start, -each.end)):
        if start >= position:
            pieces += [document.text[position:start], new]
            position = end
    return "".join([*pieces, document.text[position:]]).strip("\n") + "\n"


def _unseen(document: Document) -> Iterator[Splice]:
    yield Splice(0, document.front_matter.body_start, "")
    yield from (Splice(block.start, block.end, "") for block in document.blocks)
    yield from (Splice(*comment, "") for comment in document.comments)


def _links(document: Document, path: str, targets: Targets, up: str) -> Iterator[Splice]:
    references = {each.start: each for each in document.body.references}
    for at, link in body_links(document, path):
        reference, destination = references.get(at), targets.get(key_of(link))
        if link.form == WIKI and reference:
            yield _wikilink(document, reference, targets, up)
        elif link.form == NUMBER or (destination and not link.target):
            continue
        elif destination and link.start >= 0:
            # The anchor stays as it was written.
            yield Splice(link.start, link.end, seen_from(up, destination.copy).partition("#")[0])
        elif reference:
            yield from _as_plain_text(document, reference, link.start)
        elif link.start >= 0:
            yield Splice(link.start, link.end, "")


def _wikilink(document: Document, reference: Reference, targets: Targets, up: str) -> Splice:
    written = document.text[reference.start : reference.end].strip("![]")
    text = markup.escape(written.rpartition("|")[2])
    if destination := wiki_destination(targets, reference.url):
        mark = "!" if reference.is_image and destination.is_image else ""
        text = f"{mark}[{text}]({seen_from(up, destination.copy)})"
    return Splice(reference.start, reference.end, text)


def _as_plain_text(document: Document, reference: Reference, address: int) -> Iterator[Splice]:
    """Only the marks go, so that an image inside the link is dealt with in its turn."""
    text, start, end = document.text, reference.start, reference.end
    closing = text.rfind("](" if reference.syntax == "Inline" else "][", start, end)
    yield Splice(start, start + 1 + reference.is_image, "")
    yield Splice(closing if closing >= 0 else end - 1, end, "")
    if address >= 0 and not start <= address < end:
        line_end = text.find("\n", address)
        yield Splice(text.rfind("\n", 0, address) + 1, len(text) if line_end < 0 else line_end, "")
