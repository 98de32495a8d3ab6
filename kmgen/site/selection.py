"""Decide which notes and files may be published."""

import re
from functools import cache, cached_property

from kmgen.core.text import text_or_empty
from kmgen.git.snapshot import folders_of
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.names import kind_of_folder, role_by_name
from kmgen.notes.note import GUIDE, INDEX, NOTE, TEMPLATE, Note


class Selection:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.notes = {
            path: note for path, note in graph.shared.items() if self._is_publishable(note)
        }

    def is_supporting_page(self, path: str) -> bool:
        """Return whether this is a README or guide that may be published."""
        document = self._graph.documents.get(path)
        return bool(document and document.role in (INDEX, GUIDE) and self._is_publishable(document))

    def may_link_to(self, path: str) -> bool:
        """Return whether a page may link to this path, in the site or on the repository's host."""
        graph = self._graph
        if path in graph.documents:
            return path in self.notes or self.is_supporting_page(path)
        if graph.workspace.source_of(path):
            return True
        if path and graph.snapshot.leaves_repo(path):
            return False
        if graph.workspace.holds(path) and (
            not graph.members.includes(path) or self._is_private(path)
        ):
            return False
        return (
            graph.workspace.repo is None
            or path in graph.snapshot.all_paths
            or path in self._folders
        )

    def is_withheld(self, path: str) -> bool:
        """Return whether a file in a collection is a draft or private. A template is neither."""
        graph, document = self._graph, self._graph.documents.get(path)
        if document and document.role == NOTE:
            return path not in self.notes
        if document and document.role != TEMPLATE:
            return not self._is_publishable(document)
        is_template = role_by_name(path, graph.workspace.collection_of(path).dir) == TEMPLATE
        return graph.members.is_private(path) or (self._is_private(path) and not is_template)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._graph.snapshot.all_paths)

    def _is_publishable(self, document: Note) -> bool:
        if document.draft or self._is_private(document.path):
            return False
        if document.kind == "session" and not self._graph.config.site_sessions:
            return False
        return document.is_parsed or self._has_harmless_yaml_error(document)

    def _is_private(self, path: str) -> bool:
        graph = self._graph
        if graph.members.is_private(path) or graph.members.is_private(f"{path}/"):
            return True
        collection = graph.workspace.collection_of(path)
        inner = collection.relative(path)
        in_sessions = any(map(_is_for_sessions, inner.split("/")[:-1]))
        if in_sessions and not graph.config.site_sessions:
            return True
        return path not in graph.documents and role_by_name(path, collection.dir) == TEMPLATE

    def _has_harmless_yaml_error(self, document: Note) -> bool:
        """Return whether the front matter is invalid but can't be marking the note as private."""
        if any(each.rule in ("invalid-block", "unreadable-file") for each in document.findings):
            return False
        text = text_or_empty(self._graph.snapshot.content(document.path))
        front_matter = text[: read_front_matter(text).body_start]
        return bool(front_matter) and not re.search(r"(?i)\bdraft\W*[:=]|\bsession\b", front_matter)


@cache
def _is_for_sessions(folder_name: str) -> bool:
    return kind_of_folder(folder_name) == "session"
