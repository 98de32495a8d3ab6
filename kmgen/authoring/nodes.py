"""A node of another tool's graph, as a concept note."""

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
"""Tells a gist as a tool wrote it, which the tool may replace, from one that a person edited."""


class Node(NamedTuple):
    id: str
    title: str
    gist: str
    notes: tuple[str, ...] = ()
    governs: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    fields: Mapping[str, Value] = {}
    category: str | None = None

    def plus(self, notes: Iterable[str], governs: Iterable[str]) -> "Node":
        return self._replace(notes=(*self.notes, *notes), governs=(*self.governs, *governs))


class Relation(NamedTuple):
    source: str
    type: str
    target: str
    notes: tuple[str, ...] = ()

    def sentence(self) -> str:
        remark = f": {'; '.join(self.notes)}" if self.notes else ""
        return f"{self.source} {re.sub('[-_]', ' ', self.type)} {self.target}{remark}"


def source_key(origin: str, node_id: str) -> str:
    """The `source` of a node's note, by which it is known wherever it has moved."""
    return f"{origin}:{' '.join(prose.writable(node_id).split())}"


def draft_for(node: Node, origin: str) -> Draft:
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
    """The code that a pointer such as `src/db.py:10-40 (the pool)` means, if it is this repo's."""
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
) -> Node:
    """A touch that says more than its glob, or is no path of this repo, is kept as a note."""
    # Masked first: split into words, a secret is no longer recognised.
    name = prose.without_secrets(node_id, workspace.config.patterns)
    words = re.sub(r"[-_\s]+", " ", name).strip() or name
    wordy = [
        f"Touches {each.replace(os.path.join(workspace.root, ''), '')}"
        for each in touches
        if not glob_for(workspace, each) or re.search(r"[\s:#]", each)
    ]
    title = words[:1].upper() + words[1:]
    return Node(node_id, title, gist, (*notes, *wordy), globs_for(workspace, touches))


def node_for_edge(workspace: Workspace, edge: Relation) -> Node:
    """An edge between two files has no note to live in, so it gets its own."""
    title = edge._replace(notes=()).sentence()
    governs = globs_for(workspace, (edge.source, edge.target))
    return Node(f"{edge.source}->{edge.target}:{edge.type}", title, title, edge.notes, governs)


def globs_for(workspace: Workspace, pointers: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, (glob_for(workspace, each) for each in pointers)))
