"""What a path-scoped rule says about its note."""

import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence

from kmgen.core.text import NotTextError, decode
from kmgen.generate.blocks import Layout
from kmgen.graph.graph import Graph
from kmgen.graph.view import NoteView
from kmgen.notes import markup
from kmgen.notes.code_rule import FORBID, CodeRule
from kmgen.notes.dialects.statements import section_meaning
from kmgen.notes.document import Document
from kmgen.notes.markdown import plain_text
from kmgen.notes.note import Note
from kmgen.sensitive.scanner import find_sensitive, mask

LAYOUT = Layout(
    "instructions",
    "Follow this note when you change the files that it governs. To depart from it, ask first.",
    r"- (?:Note|Governs|In short|Contract|Acceptance|Change only|Never add|Rule|See also): .*",
)
_EXCERPT_LENGTH = 700
_SOLUTION_HEADING = r"(?i)(?:the )?(?:solution|fix|resolution|lessons?(?: learned)?)\W*"


def rule_lines(graph: Graph, note: Note, excerpt: str) -> Iterator[str]:
    """Yield the lines that follow the link to the note. They are the same for every assistant."""
    yield f"- Governs: {_codes(note.governs or ())}"
    texts = {"In short": excerpt, "Contract": note.contract, "Acceptance": note.acceptance}
    yield from (f"- {label}: {_text(text)}" for label, text in texts.items() if text)
    if graph.config.format > 1 and (remarks := graph.view(note).remarks()):
        yield mask(f"- See also: {_text('; '.join(remarks))}", graph.config.patterns)
    if note.touch_budget:
        yield f"- Change only: {_codes(note.touch_budget)}"
    yield from (mask(_rule_line(rule), graph.config.patterns) for rule in note.rules)


def _rule_line(rule: CodeRule) -> str:
    reason = f" ({_text(rule.message)})" if rule.message else ""
    if rule.kind == FORBID:
        return f"- Never add: {_codes(rule.values)}{reason}"
    place = f", in {_codes(rule.within)}" if rule.within else ""
    return f"- Rule: {rule.demand()}{place}{reason}"


def source_rule_lines(graph: Graph, note: Note) -> list[str]:
    """Return a rule for a source's note. It may be private, so only `publish` quotes it."""
    view, source = graph.view(note), graph.workspace.source_of(note.path)
    is_unique = view.code and note.path == graph.source_keys[source].get(f":{note.number}")
    name = f"{source}:ADR-{note.number}" if is_unique else graph.workspace.display_path(note.path)
    command = _codes([f"kmgen show {shlex.quote(name)}"])
    pointer = f"Read it with {command}, or with the `kg_read` tool."
    lines = list(rule_lines(graph, note, note.summary))
    if any(each.publish for each in graph.config.sources if each.name == source):
        return [f"- Note: {_text(view.label)}, from {_text(source)}. {pointer}", *lines]
    return [f"- Note: It is in {_text(source)}. {pointer}", lines[0]]


def link_line(note: NoteView, folder: str) -> str:
    return f"- Note: {_escape_at_signs(markup.link(note.label, note.path, folder))}"


def excerpts(graph: Graph, notes: Sequence[Note]) -> dict[str, str]:
    """Return each note's decision or solution, by path. Only changed notes are read again."""
    if graph.config.format > 1:
        return {note.path: note.summary for note in notes}
    cache = graph.workspace.cache("rule-excerpts", graph.config.patterns)
    keys = {(note.path, note.digest) for note in notes}

    def read(missing: list[tuple[str, int]]) -> dict[tuple[str, int], str]:
        contents = graph.snapshot.contents(path for path, _ in missing)
        return {key: _excerpt(graph, contents.get(key[0], b"")) for key in missing}

    known = cache.get_many(keys, read, keys.__contains__)
    return {note.path: known[note.path, note.digest] or note.format_1_summary for note in notes}


def _excerpt(graph: Graph, data: bytes) -> str:
    try:
        document = Document(decode(data, strict=True).content)
    except NotTextError:
        return ""
    for heading in document.headings:
        if section_meaning(heading) == "decision" or re.fullmatch(_SOLUTION_HEADING, heading.text):
            span = slice(*document.with_subsections(heading))
            text = plain_text(document.prose[span], struck=False)
            if find_sensitive(f"{document.text[span]}\n{text}", graph.config.patterns):
                return ""
            # Format 1 fixes these bytes, and `truncate` would cut at other places.
            return textwrap.shorten(text, _EXCERPT_LENGTH, placeholder="…").removeprefix("…")
    return ""


def _codes(values: Sequence[str]) -> str:
    return ", ".join(markup.code(" ".join(value.split())) for value in values)


def _text(text: str) -> str:
    return _escape_at_signs(markup.escape(" ".join(text.split())))


def _escape_at_signs(markdown: str) -> str:
    """Escape `@path`, which several assistants read as "load that file"."""
    return re.sub(r"(?<![\w/])@", r"\\@", markdown)
