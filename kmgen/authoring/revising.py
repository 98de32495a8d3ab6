"""Update an existing note without losing what a person wrote in it."""

import datetime
from collections.abc import Callable

from kmgen.authoring import prose
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import apply_checked, require_editable
from kmgen.authoring.relations import add_link
from kmgen.authoring.statuses import set_status
from kmgen.core.edit import modify
from kmgen.core.errors import Warn
from kmgen.core.text import Splice
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note_or_entry
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import add_to_list, editable_text, set_fields
from kmgen.notes.note import RELATED, Note
from kmgen.notes.titles import opening_title

_OVERWRITTEN_FIELDS = ("version", "as_of_commit", "last_updated")


def change_note(graph: Graph, note: Note, change: Callable[[bytes], bytes], warn: Warn) -> bool:
    """Check and apply a change to one note, and return whether its bytes changed.

    The caller must hold `writer.writing` from the time it loads the graph.
    """
    require_editable(note)
    return bool(apply_checked(graph, [modify(note.path, change)], warn))


def revise(graph: Graph, note: Note, draft: Draft, warn: Warn, *, overwrite: bool) -> None:
    """Merge a draft's text, fields and links into an existing note."""

    def change(data: bytes) -> bytes:
        data = _with_text(data, draft.body or "", warn, overwrite=overwrite)
        return _with_fields(graph, note.path, data, draft)

    change_note(graph, note, change, warn)


def _with_text(data: bytes, body: str, warn: Warn, *, overwrite: bool) -> bytes:
    """Replace the text if the new body contains every line of it. Otherwise append the body."""
    text, new = editable_text(data), Document(body)
    old = Document(text.content)
    start = _text_start(old)
    end = max(start, prose.end_of_user_text(old, start, len(old.text)))
    body = body[_text_start(new) : prose.end_of_user_text(new, 0, len(body))].strip("\n")
    current = old.text[start:end]
    if body.strip() in current and not overwrite:
        return data
    if overwrite or _lines(current) <= _lines(body):
        return text.splice([Splice(start, end, f"\n{body}")])
    warn(
        "The note has text that `content` lacks, so it was kept, and `content` was added below. "
        "If the user wants it replaced, call again with overwrite: true."
    )
    return prose.append(data, f"## Update, {datetime.date.today()}\n\n{body}")


def _text_start(document: Document) -> int:
    """Return the offset after the front matter and the title."""
    start = document.front_matter.body_start
    title = opening_title(document, start)
    return title.end if title else start


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.split("\n"))))


def _with_fields(graph: Graph, path: str, data: bytes, draft: Draft) -> bytes:
    if draft.status and draft.status != graph.view(graph.notes[path]).status:
        data = set_status(data, draft.status, words=graph.config.words)
    for key, value in {"tags": draft.tags, "governs": draft.governs, **draft.fields}.items():
        if isinstance(value, list | tuple):
            data = add_to_list(data, key, value) if value else data
        elif value:
            data = set_fields(data, {key: value}, overwrite=key in _OVERWRITTEN_FIELDS)
    for name in draft.links:
        data = add_link(graph, path, data, *find_note_or_entry(graph, name), RELATED)
    return data
