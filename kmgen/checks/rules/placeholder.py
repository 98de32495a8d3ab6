"""A note still contains a placeholder from its template.

The rule checks the title, the status, the date, and lines that contain only `{a placeholder}`.
It also reports a copy of one of your templates in which at most the title was changed.

## Example

```markdown
- Status: [proposed | accepted | rejected]
- Date: YYYY-MM-DD
```

## Fix

Fill it in, or delete the line.
"""

import contextlib
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.core.text import NotTextError, decode
from kmgen.graph.graph import Graph
from kmgen.notes.note import NOTE, TEMPLATE, Note


def check(context: CheckContext) -> Iterator[Finding]:
    found = list(context.parse_findings("placeholder"))
    yield from found
    yield from _untouched_copies(context, {each.path for each in found})


def _untouched_copies(context: CheckContext, reported: set[str]) -> Iterator[Finding]:
    graph = context.graph
    templates = [each for each in graph.documents.values() if each.role == TEMPLATE]
    outlines = set(map(_outline, templates)) - {""}
    notes = (n for n in context.documents if n.role == NOTE and n.path not in reported)
    # Comparing the headings first spares reading most notes.
    if alike := [note for note in notes if _outline(note) in outlines]:
        originals = {text: path for path, text in _texts(graph, templates)}
        copies = {path: originals[t] for path, t in _texts(graph, alike) if t in originals}
        for path, template in copies.items():
            message = f"This is still the text of the template {template}. Fill it in."
            yield finding("placeholder", path, 1, message, "template")


def _outline(note: Note) -> str:
    return note.anchors.partition("\n")[2]


def _texts(graph: Graph, notes: list[Note]) -> Iterator[tuple[str, str]]:
    """Yield each file's words twice: without its front matter, and with it but without a title."""
    # A warm `check` otherwise never imports the Markdown parser.
    from kmgen.notes.documents import read_document

    for path, data in graph.snapshot.contents({note.path for note in notes}).items():
        with contextlib.suppress(NotTextError):
            document = read_document(path, decode(data).content)
            whole = document.text[: document.front_matter.body_start] + document.written
            rest = (line for line in whole.split("\n") if not line.startswith(("# ", "title:")))
            yield path, "".join(document.written.split())
            yield path, "".join("".join(rest).split())
