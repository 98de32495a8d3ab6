"""The files on disk, as a snapshot. Works with or without a repository."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from kmgen.core import paths
from kmgen.core.files import changed_within
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git.content import TOO_LARGE, Unreadable
from kmgen.git.filters import UNCONVERTED, Filters
from kmgen.git.repo import Repo, as_text
from kmgen.git.snapshot import (
    SUBMODULE_MODE,
    Listing,
    Snapshot,
    checksums,
    content_version,
    folders_of,
)

_SKIPPED_FOLDERS = (".git", ".kmgen", "node_modules", ".venv")
_SECOND = 1_000_000_000


class WorkTree(Snapshot):
    def __init__(
        self, root: str, folders: Sequence[str], repo: Repo | None, *, ignored: bool = False
    ) -> None:
        """With `ignored`, files that git ignores are listed too."""
        self._root, self._dirs, self._repo, self._with_ignored = root, folders, repo, ignored
        self._pathspec = [folder or "." for folder in folders]
        self.filters = Filters(repo)
        self._names_in = cache(lambda folder: set(os.listdir(f"{root}{os.sep}{folder}")))

    @cached_property
    def _rows(self) -> bytes:
        """The output of `git ls-files`, whose stat cache shows which files match their blobs."""
        if self._repo is None:
            return b""
        query = ("ls-files", "-z", "-v", "-s", "-c", "-m", "-o", "--exclude-standard")
        return self._repo.run(*query, "--", *self._pathspec)

    @cached_property
    def _scan(self) -> tuple[Listing, dict[str, str]]:
        """The listing, and the blob ids of files that a sparse checkout omits."""
        versions: dict[str, str] = {}
        sparse: dict[str, str] = {}
        untracked, unsure, submodules = set(), set(), set()
        for row in as_text(self._rows).split("\0")[:-1]:
            if row[0] == "?":
                untracked.add(row[2:])
                continue
            info, _, path = row.partition("\t")
            if info.startswith("H 100"):
                versions[path] = info[9:-2]
            elif info.startswith("S 100") and not os.path.lexists(self.absolute(path)):
                versions[path] = sparse[path] = info[9:-2]
            elif info.startswith(SUBMODULE_MODE, 2):
                submodules.add(path)
            else:
                unsure.add(path)
        submodules.update(path[:-1] for path in untracked if path.endswith("/"))
        ignored = self._ignored()
        converted = self.filters.of([*versions, *unsure, *untracked, *ignored])
        # A blob's id does not name the bytes of a file that git converted.
        unsure |= converted.keys() - sparse.keys()
        versions |= self.filters.versions(sparse, converted)
        symlinks = set()
        for path in sorted(unsure | untracked | ignored) if self._repo else self._walk():
            version = self._version(path)
            if version:
                versions[path] = f"{version}{converted.get(path, '')}"
            else:
                versions.pop(path, None)
                if os.path.islink(self.absolute(path)):
                    symlinks.add(path)
        listing = Listing(versions, frozenset(symlinks), frozenset(untracked), ignored)
        return listing._replace(submodules=frozenset(submodules), converted=converted), sparse

    @property
    def listing(self) -> Listing:
        return self._scan[0]

    @property
    def sparse_paths(self) -> Iterable[str]:
        return self._scan[1]

    @property
    def fingerprint(self) -> tuple[int, int]:
        rows = b"\0" + self._rows
        clean = (
            self._repo
            and not self._with_ignored
            and rows.count(b"\0H 100") == rows.count(b"\0") - 1
            and not self.filters.of(re.findall("\t([^\0]*)", as_text(rows)))
        )
        if clean:
            return checksums(rows)
        packs = self._repo and self._repo.fetched_packs
        return checksums(repr((self.listing.versions, packs)).encode())

    def _ignored(self) -> frozenset[str]:
        if not (self._repo and self._with_ignored):
            return frozenset()
        query = ("ls-files", "-z", "-o", "-i", "--exclude-standard", "--", *self._pathspec)
        return frozenset(filter(paths.is_document, self._repo.records(*query)))

    def _walk(self) -> Iterator[str]:
        pending = [folder for folder in self._dirs if os.path.isdir(self.absolute(folder))]
        while pending:
            folder = pending.pop()
            with os.scandir(self.absolute(folder)) as entries:
                for entry in entries:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    if not entry.is_dir(follow_symlinks=False):
                        yield path
                    elif entry.name not in _SKIPPED_FOLDERS:
                        pending.append(path)

    def _version(self, path: str) -> str | None:
        try:
            info = os.lstat(self.absolute(path))
        except OSError:
            return None
        if not stat.S_ISREG(info.st_mode):
            return None
        # A file written within the clock's last tick could change again and keep its times.
        tick = _SECOND // 50 if info.st_mtime_ns % _SECOND else 2 * _SECOND
        if changed_within(info, tick) and isinstance(data := self._read_file(path), bytes):
            return content_version(data)
        return f"{info.st_mtime_ns}-{info.st_ctime_ns}-{info.st_size}-{info.st_ino}"

    def absolute(self, path: str) -> str:
        return f"{self._root}{os.sep}{path}"

    @cached_property
    def all_paths(self) -> frozenset[str]:
        if self._repo is None:
            return frozenset(self.listing.versions)
        listed = self._repo.records("ls-files", "-z", "-t", "-c", "-d", "-o", "--exclude-standard")
        deleted = {row[2:] for row in listed if row[0] == "R"}
        return frozenset(row[2:] for row in listed) - deleted

    def read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        absent, wanted = [], list(wanted)
        converted = self.filters.of([p for p in wanted if paths.is_within_any(p, self._dirs)])
        for path in wanted:
            data = self._read_file(path)
            if data is None:
                absent.append(path)
            elif isinstance(data, bytes):
                yield path, converted.get(path, UNCONVERTED).read(data)
            else:
                yield path, data
        if absent and self._repo:
            sparse = self._scan[1]
            yield from self.filters.read({p: sparse[p] for p in absent if p in sparse}, converted)

    def _read_file(self, path: str) -> bytes | Unreadable | None:
        absolute = self.absolute(path)
        try:
            info = os.lstat(absolute)
            if not stat.S_ISREG(info.st_mode):
                return None
            if info.st_size > MAX_FILE_BYTES:
                return TOO_LARGE
            with open(absolute, "rb", buffering=0) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return Unreadable(f"It could not be opened: {error.strerror}. Check its permissions.")

    def exists(self, path: str) -> bool:
        if path in self.listing.versions:
            return True
        if self._on_disk(path):
            return True
        return self._repo is not None and (
            path in self.all_paths or path in self._folders or self._is_in_absent_submodule(path)
        )

    def _is_in_absent_submodule(self, path: str) -> bool:
        """Return whether a path is in a submodule that is not checked out, as in CI."""
        return any(
            os.path.isdir(folder := self.absolute(each)) and not os.listdir(folder)
            for each in folders_of([path]) & self.all_paths
        )

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self.all_paths)

    def _on_disk(self, path: str) -> bool:
        """Return whether a path exists. Case-sensitive on every system, like git hosts."""
        try:
            if not os.path.lexists(self.absolute(path)):
                return False
            while path and (name := paths.name_of(path)) != "..":
                path = paths.folder_of(path)
                if name.isascii() and name not in self._names_in(path):
                    return False
        except (OSError, ValueError):
            return False
        return True

    def leaves_repo(self, symlink: str) -> bool:
        folders = ["", *(() if self._repo else self._dirs)]
        bounds = (os.path.join(os.path.realpath(self.absolute(each)), "") for each in folders)
        return not os.path.realpath(self.absolute(symlink)).startswith(tuple(bounds))
