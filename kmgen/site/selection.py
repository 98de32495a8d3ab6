"""What may be published. Everything that the site shows is drawn from here."""

import re
from functools import cache, cached_property

from kmgen.core import paths
from kmgen.core.text import NotTextError, decode
from kmgen.git.snapshot import folders_of
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.names import kind_of_folder, role_by_name
from kmgen.notes.note import GUIDE, INDEX, TEMPLATE, Note


class Selection:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.notes = {path: note for path, note in graph.shared.items() if self._is_fit(note)}

    def is_side_page(self, path: str) -> bool:
        """A README or a guide: published as an introduction, or when a page links to it."""
        document = self._graph.documents.get(path)
        return bool(document and document.role in (INDEX, GUIDE) and self._is_fit(document))

    def may_name(self, path: str) -> bool:
        """Whether a page may lead to this file or folder, in the site or on the repo's host."""
        graph = self._graph
        if path in graph.documents:
            return path in self.notes or self.is_side_page(path)
        if path and graph.snapshot.leaves_repo(path):
            return False
        if paths.is_within(path, graph.workspace.home.dir) and (
            not graph.members.includes(path) or self._is_private(path)
        ):
            return False
        return (
            graph.workspace.repo is None
            or path in graph.snapshot.all_paths
            or path in self._folders
        )

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._graph.snapshot.all_paths)

    def _is_fit(self, document: Note) -> bool:
        if document.draft or self._is_private(document.path):
            return False
        if document.kind == "session" and not self._graph.config.site_sessions:
            return False
        return document.editable or self.has_harmless_yaml_error(document)

    def _is_private(self, path: str) -> bool:
        graph = self._graph
        if graph.members.is_private(path) or graph.members.is_private(f"{path}/"):
            return True
        inner = paths.below(path, graph.workspace.home.dir)
        in_sessions = any(map(_is_for_sessions, inner.split("/")[:-1]))
        if in_sessions and not graph.config.site_sessions:
            return True
        return (
            path not in graph.documents and role_by_name(path, graph.workspace.home.dir) == TEMPLATE
        )

    def has_harmless_yaml_error(self, document: Note) -> bool:
        """Bad YAML in a closed header, which can't have been meant to keep the note back."""
        if any(each.rule in ("invalid-block", "unreadable-file") for each in document.findings):
            return False
        try:
            text = decode(self._graph.snapshot.content(document.path) or b"").content
        except NotTextError:
            return False
        front_matter = text[: read_front_matter(text).body_start]
        return bool(front_matter) and not re.search(r"(?i)\bdraft\W*[:=]|\bsession\b", front_matter)


@cache
def _is_for_sessions(folder_name: str) -> bool:
    return kind_of_folder(folder_name) == "session"
