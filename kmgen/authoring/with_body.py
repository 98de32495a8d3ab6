"""Put a given body in a filled template, in place of the template's own sections."""

import re

from kmgen.authoring.statuses import set_status, wording_of
from kmgen.authoring.templating import template_title
from kmgen.core.config import TeamWords
from kmgen.notes import titles
from kmgen.notes.dialects.dating import DATE_FIELDS
from kmgen.notes.dialects.statements import ELSEWHERE, read_statements, section_meaning
from kmgen.notes.dialects.status import read_statuses
from kmgen.notes.document import Document

FIELD_SECTIONS = ("status", "changelog", "metadata", *DATE_FIELDS)
"""The sections that hold a field's value, and not prose."""
_SAMPLE = r"\\?[{\[<](?![\[\w+.-]*://|\[)(?:.|\n(?= ))*[}\]>]"
_UNFILLED_LABEL = rf"(?m)^[^\n:|]{{2,32}}:[*_]* +{_SAMPLE} *$\n?"


def with_body(filled: str, body: str, date: str, *, keep_prompts: bool = False) -> str:
    """Replace the template's sections with the body, keeping its title, status and date."""
    document = Document(filled)
    sections = [h for h in document.headings if h != template_title(document)]
    bounds = [*(h.start for h in sections), len(filled)]
    given = set(map(section_meaning, Document(body).headings))
    start = document.front_matter.body_start
    opening = filled[start : bounds[0]]
    parts = [filled[:start] + (opening if keep_prompts else _without_prompts(opening))]
    for heading, end in zip(sections, bounds[1:], strict=True):
        meaning = section_meaning(heading)
        if meaning in FIELD_SECTIONS and meaning not in given:
            inner = _field_text(document, meaning, filled[heading.end : end], date)
            parts += [filled[heading.start : heading.end].rstrip(), inner] if inner else []
    return "\n\n".join([*(part.rstrip() for part in parts), without_title(body)]) + "\n"


def proposed_and_dated(text: str, date: str, words: TeamWords) -> str:
    """Give a record the status and date that neither its template nor its body has."""
    document = Document(text, words)
    statements = read_statements(document)
    statuses = read_statuses(document, statements)
    is_dated = any(s.field in DATE_FIELDS and s.trust != ELSEWHERE for s in statements)
    if not (is_dated or date in text) and (title := titles.title_heading(document)):
        line = f"{wording_of(document, statuses).date}: {date}"
        text = f"{text[: title.end].rstrip()}\n\n{line}\n\n{text[title.end :].lstrip()}"
    return text if statuses else set_status(text.encode(), "proposed", words=words).decode()


def without_title(body: str) -> str:
    if heading := titles.opening_title(Document(body)):
        body = body[heading.end :]
    return body.strip("\n").rstrip()


def _without_prompts(text: str) -> str:
    """Remove comments and unfilled labels, since nobody edits the note before it is saved."""
    text = re.sub(_UNFILLED_LABEL, "", re.sub(r"(?s)\s*<!--.*?-->", "", text))
    return re.sub(r"\n{3,}", "\n\n", text)


def _field_text(document: Document, meaning: str | None, text: str, date: str) -> str:
    """Return what a section such as Status states, without the template's advice."""
    wording = wording_of(document, read_statuses(document, read_statements(document)))
    if meaning == "changelog":
        lines = (line for line in text.split("\n") if date in line and line[:1] != "|")
        return re.sub(_SAMPLE, wording.proposed, next(lines, ""))
    paragraphs = _without_prompts(text).strip().split("\n\n")
    if meaning == "status":
        stating = (p for p in paragraphs if p[:1] != ">" and wording.proposed.lower() in p.lower())
        return next(stating, wording.proposed)
    return "\n\n".join(paragraphs)
