"""Find the links in a note: Markdown, HTML, wikilinks and bare `ADR-7` mentions."""

import bisect
import re
from collections.abc import Iterator

from kmgen.core import paths
from kmgen.notes.document import Document
from kmgen.notes.links.attributes import html_addresses
from kmgen.notes.links.definitions import Definition, find_definitions, label_key
from kmgen.notes.markdown import Reference, blank_out
from kmgen.notes.note import IMAGE, NUMBER, PATH, WIKI, Link
from kmgen.notes.references import MENTION, qualifier_before

_NUMERIC_NAME = r"\d[\d. -]{2,}(?:[|#].*)?$"
_ADDRESS = r"\(((?:https?://|\.{1,2}/|[\w/-]+\.md\b)[^\s)]*)\)"
_QUOTED_TITLE = r'["“][^"“”:\n]{3,20}: ([^"“”\n]{8,120})["”]'
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d|\\)|//|@|[^/@\s]+@[^/@\s]+$|.*[{}]|\$")


def path_link(
    document: Document, path: str, url: str, form: str, start: int, end: int
) -> Link | None:
    """Build a Link, or None for an external URL. `start` and `end` span the address."""
    if not url or _EXTERNAL.match(url):
        return None
    address, _, anchor = url.partition("#")
    target = percent_decode(address.partition("?")[0])
    place = link_place(path, target)
    line = document.line_of(start)
    written = re.split("[#?]", document.text[start:end], maxsplit=1)[0]
    span = (start, start + len(written)) if end > start and spells(written, target) else (-1, -1)
    return Link(form, target, percent_decode(anchor), place if target else path, "", line, *span)


def link_place(path: str, target: str) -> str:
    """Return the repository path that `target` names, when it is written in the file `path`."""
    return paths.join("" if target[:1] == "/" else paths.folder_of(path), target.lstrip("/"))


def spells(written: str, target: str) -> bool:
    """Whether source text is `target`, once escapes are decoded."""
    if target in (written, percent_decode(written)):
        return True
    from html import unescape

    return percent_decode(unescape(re.sub(r"\\([^\w\s]|_)", r"\1", written))) == target


def wiki_link(document: Document, name: str, start: int) -> Link:
    """Build a Link from `name`, the text between the brackets, which begins at `start`."""
    target, _, anchor = name.partition("|")[0].removesuffix("\\").partition("#")
    at = document.text.find(target.strip(), start, start + len(name) + 4)
    span = (at, at + len(target.strip())) if at >= 0 else (-1, -1)
    # `[[2024]]` may be a citation or an array, so it is a link only if there is such a note.
    definite = not re.fullmatch(_NUMERIC_NAME, name)
    line = document.line_of(start)
    return Link(WIKI, target.strip(), anchor.strip(), "", "", line, *span, definite)


def body_links(document: Document, path: str) -> list[tuple[int, Link]]:
    """Return each link outside generated blocks, with the offset of its use, in order."""
    found = [*_parsed_links(document, path), *_html_links(document, path), *_mentions(document)]
    found += _wikilink_definitions(document, path)
    return sorted((at, link) for at, link in found if link and not document.is_generated(at))


def markdown_links(document: Document, path: str) -> Iterator[tuple[Reference, Link | None]]:
    """Yield each link in Markdown syntax, with its Link if it points into the repository."""
    links = dict(_parsed_links(document, path))
    return ((reference, links.get(reference.start)) for reference in document.body.references)


def unused_definitions(document: Document, path: str) -> list[Link]:
    """Return the definitions that no link uses. They link nothing, but follow a file that moves."""
    used = {definition_key(document.text, each) for each in document.body.references}
    unused = (each for each in find_definitions(document) if each.key not in used)
    links = (_defined_link(document, path, each) for each in unused)
    return [link._replace(definite=False) for link in links if link]


