"""Find the links in a note: Markdown, HTML, wikilinks and bare `ADR-7` mentions."""

import bisect
import re
from collections.abc import Iterator

from kmgen.core import paths
from kmgen.notes.document import Document
from kmgen.notes.markdown import Reference, blank_out
from kmgen.notes.note import IMAGE, NUMBER, PATH, WIKI, Link
from kmgen.notes.references import MENTION

_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d|\\)|//|@|[^/@\s]+@[^/@\s]+$|.*[{}]|\$")
_HTML_LINK = r"""(?i)<(a|img)\s[^<>]*?\b(?:href|src)\s*=\s*["']([^"'<>\n]*)["']"""


def path_link(
    document: Document, path: str, url: str, form: str, start: int, end: int
) -> Link | None:
    """Build a Link, or None for an external URL. `start` and `end` span the address."""
    if not url or _EXTERNAL.match(url):
        return None
    address, _, anchor = url.partition("#")
    target = percent_decode(address.partition("?")[0])
    place = paths.join("" if target[:1] == "/" else paths.folder_of(path), target.lstrip("/"))
    line = document.line_of(start)
    written = re.split("[#?]", document.text[start:end], maxsplit=1)[0]
    span = (start, start + len(written)) if end > start else (-1, -1)
    return Link(form, target, percent_decode(anchor), place if target else path, "", line, *span)


def wiki_link(document: Document, name: str, start: int) -> Link:
    """Build a Link from `name`, the text between the brackets, which begins at `start`."""
    target, _, anchor = name.partition("|")[0].removesuffix("\\").partition("#")
    at = document.text.find(target.strip(), start, start + len(name) + 4)
    span = (at, at + len(target.strip())) if at >= 0 else (-1, -1)
    return Link(WIKI, target.strip(), anchor.strip(), "", "", document.line_of(start), *span)


def body_links(document: Document, path: str) -> list[tuple[int, Link]]:
    """Return each link outside generated blocks, with the offset of its use, in order."""
    found = [*_parsed_links(document, path), *_html_links(document, path), *_mentions(document)]
    return sorted((at, link) for at, link in found if link and not document.is_generated(at))


def markdown_links(document: Document, path: str) -> Iterator[tuple[Reference, Link | None]]:
    """Yield each link in Markdown syntax, with its Link if it points into the repository."""
    links = dict(_parsed_links(document, path))
    return ((reference, links.get(reference.start)) for reference in document.body.references)


def _parsed_links(document: Document, path: str) -> Iterator[tuple[int, Link | None]]:
    definitions: dict[str, tuple[int, int]] | None = None
    for reference in document.body.references:
        if reference.syntax == "WikiLink":
            if _is_wikilink(reference.url):
                yield reference.start, wiki_link(document, reference.url, reference.start)
        elif reference.syntax not in ("Autolink", "Email") and not _EXTERNAL.match(reference.url):
            if reference.syntax == "Inline":
                span = _inline_address(document.text, reference)
            else:
                definitions = _definitions(document) if definitions is None else definitions
                span = definitions.get(_label(reference.label), (reference.start, reference.start))
            form = IMAGE if reference.is_image else PATH
            yield reference.start, path_link(document, path, reference.url, form, *span)


def _is_wikilink(name: str) -> bool:
    """Rule out shell tests, nested arrays, placeholders and GitLab's table of contents."""
    if name in ("_TOC_", "_TOSP_", "TOC", "toc"):
        return False
    return bool(re.search(r"[^\W\d]", name)) and not re.search(r"^[\s:]|[\n\[\]<>{}$\"=]", name)


def _inline_address(text: str, reference: Reference) -> tuple[int, int]:
    source = text[reference.start : reference.end - 1]
    source = re.sub(r"""\s("[^"]*"|'[^']*')\s*$""", "", source) if source[-1:] in "\"' " else source
    opening = source.rfind("](") + 2
    address = source[opening:].strip()
    start = reference.start + source.index(address, opening)
    if address.startswith("<"):
        return start + 1, start + max(address.find(">"), 1)
    return start, start + len(re.split(r"\s", address, maxsplit=1)[0])


def _definitions(document: Document) -> dict[str, tuple[int, int]]:
    spans: dict[str, tuple[int, int]] = {}
    pattern = r"(?m)^[ \t>]*\[([^\]\n]+)\]:\s*(?:<([^>\n]*)>|(\S+))"
    for found in re.finditer(pattern, document.prose):
        spans.setdefault(_label(found[1]), found.span(found.lastindex or 0))
    return spans


def _label(label: str) -> str:
    return " ".join(label.casefold().split())


def _html_links(document: Document, path: str) -> Iterator[tuple[int, Link | None]]:
    for span in document.body.html:
        for tag in re.compile(_HTML_LINK).finditer(document.prose, *span):
            form = PATH if tag[1].lower() == "a" else IMAGE
            url = tag[2].replace("&amp;", "&")
            yield tag.start(), path_link(document, path, url, form, *tag.span(2))


def _mentions(document: Document) -> Iterator[tuple[int, Link]]:
    """Yield bare `ADR-7` mentions, except in code, links and the title."""
    if "ADR" not in document.prose and "adr-" not in document.prose:
        return
    body = document.body
    hidden = [*body.code_spans, *((each.start, each.end) for each in body.references)]
    hidden += [(heading.start, heading.end) for heading in document.headings[:1]]
    text = blank_out(document.prose, hidden)
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    # The full pattern is slow to try at every offset, so run it only on candidate lines.
    lines = {bisect.bisect(line_starts, hit.start()) for hit in re.finditer("ADR|adr-", text)}
    for line in sorted(lines):
        end = line_starts[line] if line < len(line_starts) else len(text)
        for found in re.compile(MENTION).finditer(text, line_starts[line - 1], end):
            yield (
                found.start(),
                Link(NUMBER, found[0], "", "", "", line, *found.span(), definite=False),
            )


def percent_decode(address: str) -> str:
    if "%" not in address:
        return address
    from urllib.parse import unquote  # Slow to import, and seldom needed.

    return unquote(address)
