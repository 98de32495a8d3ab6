"""Everything that the site takes from the text of one Markdown file."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kmgen.core.text import decode
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.markdown import Heading
from kmgen.notes.note import NOTE, Note
from kmgen.notes.titles import title_heading
from kmgen.sensitive.scanner import Patterns
from kmgen.site.rendering.html import Section, to_html
from kmgen.site.rendering.markdown_copy import markdown_copy
from kmgen.site.rendering.sentences import citing_sentences
from kmgen.site.rendering.targets import Key, Targets
from kmgen.site.routes import Route


class Body(NamedTuple):
    html: str = ""
    sections: tuple[Section, ...] = ()
    title_anchor: str = ""
    markdown: str = ""
    sentences: Mapping[Key, str] = {}


def render_body(
    note: Note, data: bytes, route: Route, targets: Targets, patterns: Patterns
) -> Body:
    document = Document(decode(data).content)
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
    if heading is None or note.role != NOTE:
        return heading
    words, known = (
        set(re.findall(r"[^\W\d]+", each.lower())) for each in (heading.text, note.label)
    )
    return heading if len(words - known - {"adr"}) <= len(words) // 3 else None
