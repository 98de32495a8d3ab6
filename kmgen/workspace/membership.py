"""Decide which files belong to a workspace's collections."""

from kmgen.core import paths
from kmgen.core.files import TEMPORARY_SUFFIX
from kmgen.core.globs import Exclusions
from kmgen.workspace.workspace import Workspace

PRIVATE_NAMES = ("me.md", "chat-history/", "inbox/")
# Build output, and the personal notes of someone whose home folder is a repository.
_EXCLUDED_AT_ROOT = ("site/", ".kmgen/", ".kmgraph/")


class Membership:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._excluded = workspace, Exclusions(workspace.config.exclude)

    def includes(self, path: str) -> bool:
        """Return whether a file of any type is in a collection and not excluded."""
        collection = self._workspace.collection_of(path)
        if not collection.contains(path) or path.endswith(TEMPORARY_SUFFIX):
            return False
        inner = collection.relative(path)
        if not collection.dir and inner.startswith(_EXCLUDED_AT_ROOT):
            return False
        # People write `exclude` from the repository's root, and from the notes folder too.
        excluded = self._excluded.verdict(path) if self._excluded else False
        return not (self._excluded.matches(inner) if excluded is None else excluded)

    def is_document(self, path: str) -> bool:
        """Return whether a file is read as a note, an index, a template or a guide."""
        if not paths.is_document(path) or not self.includes(path):
            return False
        inner = f"/{self._workspace.collection_of(path).relative(path)}"
        return not ("/." in inner or "/node_modules/" in inner or "/chat-history/" in inner)

    def is_checked(self, path: str) -> bool:
        """Return whether rules check a file. At the repository root, only documents count."""
        in_folder = self._workspace.collection_of(path).dir
        return self.includes(path) if in_folder else self.is_document(path)

    def is_private(self, path: str) -> bool:
        collection = self._workspace.collection_of(path)
        if not collection.contains(path):
            return False
        inner = f"/{collection.relative(path)}"
        return inner.lower() == "/me.md" or inner.startswith("/inbox/") or "/chat-history/" in inner
