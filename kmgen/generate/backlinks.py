"""The block at the end of a note that lists the notes that it links to or is linked from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from kmgen.core import paths
from kmgen.core.edit import Edit
from kmgen.generate.blocks import Layout, block_edit, is_current
from kmgen.generate.provenance import Provenance
from kmgen.graph.graph import Graph
from kmgen.graph.view import NoteView
from kmgen.notes import markup
from kmgen.notes.note import RELATED, SUPERSEDED_BY, SUPERSEDES

LAYOUT = Layout(
    "backlinks",
    "## Linked notes",
    rf"- {markup.LINK} · (?:lesson|decision|concept|session|note)(?: · `[^`]+`)?",
)
_KIND_WORDS = {"adr": "decision"}
_INVERSE_RELATIONS = {SUPERSEDES: SUPERSEDED_BY, SUPERSEDED_BY: SUPERSEDES}


def backlink_edits(graph: Graph) -> Iterator[Edit]:
    neighbours, views = _neighbours(graph), graph.shared_views
    parts = {path: _entry_parts(views[path]) for path in neighbours}
    provenance = Provenance(graph.workspace, graph.snapshot.commit)
    for path, note in graph.documents.items():
        inner = None
        if others := neighbours.get(path):
            folder = paths.folder_of(path)
            entries = [_entry(parts[other], relation, folder) for other, relation in others.items()]
            inner = LAYOUT.render([line for _, line in sorted(entries)])
        # MDX has no HTML comments, so it can't hold the markers.
        if not is_current(note, LAYOUT, inner) and note.editable and path[-4:].lower() != ".mdx":
            yield block_edit(path, LAYOUT, inner, provenance=provenance)


def sort_key(line: str) -> str:
    """Return a line's place in the list from its text alone, for the merge driver."""
    link = re.search(markup.LINK, line)
    return link[2] if link else line


def _neighbours(graph: Graph) -> dict[str, dict[str, str]]:
    """Map each note to the notes it is linked with, and each of those to the relation, if any."""
    neighbours: dict[str, dict[str, str]] = defaultdict(dict)
    shared, wanted = graph.shared, graph.config.backlinks
    for source, target, link in graph.block_edges if wanted != "none" else ():
        if source in shared and target in shared:
            if wanted == "lessons" and "lesson" not in (shared[source].kind, shared[target].kind):
                continue
            relation = "" if link.relation == RELATED else link.relation
            inverse = relation and _INVERSE_RELATIONS.get(relation, f"{relation} this")
            outgoing, incoming = neighbours[source], neighbours[target]
            outgoing[target] = outgoing.get(target) or relation
            incoming[source] = incoming.get(source) or inverse
    return neighbours


def _entry_parts(note: NoteView) -> tuple[str, str, str, str]:
    """Return a note's folder, and its file name, label and kind as every entry writes them."""
    folder, _, name = note.path.rpartition("/")
    kind = _KIND_WORDS.get(note.kind, note.kind)
    return folder, markup.address(name), markup.escape(note.label), kind


def _entry(other: tuple[str, str, str, str], relation: str, folder: str) -> tuple[str, str]:
    """Return the address of `other` from `folder`, which is the sort key, and its line."""
    other_folder, name, label, kind = other
    address = _relative_prefix(other_folder, folder) + name
    line = f"- [{label}]({address}) · {kind}"
    return address, f"{line} · {markup.code(relation)}" if relation else line


@lru_cache(maxsize=4096)
def _relative_prefix(target: str, folder: str) -> str:
    """Return what goes before a file's name in a link from `folder` into the folder `target`."""
    return markup.address(paths.relative(f"{target}/" if target else "", folder).removesuffix("."))
