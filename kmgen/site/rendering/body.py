"""Everything that the site takes from the text of one Markdown file."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kmgen.core.text import decode, truncate
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.documents import read_document
from kmgen.notes.links.finder import body_links
from kmgen.notes.markdown import Heading, blank_out, plain_text
from kmgen.notes.note import NOTE, Note
from kmgen.notes.titles import title_heading
from kmgen.sensitive.scanner import Patterns, find_sensitive
from kmgen.site.rendering.html import Section, to_html
from kmgen.site.rendering.markdown_copy import markdown_copy
from kmgen.site.rendering.targets import Key, Targets, key_of
from kmgen.site.routes import Route

_WINDOW, _MAX_LENGTH = 600, 280
_BOUNDARY = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])|\n[ >]*(?:\n|(?:[-*+|]|#+|\d+[.)]) )"
)


class Body(NamedTuple):
    html: str = ""
    sections: tuple[Section, ...] = ()
    title_anchor: str = ""
    markdown: str = ""
    sentences: Mapping[Key, str] = {}


def render_body(
    note: Note, data: bytes, route: Route, targets: Targets, patterns: Patterns
) -> Body:
    document = read_document(note.path, decode(data).content)
    title = _repeated_title(document, note)
    html, sections = to_html(document, targets, route.up, without=title)
    copy = markdown_copy(document, note.path, targets, route.up_from_copy)
    cites = note.role == NOTE and any(each.title for each in targets.values())
    return Body(
        html.strip(),
        sections,
        title.anchor if title else "",
        copy if title else f"# {markup.escape(note.label)}\n\n{copy}",
        citing_sentences(document, note.path, patterns) if cites else {},
    )


def _repeated_title(document: Document, note: Note) -> Heading | None:
    """Return the heading that repeats the page's title, if there is one."""
    heading = title_heading(document)
    if note.role != NOTE:
        # In a note, `# Decisions` would be a section. In an index, it is the title.
        return heading or next((each for each in document.headings[:1] if each.level == 1), None)
    if heading is None:
        return None
    words, known = (
        set(re.findall(r"[^\W\d]+", each.lower())) for each in (heading.text, note.label)
    )
    return heading if len(words - known - {"adr"}) <= len(words) // 3 else None


def citing_sentences(document: Document, path: str, patterns: Patterns) -> dict[Key, str]:
    """Return, for each link, the first sentence that has more than the link's own text."""
    spans = [(each.start, each.end) for each in document.body.references]
    # A full stop inside a link or in code ends no sentence.
    masked = _filled(document.prose, [*spans, *document.body.code_spans])
    outside_links = blank_out(document.prose, spans)
    sentences: dict[Key, str] = {}
    for at, link in body_links(document, path):
        if key_of(link) in sentences or link.place == path:
            continue
        first, last = max(at - _WINDOW, 0), min(at + _WINDOW, len(masked))
        start = max((each.end() for each in _BOUNDARY.finditer(masked, first, at)), default=first)
        end = next((each.start() for each in _BOUNDARY.finditer(masked, at + 1, last)), last)
        lines = document.text[document.text.rfind("\n", 0, start) + 1 : end + _WINDOW]
        says_more = len(re.findall(r"[^\W\d]", outside_links[start:end])) > 15
        if says_more and not find_sensitive(lines, patterns):
            sentences[key_of(link)] = _readable(document.prose[start:end])
    return sentences


def _filled(text: str, spans: list[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "x" * (end - start)
    return "".join(characters)


def _readable(markdown: str) -> str:
    labels_only = re.sub(r"(?<!\[)\[([^\[\]]+)\](?:\[[^\]]*\]|\([^)]*$)", r"\1", markdown)
    text = plain_text(labels_only.strip()).replace("**", "").strip("| ").replace(" | ", " · ")
    return truncate(text, _MAX_LENGTH)
