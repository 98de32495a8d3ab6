"""Build a note's published Markdown, without front matter, comments or links to private files."""

from collections.abc import Iterator

from kmgen.core.text import Splice
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.links import rewriter
from kmgen.notes.links.definitions import find_definitions, label_key
from kmgen.notes.links.finder import body_links, markdown_links
from kmgen.notes.markdown import Reference
from kmgen.notes.note import NUMBER, WIKI
from kmgen.site.rendering.inline import wiki_destination
from kmgen.site.rendering.targets import Targets, key_of, relative_url


def markdown_copy(document: Document, path: str, targets: Targets, up: str) -> str:
    splices = [*_hidden_parts(document), *_links(document, path, targets, up)]
    splices += _unused_definitions(document, path, targets)
    return rewriter.rewrite(document.text, splices).strip("\n") + "\n"


def _hidden_parts(document: Document) -> Iterator[Splice]:
    yield Splice(0, document.front_matter.body_start, "")
    yield from (Splice(block.start, block.end, "") for block in document.blocks)
    yield from (Splice(*comment, "") for comment in document.comments)


def _unused_definitions(document: Document, path: str, targets: Targets) -> Iterator[Splice]:
    """Remove the definitions that no published link uses, such as `[//]: # (a remark)`."""
    used = {
        label_key(reference.label)
        for reference, link in markdown_links(document, path)
        if not document.is_generated(reference.start)
        and (link is None or (key_of(link) in targets and link.start >= 0))
    }
    for definition in find_definitions(document):
        if definition.key not in used:
            yield Splice(*definition.span, "")
        used.discard(definition.key)


def _links(document: Document, path: str, targets: Targets, up: str) -> Iterator[Splice]:
    references = {each.start: each for each in document.body.references}
    for at, link in body_links(document, path):
        reference, destination = references.get(at), targets.get(key_of(link))
        if link.form == WIKI and reference:
            yield _wikilink(document, reference, targets, up)
        elif link.form == NUMBER or (destination and not link.target):
            continue
        elif destination and link.start >= 0:
            address = relative_url(up, destination.copy).partition("#")[0]
            yield rewriter.set_address(document.text, link, address)
        elif reference:
            yield from rewriter.unlink(document.text, reference, link._replace(start=-1))
        elif link.start >= 0:
            yield rewriter.set_address(document.text, link, "")


def _wikilink(document: Document, reference: Reference, targets: Targets, up: str) -> Splice:
    written = " ".join(document.prose[reference.start : reference.end].strip("![]").split())
    text = markup.escape(written.rpartition("|")[2])
    if destination := wiki_destination(targets, reference.url):
        mark = "!" if reference.is_image and destination.is_image else ""
        text = f"{mark}[{text}]({relative_url(up, destination.copy)})"
    return rewriter.replace(reference, text)
