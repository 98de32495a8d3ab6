"""The fetched files of a source: a manifest for each commit, and blobs that are stored by id.

No path from a source is ever used on disk. The manifest is written last, so it marks a whole fetch.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kmgen.core.config import Config
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.git.content import Unreadable
from kmgen.git.filters import Filters
from kmgen.git.snapshot import Listing, Snapshot
from kmgen.workspace.collection import Collection
from kmgen.workspace.workspace import Workspace


class Manifest(NamedTuple):
    dirs: list[str]
    config: str
    """The source's own kmgen.toml, or nothing."""
    files: dict[str, str]
    """The blob id of each file that was fetched."""
    branch: str = ""
    """The branch on which its notes are edited."""

    def workspace(self) -> Workspace:
        """Return the source as its own team sees it. It has no repository, and no root on disk."""
        return Workspace("", tuple(map(Collection, self.dirs)), own_config(self.config), None)


def own_config(text: str) -> Config:
    """Return a source's settings for reading its notes. An invalid config is its own problem."""
    try:
        return parse_config(text.encode())
    except KmgenError:
        return Config()


def read_manifest(path: str) -> Manifest | None:
    """Return a manifest, or None if it or one of its files is missing or damaged."""
    try:
        manifest = Manifest(**json.loads(read_if_present(path) or b""))
        blobs = (blob_path(os.path.dirname(path), each) for each in manifest.files.values())
        return manifest if all(map(os.path.exists, blobs)) else None
    except (ValueError, TypeError):
        return None


def write_manifest(path: str, manifest: Manifest) -> None:
    write_atomically(path, json.dumps(manifest._asdict()).encode())


def blob_path(cache: str, blob: str) -> str:
    return os.path.join(cache, "blobs", blob)


class SourceFiles(Snapshot):
    """Fetched files, alone or beside the files of another snapshot."""

    def __init__(self, cache: str, files: Mapping[str, str], base: Snapshot | None = None) -> None:
        self._cache, self._files, self._base = cache, files, base
        self.filters = base.filters if base else Filters(None)
        listing = base.listing if base else Listing({})
        self._listing = listing._replace(versions={**listing.versions, **files})

    @property
    def listing(self) -> Listing:
        return self._listing

    @property
    def commit(self) -> str | None:
        return self._base.commit if self._base else None

    @property
    def all_paths(self) -> frozenset[str]:
        return self._base.all_paths if self._base else frozenset(self._files)

    def read(self, wanted: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        wanted = list(wanted)
        if self._base:
            yield from self._base.read(path for path in wanted if path not in self._files)
        for path in filter(self._files.__contains__, wanted):
            if (data := read_if_present(blob_path(self._cache, self._files[path]))) is not None:
                yield path, data

    def location(self, path: str) -> str:
        return blob_path(self._cache, self._files[path]) if path in self._files else ""

    def exists(self, path: str) -> bool:
        return path in self._files or bool(self._base and self._base.exists(path))

    def leaves_repo(self, symlink: str) -> bool:
        return bool(self._base and self._base.leaves_repo(symlink))
