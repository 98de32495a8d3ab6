"""The git attributes that make a blob differ from its file: filters, `ident` and encodings.

Line endings need nothing here, because text is always read with LF.
"""

import codecs
import os
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from kmgen.core.edit import Content, Edit
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.git import content, settings
from kmgen.git.content import Unreadable
from kmgen.git.repo import GitError, Repo, as_bytes, as_records, as_text

_LFS = "lfs"
_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
_ENCRYPTING_NAMES = r"(?i)crypt|sops|vault|strongbox|gpg|cipher"
_PROBE = b"Is this sentence stored as it was written"


class Conversion(NamedTuple):
    """What git does to one file between its blob and the work tree."""

    driver: str = ""
    ident: bool = False
    encoding: str = ""

    def read(self, data: bytes) -> bytes | Unreadable:
        """Return the content of a working file, as UTF-8 if it has a declared encoding."""
        if reason := content.stand_in(data, filtered=self.driver not in ("", _LFS)):
            return reason
        if not self.encoding:
            return data
        try:
            bom, codec = self._codec(data)
            return data.removeprefix(bom).decode(codec).encode()
        except (UnicodeError, LookupError):
            return data

    def encode(self, text: bytes, like: bytes = b"") -> bytes:
        """Return UTF-8 text in the declared encoding, with the byte order of `like`."""
        if not self.encoding:
            return text
        try:
            bom, codec = self._codec(like)
            return bom + text.decode().encode(codec)
        except (UnicodeError, LookupError):
            raise UnsafeEditError(
                f"the new text can't be written in {self.encoding}, its `working-tree-encoding`"
            ) from None

    def on_working_file(self, edit: Edit) -> Edit:
        """Return the edit for a file as it is on disk."""

        def change(data: Content) -> Content:
            old = None if data is None else self.read(data)
            if isinstance(old, Unreadable):
                raise UnsafeEditError(old.reason[0].lower() + old.reason[1:-1])
            new = edit.change(old)
            if new == old:
                return data
            if data and old and self.encode(old, data) != data:
                raise UnsafeEditError(f"it is not in {self.encoding}, its `working-tree-encoding`")
            return new and self.encode(new, data or b"")

        return Edit(edit.path, change)

    def _codec(self, data: bytes) -> tuple[bytes, str]:
        name = codecs.lookup(self.encoding.upper().removesuffix("-BOM")).name
        if name in ("utf-16", "utf-32"):
            name += "-be" if data.startswith("\ufeff".encode(f"{name}-be")) else "-le"
        elif not self.encoding.upper().endswith("-BOM"):
            return b"", name
        return "\ufeff".encode(name), name


UNCONVERTED = Conversion()


