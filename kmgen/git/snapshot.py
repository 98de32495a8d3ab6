"""One interface for reading files from the index, a commit or the work tree."""

import abc
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.edit import Content
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git.content import TOO_LARGE, Unreadable
from kmgen.git.filters import Conversion, Filters
from kmgen.git.repo import Repo, as_bytes, as_text

SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_MAX_CACHED_FILES = 12
_EMPTY_MARKDOWN = rb"100644 (?:e69de29bb2d1d643|473a0f4c3be8a936)[^\0]*\.(?i:md|markdown|mdx)\0"


class Listing(NamedTuple):
    """The files in a snapshot's notes folders."""

    versions: dict[str, str]
    """For each regular file, a string that changes whenever its bytes do."""
    symlinks: frozenset[str] = frozenset()
    untracked: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    submodules: frozenset[str] = frozenset()
    """Submodules and other nested repositories, whose files are not listed."""
    converted: Mapping[str, Conversion] = {}
    """The files that git converts on checkout."""


class Snapshot(abc.ABC):
    """A view of the repository. The notes folders are listed, but any file can be read."""

    filters: Filters

    @property
    @abc.abstractmethod
    def listing(self) -> Listing: ...

    @property
    @abc.abstractmethod
    def all_paths(self) -> frozenset[str]:
        """Every file in the repository that git does not ignore."""

    @abc.abstractmethod
    def read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        """Yield each wanted file that exists with its content, in any order."""

    @abc.abstractmethod
    def exists(self, path: str) -> bool:
        """Return whether a file or folder has exactly this name."""

    @abc.abstractmethod
    def leaves_repo(self, symlink: str) -> bool: ...

    @property
    def commit(self) -> str | None:
        """The commit that this shows, or None for the index and the work tree."""
        return None

    @property
    def fingerprint(self) -> tuple[int, int]:
        """A value that changes whenever anything in the notes folders does."""
        return checksums(repr(self.listing.versions).encode())

    def contents(self, wanted: Iterable[str]) -> dict[str, bytes]:
        return {path: data for path, data in self.read(wanted) if isinstance(data, bytes)}

    def content(self, path: str) -> Content:
        return self.contents([path]).get(path)


class StoredSnapshot(Snapshot):
    """The index, or a commit when one is given."""

    def __init__(self, repo: Repo, folders: Sequence[str], commit: str | None = None) -> None:
        self._repo, self._dirs, self._commit = repo, folders, commit
        self.filters = Filters(repo)
        self._recently_read: dict[str, bytes | Unreadable] = {}

    @property
    def commit(self) -> str | None:
        return self._commit

    def _list(self, *pathspec: str) -> bytes:
        if self._commit:
            return self._repo.run("ls-tree", "-r", "-z", self._commit, "--", *pathspec)
        return self._repo.run("ls-files", "-s", "-z", "--", *pathspec)

    @cached_property
    def _folder_rows(self) -> bytes:
        return self._list(*(each or "." for each in self._dirs))

    def _entries(self, rows: bytes) -> dict[str, str]:
        """Map each path to its mode and blob id."""
        text = as_text(rows)
        if self._commit:
            pairs = (row.split("\t", 1) for row in text.split("\0")[:-1])
            return {path: info[:7] + info.rpartition(" ")[2] for info, path in pairs}
        # Rows of the index have fixed columns: mode, id, stage, a tab, the path.
        tab = text.find("\t")
        return {row[tab + 1 :]: row[: tab - 2] for row in text.split("\0")[:-1]}

    @cached_property
    def _in_folder(self) -> dict[str, str]:
        entries = self._entries(self._folder_rows)
        has_empty = not self._commit and re.search(_EMPTY_MARKDOWN, self._folder_rows)
        return _without_intent_to_add(self._repo, entries) if has_empty else entries

    @cached_property
    def _everywhere(self) -> dict[str, str]:
        if "" in self._dirs:
            return self._in_folder
        if self._commit:
            return self._entries(self._list())
        rest = ("ls-files", "-s", "-z", "--", *(f":(exclude,literal){each}" for each in self._dirs))
        rows = self._repo.run(*rest, env={"GIT_LITERAL_PATHSPECS": "0"})
        return self._in_folder | self._entries(rows)

    @cached_property
    def listing(self) -> Listing:
        entries = self._in_folder
        versions = {path: entry[7:] for path, entry in entries.items() if entry[1] == "0"}
        others = entries.keys() - versions.keys() if len(versions) < len(entries) else ()
        symlinks, submodules = (
            frozenset(path for path in others if entries[path][:6] == mode)
            for mode in (SYMLINK_MODE, SUBMODULE_MODE)
        )
        # Ask in the same process about the indexes that a commit may create.
        folders = {path.rpartition("/")[0] for path in versions}
        self.filters.of([*versions, *(paths.join(each, "README.md") for each in folders)])
        converted = self.filters.of(versions)
        versions |= self.filters.versions(versions, converted)
        return Listing(versions, symlinks, submodules=submodules, converted=converted)

    @property
    def fingerprint(self) -> tuple[int, int]:
        return checksums(self._folder_rows + "".join(self._repo.fetched_packs).encode())

    def has_files_in(self, folder: str) -> bool:
        """Return whether a notes folder holds anything. Unlike `listing`, it starts no process."""
        name = as_bytes(f"\t{folder}")
        return not folder or any(name + end in self._folder_rows for end in (b"/", b"\0"))

    def after_staging(self, blobs: Mapping[str, str | None]) -> "StoredSnapshot":
        """Return the index after staging these blobs, without running git for a few edits."""
        after, rows = StoredSnapshot(self._repo, self._dirs), self._folder_rows
        for path, blob in blobs.items():
            if paths.is_within_any(path, self._dirs):
                if not (blob and path in self._in_folder and len(blobs) <= _MAX_CACHED_FILES):
                    return after
                rest = as_bytes(f" 0\t{path}\0")
                rows = rows.replace(self._in_folder[path][7:].encode() + rest, blob.encode() + rest)
        after._folder_rows = rows
        return after

    @cached_property
    def all_paths(self) -> frozenset[str]:
        return frozenset(self._everywhere)

    def _entry(self, path: str) -> str:
        inside = paths.is_within_any(path, self._dirs)
        return (self._in_folder if inside else self._everywhere).get(path, "")

    def mode(self, path: str) -> str | None:
        return self._entry(path)[:6] or None

    def read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        blobs = {path: entry[7:] for path in wanted if (entry := self._entry(path))[:3] == "100"}
        listed = any(paths.is_within_any(path, self._dirs) for path in blobs)
        converted = self.listing.converted if listed else {}
        if len(blobs) > _MAX_CACHED_FILES:
            return self.filters.read(blobs, converted)
        # A commit reads the same few files to parse, scan and stamp them, so keep them.
        kept = self._recently_read if len(self._recently_read) <= _MAX_CACHED_FILES else {}
        kept.update(self.filters.read({p: b for p, b in blobs.items() if p not in kept}, converted))
        self._recently_read = kept
        return ((path, kept[path]) for path in blobs)

    def exists(self, path: str) -> bool:
        if self._entry(path) or path in self._folders_near(path):
            return True
        for folder in self._dirs if self._in_folder else ():
            if paths.is_within(path, folder):
                return self._is_behind_a_link(path, paths.folder_of(folder))
        return self._is_behind_a_link(path, "")

    def _is_behind_a_link(self, path: str, top: str) -> bool:
        """Return whether a path is under a symlink or submodule, where it may exist unseen."""
        while (path := paths.folder_of(path)) != top:
            if self.mode(path) in (SYMLINK_MODE, SUBMODULE_MODE):
                return True
        return False

    def _folders_near(self, path: str) -> set[str]:
        return self._own_folders if paths.is_within_any(path, self._dirs) else self._folders

    @cached_property
    def _own_folders(self) -> set[str]:
        return folders_of(self._in_folder)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._everywhere)

    def leaves_repo(self, symlink: str) -> bool:
        [data] = self._repo.read_blobs([self._entry(symlink)[7:]], MAX_FILE_BYTES)
        target = as_text(data) if isinstance(data, bytes) else ""
        if target.startswith(("/", "\\")) or target[1:2] == ":":
            return True
        return not paths.is_within(paths.join(paths.folder_of(symlink), target), "")


