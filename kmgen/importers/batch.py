"""Write many nodes at once, skipping those that are invalid or already imported."""

import datetime
import functools
from collections.abc import Iterable

from kmgen.authoring import prose
from kmgen.authoring.compose import compose
from kmgen.authoring.create import apply_checked
from kmgen.authoring.nodes import GraphEdge, GraphNode, draft_for, relation_type, source_key
from kmgen.authoring.placement import folder_for
from kmgen.authoring.reading import load_with_ignored
from kmgen.authoring.relations import front_matter_link
from kmgen.core import paths
from kmgen.core.edit import Content, Edit, create
from kmgen.core.errors import KmgenError, RejectedError, UnsafeEditError
from kmgen.core.yaml_writer import Value
from kmgen.generate import writer
from kmgen.importers.report import Report
from kmgen.notes.front_matter_edit import add_to_list
from kmgen.sensitive.scanner import REDACTED, Patterns, mask


def write_nodes(
    report: Report, origin: str, nodes: Iterable[GraphNode], relations: list[GraphEdge]
) -> None:
    """Write the nodes as notes. Both ends of each relation must be ids in `nodes`."""
    with writer.writing(report.workspace):
        batch = _Batch(report, origin)
        for node in nodes:
            batch.add(node)
        batch.write(relations)


class _Batch:
    def __init__(self, report: Report, origin: str) -> None:
        self._report, self._origin = report, origin
        self._graph = load_with_ignored(report.workspace)
        documents = self._graph.documents
        self._by_source = {note.source: path for path, note in documents.items() if note.source}
        self._taken = {path.casefold() for path in documents}
        # With folder and name settled here, composing needs only the templates, and is not slowed
        # by the number of notes.
        self._templates = self._graph.after(dict.fromkeys(self._graph.notes))
        self._folder = functools.cache(lambda name: folder_for(self._graph, "concept", name, ""))
        self._paths: dict[str, str] = {}
        self._new: dict[str, bytes] = {}

    def add(self, given: GraphNode) -> None:
        node = _masked(given, self._graph.config.patterns)
        if given.id in self._paths:
            self._skip(f"Node '{node.id}'", "an earlier node has the same id.")
        elif path := self._by_source.get(source_key(self._origin, node.id)):
            self._paths[given.id] = path
            self._report.known += 1
        else:
            try:
                self._paths[given.id] = path = self._compose(node)
            except KmgenError as error:
                self._skip(f"Node '{node.id}'", str(error))
                return
            if node != given:
                shown = self._report.workspace.display_path(path)
                self._report.warnings.append(f"{shown}: a secret or an address is now {REDACTED}.")

    def _compose(self, node: GraphNode) -> str:
        draft = draft_for(node, self._origin)._replace(folder=self._folder(node.category))
        path, data = compose(self._templates, draft, datetime.date.today().isoformat(), list)
        stem, copy = path.removesuffix(".md"), 1
        while path.casefold() in self._taken or self._graph.snapshot.exists(path):
            copy += 1
            path = f"{stem}-{copy}.md"
        self._taken.add(path.casefold())
        self._new[path] = data
        return path

    def write(self, relations: list[GraphEdge]) -> None:
        while self._new:
            edits = [create(path, data) for path, data in self._new.items()]
            edits += self._relation_edits(relations)
            try:
                written = apply_checked(self._graph, edits, self._report.warnings.append)
            except RejectedError as error:
                self._drop_rejected(error)
            else:
                self._report.created += self._new
                self._report.updated += sorted(written.keys() - self._new.keys())
                return

    def _drop_rejected(self, error: RejectedError) -> None:
        problems = {each.path: each for each in error.findings}
        rejected = {
            node_id: problem
            for node_id, path in self._paths.items()
            if path in self._new
            and (problem := problems.get(self._report.workspace.display_path(path)))
        }
        if not rejected:
            raise error
        for node_id, problem in rejected.items():
            del self._new[self._paths.pop(node_id)]
            self._skip(f"Node '{node_id}'", f"[{problem.rule}] {problem.message}")

    def _relation_edits(self, relations: list[GraphEdge]) -> list[Edit]:
        """Add the relations that involve a new note. Others may have been removed on purpose."""
        # A link needs only the paths, so the new notes' text is not parsed for it.
        graph = self._graph.after(dict.fromkeys(self._new, b""))
        items: dict[str, list[Value]] = {}
        for each in relations:
            source, target = self._paths.get(each.source), self._paths.get(each.target)
            if source and target and (source in self._new or target in self._new):
                name = front_matter_link(graph, source, graph.documents[target])
                item = {"type": relation_type(each.type), "target": name}
                items.setdefault(source, []).append(item)
        return [self._relate(path, listed) for path, listed in items.items()]

    def _relate(self, path: str, items: list[Value]) -> Edit:
        def change(old: Content) -> Content:
            try:
                return old and add_to_list(old, "relations", items)
            except UnsafeEditError as error:
                self._skip(f"The relations of {paths.name_of(path)}", f"{error}.")
                return old

        return Edit(path, change)

    def _skip(self, what: str, why: str) -> None:
        self._report.skipped.append(mask(f"{what}: {why}", secrets_only=True))


def _masked(node: GraphNode, patterns: Patterns) -> GraphNode:
    def clean(text: str) -> str:
        return prose.without_secrets(text, patterns)

    fields = {k: clean(v) if isinstance(v, str) else v for k, v in node.fields.items()}
    return node._replace(
        id=clean(node.id),
        title=clean(node.title),
        gist=clean(node.gist),
        notes=tuple(map(clean, node.notes)),
        governs=tuple(each for each in node.governs if clean(each) == each),
        tags=tuple(map(clean, node.tags)),
        fields=fields,
    )
