"""`check --fix`: convert notes to UTF-8, and repair moved links and one-sided supersedes."""

from collections.abc import Iterator, Mapping

from kmgen.authoring import relinking
from kmgen.authoring.lifecycle import supersede_edits
from kmgen.checks.rules.broken_link import broken_links
from kmgen.checks.rules.one_sided_supersede import one_sided
from kmgen.checks.suggestions import Suggestions
from kmgen.core import paths
from kmgen.core.edit import Content, Edit, modify
from kmgen.core.errors import UnsafeEditError, Warn
from kmgen.core.text import NotTextError, decode
from kmgen.generate import writer
from kmgen.git.history import author_names, former_names
from kmgen.graph.graph import Graph
from kmgen.notes.conversion import to_utf8
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.links import rewriter
from kmgen.notes.note import NUMBER, Link, Note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


def repair(workspace: Workspace, warn: Warn) -> dict[str, Content]:
    """Apply every repair, and return the new content of each file that changed."""
    with writer.writing(workspace):
        changes = _convert_to_utf8(Graph.load(workspace), warn)
        changes |= writer.apply(workspace, _link_repairs(Graph.load(workspace), warn), warn)
        graph = Graph.load(workspace)
        changes |= writer.apply(workspace, _supersede_repairs(graph), warn)
        return changes | update.refresh(graph, warn) if changes else {}


def _convert_to_utf8(graph: Graph, warn: Warn) -> dict[str, Content]:
    workspace = graph.workspace
    suspects = [
        path
        for path, note in graph.documents.items()
        if (note.is_legacy or not note.editable) and _needs_conversion(graph, note)
    ]
    authors = author_names(workspace.repo) if suspects and workspace.repo else set()
    encodings = {}

    def conversion(path: str) -> Edit:
        def convert(data: bytes) -> bytes:
            converted, encodings[path] = to_utf8(data, authors)
            return converted

        return modify(path, convert)

    changes = writer.apply(workspace, map(conversion, suspects), warn)
    for path in changes:
        warn(
            f"Converted {workspace.display_path(path)} from {encodings[path]} to UTF-8. Review it."
        )
    return changes


def _needs_conversion(graph: Graph, note: Note) -> bool:
    try:
        text = decode(graph.snapshot.content(note.path) or b"")
    except NotTextError:
        return True
    lines = (each.line for each in note.findings if each.rule == "not-utf8")
    return text.is_legacy and all(_is_enabled(graph, note, line, "not-utf8") for line in lines)


def _is_enabled(graph: Graph, note: Note, line: int, rule: str) -> bool:
    return graph.config.rules.get(rule) != "off" and (line, rule) not in note.allowed


def _supersede_repairs(graph: Graph) -> Iterator[Edit]:
    for old, new, edge in one_sided(graph):
        if _is_enabled(graph, graph.notes[edge.source], edge.link.line, "one-sided-supersede"):
            both = supersede_edits(graph, graph.notes[old], graph.notes[new])
            yield from (e for e in both if e.path != edge.source and graph.notes[e.path].editable)


def _link_repairs(graph: Graph, warn: Warn) -> Iterator[Edit]:
    broken = [n for n in graph.documents.values() if n.editable and any(_repairable(graph, n))]
    if not broken:
        return
    finder = _MovedFileFinder(
        graph, former_names(graph.workspace.repo) if graph.workspace.repo else {}
    )
    for path, data in graph.snapshot.contents(note.path for note in broken).items():
        note = relinking.parse(graph, path, data)
        try:
            text = editable_text(data).content
            splices = [
                rewriter.set_path(text, link, path, target)
                if link.place
                else relinking.name_splice(graph, text, link, path, target)
                for link in _repairable(graph, note)
                if (target := finder.target_of(note, link))
            ]
            yield relinking.splice_edit(path, data, splices)
        except UnsafeEditError as error:
            warn(f"{note.path} was left as it is: {error}.")


def _repairable(graph: Graph, note: Note) -> Iterator[Link]:
    for link in broken_links(graph, note):
        can_move = link.start >= 0 and link.form != NUMBER
        if can_move and _is_enabled(graph, note, link.line, "broken-link"):
            yield link


class _MovedFileFinder:
    def __init__(self, graph: Graph, current_paths: Mapping[str, str | None]) -> None:
        self._graph, self._current_paths = graph, current_paths
        self._suggestions = Suggestions(graph)
        self._by_old_stem: dict[str, set[str]] = {}
        self._old_folders: dict[str, list[str]] = {}
        for old, new in current_paths.items():
            if new in graph.documents:
                self._by_old_stem.setdefault(paths.stem_of(old).casefold(), set()).add(new)
                self._old_folders.setdefault(new, []).append(paths.folder_of(old))

    def target_of(self, note: Note, link: Link) -> str | None:
        if not link.place:
            found = self._by_old_stem.get(paths.stem_of(link.target).casefold(), set())
            return min(found) if len(found) == 1 else None
        # Either the target moved, or the note did and its links are relative to its old folder.
        old_folders = self._old_folders.get(note.path, [])
        for place in (link.place, *(paths.join(folder, link.target) for folder in old_folders)):
            now = self._current_paths.get(place, place)
            if now is None:
                return None
            if self._graph.snapshot.exists(now):
                return now
        # Without history, use the only file of that name in the notes folder.
        same = self._suggestions.with_name(paths.name_of(link.place))
        return same[0] if len(same) == 1 and same[0] in self._graph.files else None
