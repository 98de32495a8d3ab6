"""A hand-written list of records is out of date.

A README or index counts as such a list if it links most of the ADRs in its folder, and at least
two. It is out of date if it omits a record or shows the wrong status for one. All the records
that a list omits are one finding, and so are all its wrong statuses.

## Example

```markdown
- [ADR-104](ADR-104-queue.md): Accepted
```

while the record says `Superseded`.

## Fix

Update the list. Or delete it, and let the generated block take its place.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.core.text import decode
from kmgen.graph.graph import Graph
from kmgen.graph.sequences import listing_folder, record_key
from kmgen.notes.dialects.vocabulary import PARTIAL_WORDS, STATUS_WORDS, find_word, fold
from kmgen.notes.note import INDEX, Note

_OUT_OF_USE = {"deprecated", "superseded"}
_ABANDONED_AFTER = 10


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    by_folder: dict[str, list[Note]] = {}
    for note in graph.shared.values():
        if note.kind == "adr":
            by_folder.setdefault(listing_folder(note.path), []).append(note)
    for index in context.documents:
        if index.role != INDEX or len(index.links) < 2:
            continue
        records = by_folder.get(paths.folder_of(index.path), [])
        lines = decode(graph.snapshot.content(index.path) or b"").content.split("\n")
        rows = _rows(graph, index, lines, {note.path for note in records})
        listed = {note.path: note for note in rows.values()}
        if len(listed) >= 2 and len(listed) * 2 > len(records):
            linked = {edge.target for edge in graph.edges_from(index) if edge.link.place}
            unlinked = [note for note in records if note.path not in linked]
            yield from _missing(graph, index, max(rows), unlinked, listed)
            yield from _wrong_statuses(index, lines, rows)


def _rows(graph: Graph, index: Note, lines: list[str], records: set[str]) -> dict[int, Note]:
    """Map each list or table line to the first record that it links."""
    return {
        edge.link.line: graph.notes[edge.target]
        for edge in reversed(graph.edges_from(index))
        if edge.target in records
        and re.match(r"\s*(?:[-*+|\[#]|\d+[.)])", lines[edge.link.line - 1])
    }


def _missing(
    graph: Graph, index: Note, line: int, records: list[Note], listed: dict[str, Note]
) -> Iterator[Finding]:
    # A list of the decisions in force may leave out the retired ones.
    lists_retired = any(graph.is_retired(note) for note in listed.values())
    # A draft is often not listed until it has a number.
    all_numbered = all(note.number is not None for note in listed.values())
    names, keys = [], set(map(record_key, listed))
    for note in records:
        if all_numbered and note.number is None:
            continue
        if note.path in listed or (graph.is_retired(note) and not lists_retired):
            continue
        if record_key(note.path) not in keys:
            names.append(paths.name_of(note.path))
    newest = max(map(paths.name_of, listed))
    if len(names) >= _ABANDONED_AFTER and min(names) > newest:
        # Nobody adds to this list, so one more record is no new finding.
        message = (
            f"This list ends at {newest}, and omits {len(names)} later records. Add them, or if "
            "that is intended, add to this line: <!-- kmgen: allow stale-index REASON -->"
        )
        yield finding("stale-index", index.path, line, message, "later records")
        return
    cause = f"The list in {index.path} is missing {{subjects}}. Add them, or delete the list."
    for name in names:
        message = f"This list is missing {name}. Add it, or delete the list."
        yield finding("stale-index", index.path, line, message, name)._replace(cause=cause)


def _wrong_statuses(index: Note, lines: list[str], rows: dict[int, Note]) -> Iterator[Finding]:
    cause = f"The list in {index.path} gives the wrong status for {{subjects}}. Update the list."
    headings = list(
        accumulate(lines, lambda above, text: text if text[:1] == "#" else above, initial="")
    )
    for line, note in rows.items():
        heading = headings[line]
        row = re.sub(r"\[[^\]]*\]\([^)]*\)|~~.*?~~", "|", lines[line - 1])
        # The heading `Active` may just mean "not retired".
        stated = _status_on(row) or _status_on(re.sub(r"(?i)\bactive\b", "", heading))
        agree = note.status in (stated, None, "other") or {stated, note.status} == _OUT_OF_USE
        if stated and not agree and not _mentions_true_status(row, note):
            name = paths.name_of(note.path)
            message = f"{name} is listed as {stated}, but it is {note.status}. Update the list."
            found = finding("stale-index", index.path, line, message, f"{name} ({note.status})")
            yield found._replace(cause=cause)


def _mentions_true_status(row: str, note: Note) -> bool:
    """Return whether the row also gives the true status, as in `Accepted (superseded by 9)`."""
    mentioned = {STATUS_WORDS.get(word) for word in fold(row).split()}
    if note.status in mentioned or (note.status in _OUT_OF_USE and mentioned & _OUT_OF_USE):
        return True
    return bool(mentioned & _OUT_OF_USE and find_word(fold(row), PARTIAL_WORDS))


def _status_on(line: str) -> str | None:
    """Return a status word that fills a cell of the line, and so is not part of a title."""
    cells = re.split(r"[|:()—–·]| - ", line)
    words = (STATUS_WORDS.get(fold(cell).removesuffix(" by")) for cell in cells)
    return next((word for word in words if word and word != "other"), None)
