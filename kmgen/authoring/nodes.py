"""Convert the nodes and edges of another tool's graph to concept notes."""

import os
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kmgen.authoring import prose
from kmgen.authoring.compose import Draft
from kmgen.core import paths
from kmgen.core.yaml_writer import Quoted, Value
from kmgen.notes.names import slugify
from kmgen.workspace.workspace import Workspace

ORIGIN = "knowledge-graph"
GIST_CHECKSUM = "gist_checksum"
"""The field that shows whether a person has edited the gist since a tool wrote it."""


class GraphNode(NamedTuple):
    id: str
    title: str
    gist: str
    notes: tuple[str, ...] = ()
    governs: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    fields: Mapping[str, Value] = {}
    category: str | None = None

    def extended(self, notes: Iterable[str], governs: Iterable[str]) -> "GraphNode":
        return self._replace(notes=(*self.notes, *notes), governs=(*self.governs, *governs))


class GraphEdge(NamedTuple):
    source: str
    type: str
    target: str
    notes: tuple[str, ...] = ()

    def sentence(self) -> str:
        remark = f": {'; '.join(self.notes)}" if self.notes else ""
        return f"{self.source} {re.sub('[-_]', ' ', self.type)} {self.target}{remark}"


def source_key(origin: str, node_id: str) -> str:
    """Return the `source` field of a node's note, which identifies it even after a move."""
    return f"{origin}:{' '.join(prose.writable(node_id).split())}"


def draft_for(node: GraphNode, origin: str) -> Draft:
    """Return the draft of a node's concept note."""
    gist = prose.paragraph(node.gist or node.title)
    bullets = "\n".join(dict.fromkeys(map(prose.bullet, node.notes)))
    return Draft(
        "concept",
        prose.writable(node.title),
        node.category,
        node.tags,
        governs=tuple(dict.fromkeys(node.governs)) or None,
        body=f"{gist}\n\n## Notes\n\n{bullets}" if bullets else gist,
        fields={
            **node.fields,
            "source": source_key(origin, node.id),
            GIST_CHECKSUM: checksum(gist),
        },
        stem=slugify(node.title) or "concept",
    )


def checksum(gist: str) -> str:
    return Quoted(f"{zlib.crc32(' '.join(gist.split()).encode()):08x}")


def relation_type(word: str) -> str:
    return slugify(word) or "related"


def glob_for(workspace: Workspace, pointer: str) -> str | None:
    """Return the glob for a pointer such as `src/db.py:10-40 (the pool)`, if it is in this repo."""
    path = re.sub(r"(?::\d|::|#L\d|(?<=\w):(?=\w)|\s+[(—–-]).*", "", pointer.strip(), flags=re.S)
    path = os.path.expanduser(path.replace("\\", "/"))
    if os.path.isabs(path):
        path = (
            os.path.realpath(path).removeprefix(os.path.join(workspace.root, "")).replace("\\", "/")
        )
    path = paths.join("", path)
    if not path or not path.isprintable() or re.match(r"[/~!#]|\.\.|\w+:", path):
        return None
    looks_like_one = re.fullmatch(r"\S*(?:[/*]\S*|\.[A-Za-z]\w*)", path)
    if not looks_like_one and not os.path.exists(workspace.absolute(path)):
        return None
    ending = "/" if pointer.endswith("/") else ""
    return (path if "*" in path else path.replace("[", "\\[")) + ending


def make_node(
    workspace: Workspace, node_id: str, gist: str, notes: Iterable[str], touches: list[str]
) -> GraphNode:
    """Build a node. A `touches` entry that a glob cannot fully express is also kept as a bullet."""
    # Masked first: split into words, a secret is no longer recognised.
    name = prose.without_secrets(node_id, workspace.config.patterns)
    words = re.sub(r"[-_\s]+", " ", name).strip() or name
    wordy = [
        f"Touches {each.replace(os.path.join(workspace.root, ''), '')}"
        for each in touches
        if not glob_for(workspace, each) or re.search(r"[\s:#]", each)
    ]
    title = words[:1].upper() + words[1:]
    return GraphNode(node_id, title, gist, (*notes, *wordy), globs_for(workspace, touches))


def node_for_edge(workspace: Workspace, edge: GraphEdge) -> GraphNode:
    """Build a node for an edge between two files, which has no note to be stored in."""
    title = edge._replace(notes=()).sentence()
    governs = globs_for(workspace, (edge.source, edge.target))
    return GraphNode(f"{edge.source}->{edge.target}:{edge.type}", title, title, edge.notes, governs)


def globs_for(workspace: Workspace, pointers: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (glob_for(workspace, each) for each in pointers)))