class Filters:
    """The conversions in one repository. Answers are kept, so use it for one operation only."""

    def __init__(self, repo: Repo | None) -> None:
        self._repo = repo
        self._asked: set[str] = set()
        self._found: dict[str, Conversion] = {}
        self._encrypting: dict[str, bool] = {}

    def of(self, wanted: Collection[str]) -> dict[str, Conversion]:
        """Return the conversion of each path that has one. The paths need not exist."""
        # Sorted, because git reads a folder's attributes again whenever it returns to it.
        if self._repo and (new := [path for path in wanted if path not in self._asked]):
            self._found |= _conversions(self._repo, sorted(new))
            self._asked.update(new)
        found = self._found
        return {path: found[path] for path in wanted if path in found} if found else {}

    def encrypted(self, wanted: Collection[str]) -> set[str]:
        """Return the paths whose text is not stored in the clear."""
        found = self.of(wanted).items()
        return {path for path, each in found if each.driver and self._encrypts(each.driver, path)}

    def require_same_storage(self, moves: Mapping[str, str]) -> None:
        """Raise if a move would change a file's filter, which could decrypt it in silence."""
        found = self.of([*moves, *moves.values()])
        for old, new in moves.items():
            before, after = (found.get(path, UNCONVERTED).driver for path in (old, new))
            if before != after:
                raise KmgenError(
                    f"Only one of {old} and {new} is stored through the `{before or after}` "
                    "filter. Give both names the same `filter` in .gitattributes, then try again."
                )

    def versions(
        self, blobs: Mapping[str, str], converted: Mapping[str, Conversion]
    ) -> dict[str, str]:
        """Return a version for each blob whose content also depends on a filter."""
        filtered = {p: each for p, each in converted.items() if each.driver and p in blobs}
        versions = {
            p: f"{blobs[p]}{each}{self._setup(each.driver)}" for p, each in filtered.items()
        }
        in_lfs = {path: blobs[path] for path, each in filtered.items() if each.driver == _LFS}
        for path, data in self._blobs(in_lfs):
            if isinstance(data, bytes) and (file := self._lfs_file(data)):
                versions[path] += str(os.path.isfile(file))
        return versions

    def read(
        self, blobs: Mapping[str, str], converted: Mapping[str, Conversion]
    ) -> Iterator[tuple[str, bytes | Unreadable]]:
        """Yield the content of each path's blob, through its filter. Nothing is downloaded."""
        for path, data in self._blobs(blobs):
            if isinstance(data, Unreadable):
                yield path, data
                continue
            # The caller need not look up a file that is rarely filtered, such as a baseline.
            known = self.of([path]) if content.stand_in(data) else converted
            if (conversion := known.get(path, UNCONVERTED)).driver:
                yield path, self._smudge(path, blobs[path], data, conversion)
            else:
                yield path, content.stand_in(data) or data

    def store(self, path: str, data: bytes) -> str:
        """Write content as a blob, through the path's clean filter, and return its id."""
        assert self._repo
        conversion = self.of([path]).get(path, UNCONVERTED)
        if conversion.driver:
            return _hash_object(self._repo, conversion.encode(data), f"--path={path}")
        return _hash_object(self._repo, data, "--no-filters")

    def _blobs(self, blobs: Mapping[str, str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        if not (self._repo and blobs):
            return
        found = self._repo.read_blobs(blobs.values(), MAX_FILE_BYTES)
        missing = content.NOT_FETCHED if self._repo.fetched_packs else content.MISSING
        for path, data in zip(blobs, found, strict=True):
            if data is None:
                yield path, missing
            else:
                yield path, data if isinstance(data, bytes) else content.TOO_LARGE

    def _smudge(
        self, path: str, blob: str, data: bytes, conversion: Conversion
    ) -> bytes | Unreadable:
        assert self._repo
        # The smudge filter of Git LFS would download a missing object.
        if conversion.driver == _LFS:
            return self._read_lfs_object(data)
        if not self._setup(conversion.driver):
            return content.stand_in(data, filtered=True) or data
        try:
            data = self._repo.run("cat-file", "--filters", f"--path={path}", blob)
        except GitError:
            reason = f"Its `{conversion.driver}` filter failed. Repair it in git's config."
            return Unreadable(reason, skipped=True)
        return conversion.read(data) if len(data) <= MAX_FILE_BYTES else content.TOO_LARGE

    def _read_lfs_object(self, pointer: bytes) -> bytes | Unreadable:
        name = self._lfs_file(pointer)
        if name is None:  # It was committed without git-lfs.
            return pointer
        try:
            with open(name, "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError:
            return content.LFS_POINTER
        return data if len(data) <= MAX_FILE_BYTES else content.TOO_LARGE

    def _lfs_file(self, pointer: bytes) -> str | None:
        assert self._repo
        store = os.path.join(self._repo.common_dir, self._config.get("lfs.storage", "lfs"))
        name = content.lfs_object_id(pointer)
        return name and os.path.join(store, "objects", name[:2], name[2:4], name)

    @cached_property
    def _config(self) -> dict[str, str]:
        assert self._repo
        return dict(settings.matching(self._repo, r"^(filter\.|lfs\.storage$)"))

    def _setup(self, driver: str) -> int:
        """Return a checksum of a driver's commands, which is 0 if this clone defines none."""
        keys = (f"filter.{driver}.{name}" for name in ("clean", "smudge", "process"))
        return zlib.crc32(as_bytes("".join(self._config.get(key, "") for key in keys)))

    def _encrypts(self, driver: str, path: str) -> bool:
        if driver not in self._encrypting:
            self._encrypting[driver] = bool(re.search(_ENCRYPTING_NAMES, driver)) or (
                driver != _LFS and bool(self._setup(driver)) and self._encrypts_probe(path)
            )
        return self._encrypting[driver]

    def _encrypts_probe(self, path: str) -> bool:
        """Put a sentence through an unknown filter, and return whether it comes out unreadable."""
        import tempfile

        assert self._repo
        with tempfile.TemporaryDirectory() as folder:
            objects = {
                "GIT_OBJECT_DIRECTORY": folder,
                "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.path.join(self._repo.common_dir, "objects"),
            }
            scratch = self._repo.with_variables(objects)
            try:
                sentence = self._found[path].encode(_PROBE + b"\n")
                blob = _hash_object(scratch, sentence, f"--path={path}")
                return _PROBE not in scratch.run("cat-file", "blob", blob)
            except (GitError, UnsafeEditError):
                return True


def _hash_object(repo: Repo, data: bytes, option: str) -> str:
    return as_text(repo.run("hash-object", "-w", "--stdin", option, stdin=data)).strip()


def attributes(repo: Repo, wanted: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Return each path with the name and value of each git attribute that it has."""
    # Git refuses a path outside the repository.
    inside = (path for path in wanted if path != ".." and not path.startswith(("../", "/")))
    request = as_records(path for path in inside if "\0" not in path)
    query, env = ("check-attr", "-z", "--stdin", "--all"), {"GIT_FLUSH": "0"}
    try:
        answer = repo.run(*query, stdin=request, env=env)
    except GitError:
        if not repo.fetched_packs:
            raise
        # The index names a .gitattributes that was never fetched, so read only those on disk.
        env["GIT_INDEX_FILE"] = os.path.join(repo.git_dir, "no-index")
        answer = repo.run(*query, stdin=request, env=env)
    fields = as_text(answer).split("\0")
    return zip(fields[0::3], fields[1::3], fields[2::3], strict=False)


def _conversions(repo: Repo, wanted: Iterable[str]) -> dict[str, Conversion]:
    found: dict[str, dict[str, str]] = {}
    for path, name, value in attributes(repo, wanted):
        if name in _ATTRIBUTES and value != "unset":
            found.setdefault(path, {})[name] = value
    return {
        path: Conversion(each.get("filter", ""), "ident" in each, each.get(_ATTRIBUTES[2], ""))
        for path, each in found.items()
    }
