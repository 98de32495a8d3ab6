"""The block at the end of a note that lists the notes it is linked with, from either end."""

import re
from collections.abc import Iterator
from functools import cache, partial

from kmgen.core import paths
from kmgen.core.edit import Edit
from kmgen.generate.blocks import Layout, block_edit, is_current
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.note import RELATED, SUPERSEDED_BY, SUPERSEDES

LAYOUT = Layout(
    "backlinks",
    "## Linked notes",
    rf"- {markup.LINK} · (?:lesson|decision|concept|session|note)(?: · `[^`]+`)?",
)
_KIND_WORDS = {"adr": "decision"}
_FROM_THE_OTHER_END = {SUPERSEDES: SUPERSEDED_BY, SUPERSEDED_BY: SUPERSEDES}


def backlink_edits(graph: Graph) -> Iterator[Edit]:
    neighbours, line = _neighbours(graph), cache(partial(_line, graph))
    for path, note in graph.documents.items():
        if not (path in neighbours or note.blocks):
            continue
        folder, others = paths.folder_of(path), neighbours.get(path, {}).items()
        lines = [line(other, relation, folder) for other, relation in others]
        inner = LAYOUT.render([text for _, text in sorted(lines)]) if lines else None
        # MDX has no HTML comments, so it can't hold the markers.
        if not is_current(note, LAYOUT, inner) and note.editable and path[-4:].lower() != ".mdx":
            yield block_edit(path, LAYOUT, inner)


def sort_key(line: str) -> str:
    """The order of the list, from a line's own text, so that a merge can keep it."""
    link = re.search(markup.LINK, line)
    return link[2] if link else line


def _neighbours(graph: Graph) -> dict[str, dict[str, str]]:
    """For each note, the notes at the other end of its links, with the relation if it has one."""
    neighbours: dict[str, dict[str, str]] = {}
    shared = graph.shared
    for source, target, link in graph.edges:
        if source in shared and target in shared:
            relation = "" if link.relation == RELATED else link.relation
            inverse = relation and _FROM_THE_OTHER_END.get(relation, f"{relation} this")
            for end, other, word in ((source, target, relation), (target, source, inverse)):
                known = neighbours.setdefault(end, {})
                known[other] = known.get(other) or word
    return neighbours


def _line(graph: Graph, path: str, relation: str, folder: str) -> tuple[str, str]:
    """With the address that it sorts by."""
    other, way = graph.notes[path], markup.address(paths.relative(path, folder))
    line = f"- [{markup.escape(other.label)}]({way}) · {_KIND_WORDS.get(other.kind, other.kind)}"
    return way, f"{line} · {markup.code(relation)}" if relation else line
