"""Recognise an index that a team keeps itself, so that kmgen adds none beside it."""

import re

from kmgen.core import paths
from kmgen.graph.graph import Graph
from kmgen.notes.note import INDEX, NUMBER

_SITE_INDEX = re.compile(r"_?index\.(?:md|markdown|mdx|rst|adoc)")
# A list that was abandoned long ago is still the team's.
_ENOUGH_ENTRIES = 5


def leaves_to_team(graph: Graph, root: str) -> bool:
    """Whether a collection gets no index. At format 1 it does, as older clones would add it."""
    is_careful = graph.config.format > 1 or graph.workspace.is_discovered
    return is_careful and team_index(graph, root) is not None


def team_index(graph: Graph, root: str) -> str | None:
    """Return the team's own index of a collection, unless kmgen already keeps one there."""
    pages = [d for d in graph.documents.values() if d.role == INDEX and d.collection == root]
    if any(name == "index" for page in pages for name, _ in page.blocks):
        return None
    # A site generator gives README.md the same address as such a page.
    for path in graph.snapshot.listing.versions:
        if "index." in path and _SITE_INDEX.fullmatch(paths.name_of(path)):
            is_own = graph.workspace.collection_of(path).dir == root
            if is_own and path not in graph.notes and graph.members.includes(path):
                return path
    notes = {path for path, note in graph.notes.items() if note.collection == root}
    for page in pages:
        targets = (graph.resolve(page, link) for link in page.links if link.form != NUMBER)
        listed = notes.intersection(target.path for target in targets if target)
        if listed and (2 * len(listed) >= len(notes) or len(listed) >= _ENOUGH_ENTRIES):
            return page.path
    return None
