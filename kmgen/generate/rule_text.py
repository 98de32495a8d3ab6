"""What a path-scoped rule says about its note."""

import re
from collections.abc import Iterator, Sequence

from kmgen.core.text import NotTextError, decode
from kmgen.generate.blocks import Layout
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.note import Note

LAYOUT = Layout(
    "instructions",
    "Follow this note when you change the files that it governs. To depart from it, ask first.",
    r"- (?:Note|Governs|In short|Contract|Acceptance|Change only|Never add): .*",
)
_GIST_LENGTH = 700
_REMEDY = r"(?i)(?:the )?(?:solution|fix|resolution|lessons?(?: learned)?)\W*"


def rule_lines(graph: Graph, note: Note, gist: str) -> Iterator[str]:
    """The lines after the link to the note, which alone depends on the rule's folder."""
    yield f"- Governs: {_codes(note.governs or ())}"
    texts = {"In short": gist, "Contract": note.contract, "Acceptance": note.acceptance}
    yield from (f"- {label}: {_text(text)}" for label, text in texts.items() if text)
    if note.touch_budget:
        yield f"- Change only: {_codes(note.touch_budget)}"
    for rule in note.forbid:
        from kmgen.sensitive.scanner import mask

        reason = f" ({_text(rule.message)})" if rule.message else ""
        yield mask(f"- Never add: {_codes([rule.pattern])}{reason}", graph.config.patterns)


def link_line(note: Note, folder: str) -> str:
    return f"- Note: {_without_imports(markup.link(note.label, note.path, folder))}"


def gists(graph: Graph, notes: Sequence[Note]) -> dict[str, str]:
    """By path: what was decided or what fixed it. Only notes that changed are read again."""
    cache = graph.workspace.cache("rule-gists", graph.config.patterns)
    keys = {(note.path, note.digest) for note in notes}

    def read(missing: list[tuple[str, int]]) -> dict[tuple[str, int], str]:
        contents = graph.snapshot.contents(path for path, _ in missing)
        return {key: _gist(graph, contents.get(key[0], b"")) for key in missing}

    known = cache.get_many(keys, read, keys.__contains__)
    return {note.path: known[note.path, note.digest] or note.summary for note in notes}


def _gist(graph: Graph, data: bytes) -> str:
    import textwrap

    from kmgen.notes.dialects.statements import section_meaning
    from kmgen.notes.document import Document
    from kmgen.notes.markdown import plain_text
    from kmgen.sensitive.scanner import find_sensitive

    try:
        document = Document(decode(data).content)
    except NotTextError:
        return ""
    for heading in document.headings:
        if section_meaning(heading) == "decision" or re.fullmatch(_REMEDY, heading.text):
            span = slice(*document.with_subsections(heading))
            text = plain_text(document.prose[span], struck=False)
            if find_sensitive(f"{document.text[span]}\n{text}", graph.config.patterns):
                return ""
            return textwrap.shorten(text, _GIST_LENGTH, placeholder="…").removeprefix("…")
    return ""


def _codes(values: Sequence[str]) -> str:
    return ", ".join(markup.code(" ".join(value.split())) for value in values)


def _text(text: str) -> str:
    return _without_imports(markup.escape(" ".join(text.split())))


def _without_imports(markdown: str) -> str:
    """To several assistants, `@path` means "load that file"."""
    return re.sub(r"(?<![\w/])@", r"\\@", markdown)