class Overlay(Snapshot):
    """A snapshot with some changes applied in memory."""

    def __init__(
        self, base: Snapshot, folders: Sequence[str], changes: Mapping[str, Content]
    ) -> None:
        self._base, self._dirs, self._changes = base, folders, changes
        self.filters = base.filters

    @cached_property
    def listing(self) -> Listing:
        versions = dict(self._base.listing.versions)
        for path, data in self._changes.items():
            if data is None:
                versions.pop(path, None)
            elif paths.is_within_any(path, self._dirs):
                versions[path] = repr((len(data), checksums(data)))
        base = self._base.listing
        untracked = base.untracked | (versions.keys() - base.versions.keys())
        converted = {**base.converted, **self.filters.of(versions.keys() - base.versions.keys())}
        return base._replace(versions=versions, untracked=untracked, converted=converted)

    @cached_property
    def all_paths(self) -> frozenset[str]:
        gone = {path for path, data in self._changes.items() if data is None}
        return self._base.all_paths.union(self._changes) - gone

    def read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        wanted = list(wanted)
        yield from self._base.read(path for path in wanted if path not in self._changes)
        for path in wanted:
            if (data := self._changes.get(path)) is not None:
                yield path, data if len(data) <= MAX_FILE_BYTES else TOO_LARGE

    def exists(self, path: str) -> bool:
        if path in self._changes:
            return self._changes[path] is not None
        return self._base.exists(path)

    def leaves_repo(self, symlink: str) -> bool:
        return self._base.leaves_repo(symlink)


def _without_intent_to_add(repo: Repo, entries: dict[str, str]) -> dict[str, str]:
    """Drop the entries made by `git add -N`, which are not committed."""
    for path in repo.records("diff-files", "-z", "--name-only", "--diff-filter=A"):
        entries.pop(path, None)
    return entries


def folders_of(files: Iterable[str]) -> set[str]:
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder not in folders:
            folders.add(folder)
            folder = paths.folder_of(folder)
    return folders


def checksums(data: bytes) -> tuple[int, int]:
    return zlib.crc32(data), zlib.adler32(data)


def content_version(data: bytes) -> str:
    import hashlib

    return hashlib.blake2b(data, digest_size=20).hexdigest()
