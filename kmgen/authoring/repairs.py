"""`check --fix`: only repairs that have one right answer."""

from collections.abc import Iterator, Mapping

from kmgen.authoring import relinking
from kmgen.authoring.lifecycle import supersede_edits
from kmgen.checks.rules.broken_link import broken_links
from kmgen.checks.rules.one_sided_supersede import one_sided
from kmgen.checks.suggestions import Suggestions
from kmgen.core import paths
from kmgen.core.edit import Content, Edit
from kmgen.core.errors import UnsafeEditError, Warn
from kmgen.generate import writer
from kmgen.git.history import former_names
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.note import NUMBER, Link, Note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


def repair(workspace: Workspace, warn: Warn) -> dict[str, Content]:
    with writer.writing(workspace):
        changes = writer.apply(workspace, _link_repairs(Graph.load(workspace), warn), warn)
        graph = Graph.load(workspace)
        changes |= writer.apply(workspace, _supersede_repairs(graph), warn)
        return changes | update.refresh(graph, warn) if changes else {}


def _is_wanted(graph: Graph, note: Note, link: Link, rule: str) -> bool:
    return graph.config.rules.get(rule) != "off" and (link.line, rule) not in note.allowed


def _supersede_repairs(graph: Graph) -> Iterator[Edit]:
    for old, new, edge in one_sided(graph):
        if _is_wanted(graph, graph.notes[edge.source], edge.link, "one-sided-supersede"):
            both = supersede_edits(graph, graph.notes[old], graph.notes[new])
            yield from (e for e in both if e.path != edge.source and graph.notes[e.path].editable)


def _link_repairs(graph: Graph, warn: Warn) -> Iterator[Edit]:
    broken = {
        note: links
        for note in graph.documents.values()
        if note.editable
        and (
            links := [
                k
                for k in broken_links(graph, note)
                if k.start >= 0 and k.form != NUMBER and _is_wanted(graph, note, k, "broken-link")
            ]
        )
    }
    if not broken:
        return
    finder = _Finder(graph, former_names(graph.workspace.repo) if graph.workspace.repo else {})
    for note, links in broken.items():
        data = graph.snapshot.content(note.path) or b""
        text = editable_text(data).content
        splices = [
            relinking.path_splice(text, link, note.path, target)
            if link.place
            else relinking.name_splice(graph, link, note.path, target)
            for link in links
            if (target := finder.target_of(note, link))
        ]
        try:
            yield relinking.splice_edit(note.path, data, splices)
        except UnsafeEditError as error:
            warn(f"{note.path} was left as it is: {error}.")


class _Finder:
    def __init__(self, graph: Graph, today: Mapping[str, str | None]) -> None:
        self._graph, self._today, self._suggestions = graph, today, Suggestions(graph)

    def target_of(self, note: Note, link: Link) -> str | None:
        if not link.place:
            stem = paths.stem_of(link.target).casefold()
            gone = (
                new for old, new in self._today.items() if paths.stem_of(old).casefold() == stem
            )
            found = {new for new in gone if new in self._graph.documents}
            return found.pop() if len(found) == 1 else None
        # Either the target moved, or the note did and its links still start from where it was.
        were = [paths.folder_of(old) for old, new in self._today.items() if new == note.path]
        for place in (link.place, *(paths.join(folder, link.target) for folder in were)):
            now = self._today.get(place, place)
            if now is None:
                return None
            if self._graph.snapshot.exists(now):
                return now
        # With no history to go by: the one file of that name, if it is in the graph.
        same = self._suggestions.with_name(paths.name_of(link.place))
        return same[0] if len(same) == 1 and same[0] in self._graph.files else None
