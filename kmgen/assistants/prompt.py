"""A prompt for a model with no tools: the conventions, the templates and the notes that matter."""

import html
import re
from collections.abc import Iterator

from kmgen.authoring import placement, templating
from kmgen.core.errors import KmgenError
from kmgen.core.text import NotTextError, count_tokens, decode, truncate_to_tokens
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.memory.block import memory_text
from kmgen.notes import titles
from kmgen.notes.document import Document
from kmgen.notes.documents import read_document
from kmgen.notes.note import Note
from kmgen.search.search import is_strong, search
from kmgen.sensitive.scanner import mask
from kmgen.workspace.workspace import Workspace

_CONVENTIONS = """\
You help a software team with its decision records and lessons. Answer from the notes that you \
are given, and name them. If they do not say, say so.
When asked to write a note, reply with its Markdown sections alone. Invent no dates, authors, \
commit hashes or links, and leave out secrets."""
_KINDS = {"lesson": "A lesson", "adr": "A decision record (ADR)"}
_MAX_NOTES = 5
_ASKS_FOR_A_NOTE = (
    r"(?i)(?:please |can you )?(?:write|draft|record|capture) (?:up )?an? (?:\w+ )??"
    r"(?:(?P<lesson>lesson)|(?P<adr>adr|decision))\b"
)
_MIN_NOTE_TOKENS = 80
_MIN_EXCERPT_TOKENS = 22
_MAX_OUTLINE_TOKENS = 500


def conventions() -> str:
    """Return the conventions with the built-in templates, for use outside any project."""
    return "\n\n".join([_CONVENTIONS, *(_outline(k, templating.built_in(k)) for k in _KINDS)])


def build_prompt(workspace: Workspace, question: str, budget: int) -> str:
    """Build a prompt within `budget` tokens. It may be pasted anywhere, so it is masked."""
    graph = Graph.load(workspace)
    question = _masked(graph, question.strip())
    ending = [f"# Request\n\n{question}"] if question else []
    available = budget - sum(map(_cost, [_CONVENTIONS, *ending]))
    if available < 0:
        raise KmgenError(
            f"The conventions and the question need --budget {budget - available} or more."
        )
    # When asked to write, a small model copies whatever else it sees, so show it little.
    asked = re.match(_ASKS_FOR_A_NOTE, question)
    to_write = asked.lastgroup if asked else None
    outlines = _outlines(graph, available // 2, to_write)
    available -= sum(map(_cost, outlines))
    notes = (
        list(_relevant_notes(with_sources(graph), question, available * 3 // 4, bool(to_write)))
        if question
        else []
    )
    available -= sum(map(_cost, notes))
    heading = "# What the team knows\n\n"
    memory = (
        "" if to_write else _masked(graph, memory_text(graph, max(0, available - _cost(heading))))
    )
    known = [heading + memory] if memory and _cost(heading + memory) <= available else []
    # Small models pay most attention to the end of a prompt.
    return "\n\n".join([_CONVENTIONS, *known, *notes, *outlines, *ending])


def lesson_request(graph: Graph) -> tuple[str, str]:
    """Return the conventions, and the outline of this project's lessons."""
    return _CONVENTIONS, "".join(_outlines(graph, _MAX_OUTLINE_TOKENS, "lesson"))


def _cost(section: str) -> int:
    return count_tokens(f"{section}\n\n")


def _masked(graph: Graph, text: str) -> str:
    return mask(text, graph.config.patterns)


def _outlines(graph: Graph, available: int, to_write: str | None) -> list[str]:
    """Return the project's templates, or only their headings if the budget is tight."""
    templates = {}
    for kind in [to_write] if to_write else _KINDS:
        folder = placement.folder_for(graph, kind, None, "")
        example = placement.style_for(graph, kind, folder).example
        templates[kind] = templating.template_for(graph, kind, folder, example)
    for bare in (bool(to_write), True):
        outlines = [_masked(graph, _outline(k, text, bare=bare)) for k, text in templates.items()]
        if sum(map(_cost, outlines)) <= available:
            return outlines
    return []


def _outline(kind: str, template: str, *, bare: bool = False) -> str:
    document = Document(template)
    headings = "\n".join(f"## {each.text}" for each in document.headings if each.level == 2)
    return f"{_KINDS[kind]} has these sections:\n\n{(bare and headings) or _body(document)}"


def _relevant_notes(
    graph: Graph, question: str, available: int, strong_only: bool
) -> Iterator[str]:
    hits = search([graph.workspace], question, limit=_MAX_NOTES, shared_only=True).hits
    if strong_only:
        hits = [hit for hit in hits if is_strong(hit, question)]
    by_shown = {graph.workspace.display_path(path): note for path, note in graph.shared.items()}
    best = max((hit.coverage for hit in hits), default=0)
    paths = list(dict.fromkeys(hit.path for hit in hits if hit.coverage >= best / 2))
    for index, path in enumerate(paths):
        share = available if index == len(paths) - 1 else max(available * 2 // 3, _MIN_NOTE_TOKENS)
        if path in by_shown and (section := _quoted(graph, by_shown[path], min(available, share))):
            available -= _cost(section)
            yield section


def _quoted(graph: Graph, note: Note, available: int) -> str:
    try:
        text = decode(graph.snapshot.content(note.path) or b"").content
        body = _body(read_document(note.path, text, graph.config.patterns))
    except NotTextError:
        return ""
    view = graph.view(note)
    facts = {
        "file": view.path,
        "status": view.status,
        "retired": "true" if view.retired else None,
        "superseded_by": ", ".join(view.current),
        "remarks": "; ".join(view.remarks()),
    }
    attributes = " ".join(f'{key}="{html.escape(value)}"' for key, value in facts.items() if value)
    # Small models copy this layout when asked for a note, so the body must be a valid note.
    head = f"<note {attributes}>\n# {view.label}\n\n"
    # Masked before it is cut, since half a secret is not recognised.
    head, body = _masked(graph, head), _masked(graph, body).replace("</note>", "<\\/note>")
    if _cost(whole := f"{head}{body}\n</note>") <= available:
        return whole
    tail = "\n</note>"
    left = available - _cost(head + tail)
    return f"{head}{truncate_to_tokens(body, left)}{tail}" if left >= _MIN_EXCERPT_TOKENS else ""


def _body(document: Document) -> str:
    """Return the hand-written text, without front matter or title."""
    written = Document(document.written)
    title = titles.title_heading(written)
    if title is None or title.level > 1:
        return written.text.strip()
    return (written.text[: title.start] + written.text[title.end :]).strip()
