"""The collections that a command works on, with their repository and config."""

import contextlib
import os
import zlib
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.cache import Cache, first_usable, user_cache_folder
from kmgen.core.config import Config
from kmgen.core.errors import KmgenError
from kmgen.core.files import locked
from kmgen.git import refs
from kmgen.git.repo import Repo
from kmgen.git.snapshot import StoredSnapshot
from kmgen.git.worktree import WorkTree
from kmgen.workspace.collection import PROJECT, Collection, Source


class Workspace(NamedTuple):
    root: str
    """What paths are relative to: the repository's root, or else the folder that kmgen ran in."""
    collections: tuple[Collection, ...]
    config: Config
    repo: Repo | None
    start: str = ""
    """The folder that typed paths are relative to. Empty means `root`."""
    is_discovered: bool = False
    """Whether kmgen found the collections itself."""
    staged_lock: bytes | None = None
    """In a commit, kmgen.lock as it is staged. Otherwise it is read from the work tree."""

    @property
    def home(self) -> Collection:
        """The first collection, which holds the lessons, `MEMORY.md`, `rules.md` and `me.md`."""
        return self.collections[0]

    @property
    def dirs(self) -> tuple[str, ...]:
        return tuple(collection.dir for collection in self.collections)

    def collection_of(self, path: str) -> Collection:
        """Return the innermost collection that contains a path, or else the home collection."""
        if self.config.sources and (name := self.source_of(path)):
            return Collection(f"{name}:", name)
        if len(self.collections) == 1:
            return self.home
        around = (each for each in self.collections if each.contains(path))
        return max(around, key=lambda each: len(each.dir), default=self.home)

    def source_of(self, path: str) -> str:
        """Return the source that a path or a `NAME:ADR-7` names, or nothing."""
        name, colon, rest = path.partition(":")
        if not (colon and self.config.sources) or "/" in name:
            return ""
        # Only a source's files have such paths, so hundreds of sources need no search.
        is_known = rest[:1] == "/" or any(each.name == name for each in self.config.sources)
        return name if is_known else ""

    def sources(self) -> tuple[Source, ...]:
        """Return the sources as they are pinned and cached now."""
        if not (self.config.sources and self.repo):
            return tuple(Source(each, "", "") for each in self.config.sources)
        from kmgen.workspace.pins import pinned_sources

        return pinned_sources(self.repo, self.config.sources, self.staged_lock)

    def sources_key(self) -> object:
        """Return the part of a cache key that a result which includes the sources needs."""
        if not (self.config.sources and self.repo):
            return None
        # The remote, which names this repository, is in git's config.
        changed = os.stat(os.path.join(self.repo.common_dir, "config")).st_mtime_ns
        return self.sources(), self.config.name or changed

    def with_dirs(self, *dirs: str) -> "Workspace":
        return self._replace(collections=tuple(self.home._replace(dir=each) for each in dirs))

    def renamed(self, name: str) -> "Workspace":
        return self._replace(collections=tuple(c._replace(name=name) for c in self.collections))

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def display_path(self, path: str) -> str:
        """Return a path for output, which is absolute outside the current project."""
        if self.source_of(path):
            return path.replace(":/", ":", 1)
        return path if self.home.name == PROJECT else self.absolute(path).replace(os.sep, "/")

    def display_dirs(self) -> str:
        return ", ".join(self.display_path(each) or "." for each in self.dirs)

    def holds(self, path: str) -> bool:
        """Return whether a path is in one of the collections."""
        return self.collection_of(path).contains(path) and not self.source_of(path)

    def path_of(self, given: str) -> str:
        """Convert a path typed by the user, relative to `start`, to a workspace path."""
        folder, name = os.path.split(os.path.normpath(os.path.join(self.root, self.start, given)))
        absolute = os.path.join(os.path.realpath(folder), name)
        try:
            return paths.join("", os.path.relpath(absolute, self.root).replace(os.sep, "/"))
        except ValueError:
            raise KmgenError(
                f"{given} is not on the same drive as {self.root}. Run kmgen from that drive."
            ) from None

    def require_repo(self, purpose: str) -> Repo:
        if self.repo is None:
            raise KmgenError(f"{purpose} needs a git repository. Run `git init` first.")
        return self.repo

    def work_tree(self, *, ignored: bool = False) -> WorkTree:
        return WorkTree(self.root, self.dirs, self.repo, ignored=ignored)

    def stored(self, commit: str | None = None) -> StoredSnapshot:
        """Return a snapshot of a commit, or else of the index."""
        return StoredSnapshot(self.require_repo("This"), self.dirs, commit)

    def cache_folder(self) -> str | None:
        """Return this workspace's private cache folder, or None if none is writable."""
        label = f"{zlib.crc32(os.fsencode(self.absolute(self.home.dir))):08x}"
        in_git = [os.path.join(self.repo.git_dir, "kmgen")] if self.repo else []
        base = first_usable(*in_git, user_cache_folder())
        return base and first_usable(os.path.join(base, label))

    def cache(self, name: str, key: object = None) -> Cache:
        return Cache(self.cache_folder(), name, (self.root, self.dirs, key))

    def lock(self, name: str) -> contextlib.AbstractContextManager[None]:
        """Return a named inter-process lock. It does nothing if there is no cache folder."""
        folder = self.cache_folder()
        return locked(os.path.join(folder, name)) if folder else contextlib.nullcontext()

    def hooks_rebuild(self) -> bool:
        return self.config.rebuild != "never" and self.rebuilds_here()

    def rebuilds_here(self) -> bool:
        """Return whether the `rebuild` setting allows rebuilding on the current branch."""
        if self.config.rebuild != "default-branch" or self.repo is None:
            return True
        return refs.current_branch(self.repo) == refs.default_branch(self.repo)
