"""Copy one source's notes, and the files that they link to, into the cache."""

import os
from collections.abc import Callable, Iterable, Iterator

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR, Config, SourceSettings
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.core.globs import Globs
from kmgen.core.limits import MAX_NOTES
from kmgen.core.terminal import join_some
from kmgen.core.text import text_or_empty
from kmgen.git.download import Download
from kmgen.git.snapshot import folders_of
from kmgen.graph.source_reader import is_unread, read_source_note
from kmgen.notes.note import IMAGE
from kmgen.workspace.collection import Collection
from kmgen.workspace.discovery import discover_among
from kmgen.workspace.membership import Membership
from kmgen.workspace.source_files import Manifest, blob_path, own_config
from kmgen.workspace.workspace import Workspace


class Transfer:
    def __init__(self, download: Download, cache: str, commit: str) -> None:
        self._download, self._cache = download, cache
        self._files = download.files(commit)
        self.warnings: list[str] = []

    def run(self, source: SourceSettings) -> Manifest:
        text = text_or_empty(dict(self._read([CONFIG_FILE])).get(CONFIG_FILE, b""))
        manifest = Manifest(self._dirs(source, own_config(text)), text, {})
        workspace = manifest.workspace()
        members = Membership(workspace)
        shared = {path for path in self._files if not members.is_private(path)}
        documents = sorted(filter(members.is_document, shared))
        if len(documents) > MAX_NOTES:
            raise KmgenError(f"It has over {MAX_NOTES:,} notes. Narrow its `dir`.")
        kept, linked, skipped = set(), set[str](), set(documents)
        for path, data in self._read(documents):
            note = read_source_note(path, data, workspace, ())
            if not is_unread(note):
                skipped.remove(path)
            if is_unread(note) or not note.draft:
                kept.add(path)
                links = (each for each in note.links if each.place)
                linked |= {x.place for x in links if x.form == IMAGE or members.is_checked(x.place)}
        if skipped:
            self.warnings.append(
                f"{join_some(sorted(skipped))} can't be read: too large, encrypted, in Git LFS, "
                "or in a format that needs the `formats` extra."
            )
        kept.update(self._store((linked & shared).difference(documents)))
        return manifest._replace(files={path: self._files[path] for path in sorted(kept)})

    def _dirs(self, source: SourceSettings, config: Config) -> list[str]:
        folders = folders_of(self._files)
        if patterns := source.dir or config.dirs:
            found = [each for pattern in patterns for each in _matching(pattern, folders)]
        else:
            found = [DEFAULT_DIR] if DEFAULT_DIR in folders else self._discover(config)
        if not found:
            wanted = f"folder {' or '.join(patterns)}" if patterns else "notes that kmgen can find"
            raise KmgenError(f"It has no {wanted}. Set its `dir` to the folder that has its notes.")
        return list(dict.fromkeys(found))

    def _discover(self, config: Config) -> list[str]:
        """Run discovery until it has had every file that it samples. Each round is one request."""
        asked: set[str] = set()

        def locate(path: str) -> str:
            asked.add(path)
            return blob_path(self._cache, self._files[path])

        workspace, stored = _located(locate, config), set[str]()
        while True:
            found = discover_among(workspace, list(self._files))
            if asked <= stored:
                return [each.dir for each in found]
            self._store(asked - stored)
            stored |= asked

    def _store(self, wanted: Iterable[str]) -> list[str]:
        """Fetch the files that the cache lacks. Return those that it now has."""
        places = {p: blob_path(self._cache, self._files[p]) for p in wanted if p in self._files}
        lacking = list({self._files[p] for p, place in places.items() if not os.path.exists(place)})
        if lacking:
            for blob, data in zip(lacking, self._download.blobs(lacking), strict=True):
                if data is not None:
                    write_atomically(blob_path(self._cache, blob), data, durable=False)
        return [path for path, place in places.items() if os.path.exists(place)]

    def _read(self, wanted: list[str]) -> Iterator[tuple[str, bytes]]:
        for path in self._store(wanted):
            yield path, read_if_present(blob_path(self._cache, self._files[path])) or b""


def _matching(pattern: str, folders: set[str]) -> list[str]:
    if (literal := paths.join("", pattern.strip("/"))) in folders:
        return [literal]
    return Globs([f"/{literal}"]).outermost(folders)


def _located(locate: Callable[[str], str], config: Config) -> Workspace:
    class Located(Workspace):
        def absolute(self, path: str) -> str:
            return locate(path)

    return Located("", (Collection(""),), config, None)
