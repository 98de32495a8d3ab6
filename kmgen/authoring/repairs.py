"""`check --fix`: convert notes to UTF-8, and repair moved links and one-sided supersedes."""

from collections.abc import Iterator, Mapping

from kmgen.authoring import relinking
from kmgen.authoring.lifecycle import supersede_edits
from kmgen.authoring.reading import parse_note
from kmgen.checks.rules.broken_link import broken_links
from kmgen.checks.rules.one_sided_supersede import is_fixable, one_sided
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
        changes |= _complete_supersedes(graph, warn)
        return changes | update.refresh(graph, warn) if changes else {}


def _convert_to_utf8(graph: Graph, warn: Warn) -> dict[str, Content]:
    workspace = graph.workspace
    suspects = [
        path
        for path, note in graph.documents.items()
        if (note.is_legacy or not note.editable)
        and paths.is_markdown(note.path)
        and _needs_conversion(graph, note)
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


def _complete_supersedes(graph: Graph, warn: Warn) -> dict[str, Content]:
    """Write the missing side of each unqualified supersede, and print what it now says."""
    edits, messages, shown = [], [], graph.workspace.display_path
    for old, new, (source, silent, link) in one_sided(graph):
        is_enabled = _is_enabled(graph, graph.notes[source], link.line, "one-sided-supersede")
        if is_enabled and graph.notes[silent].editable and is_fixable(graph, old, new):
            both = supersede_edits(graph, graph.notes[old], graph.notes[new])
            edits += [edit for edit in both if edit.path == silent]
            was = graph.notes[old].status or "no status"
            retires = "now says that it is" if was == "superseded" else f"{was} ->"
            change = f"{retires} superseded by" if silent == old else "now says that it supersedes"
            reason = f"as {shown(source)}:{link.line} states"
            messages.append((silent, f"{shown(silent)}: {change} {shown(source)}, {reason}."))
    changes = writer.apply(graph.workspace, edits, warn)
    for path, message in messages:
        if path in changes:
            warn(message)
    return changes


def _link_repairs(graph: Graph, warn: Warn) -> Iterator[Edit]:
    broken = [n for n in graph.documents.values() if n.editable and any(_repairable(graph, n))]
    if not broken:
        return
    finder = _MovedFileFinder(
        graph, former_names(graph.workspace.repo) if graph.workspace.repo else {}
    )
    for path, data in graph.snapshot.contents(note.path for note in broken).items():
        note = parse_note(graph, path, data)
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
            for splice in splices:
                was = text[splice.start : splice.end]
                warn(f"{graph.workspace.display_path(path)}: link `{was}` -> `{splice.new}`.")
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