def commented_links(document: Document, path: str) -> list[Link]:
    """Return the links in `%%comments%%`. As in Obsidian, they follow a file that moves."""
    spans = [span for span in document.body.translation.hidden if document.text[span[0]] == "%"]
    if not spans:
        return []
    # The same offsets, with other punctuation in place of each `%%`.
    found = body_links(Document(document.text.replace("%%", ";;")), path)
    starts = [start for start, _ in spans]
    return [
        link._replace(definite=False)
        for at, link in found
        if (index := bisect.bisect(starts, at)) and at < spans[index - 1][1]
    ]


def definition_key(text: str, reference: Reference) -> str:
    """Return the key of the definition that a link would use."""
    if reference.syntax == "WikiLink":
        return label_key(text[reference.start : reference.end].strip("![]"))
    return label_key(reference.label)


def _wikilink_definitions(document: Document, path: str) -> Iterator[tuple[int, Link | None]]:
    """Yield each `[b]: b.md` that makes a `[[b]]` work on GitHub, as Foam writes them."""
    wikilinks = (each for each in document.body.references if each.syntax == "WikiLink")
    keys = {definition_key(document.text, each) for each in wikilinks}
    for definition in find_definitions(document) if keys else ():
        if definition.key in keys:
            yield definition.span[0], _defined_link(document, path, definition)


def _defined_link(document: Document, path: str, definition: Definition) -> Link | None:
    url = document.text[slice(*definition.address)]
    return path_link(document, path, url, PATH, *definition.address)


def _parsed_links(document: Document, path: str) -> Iterator[tuple[int, Link | None]]:
    definitions: dict[str, tuple[int, int]] | None = None
    for reference in document.body.references:
        if reference.syntax == "WikiLink":
            # `[[text]](address)` is an ordinary link with brackets in its text.
            if address := re.compile(_ADDRESS).match(document.text, reference.end):
                yield reference.start, path_link(document, path, address[1], PATH, *address.span(1))
            elif _is_wikilink(reference.url) and not _opens_toml_table(document.text, reference):
                yield reference.start, wiki_link(document, reference.url, reference.start)
        elif reference.syntax not in ("Autolink", "Email") and not _EXTERNAL.match(reference.url):
            if reference.syntax == "Inline":
                span = _inline_address(document.text, reference)
            else:
                definitions = _definitions(document) if definitions is None else definitions
                span = definitions.get(label_key(reference.label), (reference.start,) * 2)
            form = IMAGE if reference.is_image else PATH
            yield reference.start, path_link(document, path, reference.url, form, *span)


def _is_wikilink(name: str) -> bool:
    """Rule out shell tests, nested arrays, placeholders and GitLab's table of contents."""
    if name in ("_TOC_", "_TOSP_", "TOC", "toc"):
        return False
    return bool(re.search(rf"[^\W\d]|^{_NUMERIC_NAME}", name)) and not re.search(
        r"^[\s:]|[\n\[\]<>{}$\"=]", name
    )


def _opens_toml_table(text: str, reference: Reference) -> bool:
    """Match `[[a.b]]` above `key = value`, pasted without a fence."""
    is_alone = not reference.start or text[reference.start - 1] == "\n"
    return is_alone and bool(re.compile(r"\n[\w-]+ = [\"'\d\[{tf]").match(text, reference.end))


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
    return {each.key: each.address for each in reversed(find_definitions(document))}


def _html_links(document: Document, path: str) -> Iterator[tuple[int, Link | None]]:
    for span in document.body.html:
        for at, is_embedded, (start, end) in html_addresses(document.prose, span):
            url = document.text[start:end].replace("&amp;", "&")
            yield at, path_link(document, path, url, IMAGE if is_embedded else PATH, start, end)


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
            link = Link(NUMBER, found[0], "", "", "", line, *found.span(), definite=False)
            if quoted := re.compile(_QUOTED_TITLE).match(text, found.start() - 1):
                link = link._replace(quoted_title=quoted[1])
            yield found.start(), link._replace(word_before=qualifier_before(text, found.start()))


def percent_decode(address: str) -> str:
    if "%" not in address:
        return address
    from urllib.parse import unquote  # Slow to import, and seldom needed.

    return unquote(address)
