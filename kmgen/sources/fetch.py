"""`kmgen fetch`: get every source at its pin, in parallel, and write kmgen.lock."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from kmgen.core.config import LOCK_FILE, SourceSettings
from kmgen.core.errors import KmgenError
from kmgen.core.files import locked, read_if_present, write_atomically
from kmgen.git.download import Download, access_settings
from kmgen.git.repo import Repo
from kmgen.sources.transfer import Transfer
from kmgen.workspace import pins
from kmgen.workspace.collection import Source
from kmgen.workspace.source_files import read_manifest, write_manifest
from kmgen.workspace.workspace import Workspace

_AT_ONCE = 8


class Fetched(NamedTuple):
    source: Source
    """As it is now. After an error it has no commit."""
    previous: Source | None = None
    """What it was pinned to, if the pin moved and the old commit could be read."""
    was_cached: bool = False
    error: str = ""
    warnings: tuple[str, ...] = ()


OnFetched = Callable[[Fetched, int, int], None]
"""Called as each source ends, with the number done and the total."""


def fetch(workspace: Workspace, on_fetched: OnFetched, *, update: bool = False) -> list[Fetched]:
    """Fetch the sources and pin them. One that fails keeps its old pin, and stops no other."""
    repo = workspace.require_repo("`kmgen fetch`")
    file = workspace.absolute(LOCK_FILE)
    with _scratch_folder(repo) as scratch:
        before = read_if_present(file)
        lock = pins.Lock(before)
        fetcher = _Fetcher(repo, lock, scratch, update)
        results = list(_in_parallel(fetcher.fetch, workspace.config.sources, on_fetched))
        after = pins.lock_text(line for each in results for line in _lines(each, lock))
        is_empty = after == pins.lock_text([])
        if after != (before or b"").replace(b"\r\n", b"\n") and not (is_empty and before is None):
            write_atomically(file, after)
    return sorted(results, key=lambda each: each.source.name)


def fetch_earlier(workspace: Workspace) -> None:
    """Fetch the missing pins of an earlier commit's workspace. One that fails stays unfetched."""
    if missing := [each for each in workspace.sources() if each.commit and not each.manifest]:
        repo = workspace.require_repo("`kmgen fetch`")
        with _scratch_folder(repo) as scratch:
            fetcher = _Fetcher(repo, pins.Lock(workspace.staged_lock), scratch, update=False)
            for each in missing:
                fetcher.fetch(each.settings)


@contextlib.contextmanager
def _scratch_folder(repo: Repo) -> Iterator[str]:
    """Lock the cache, and yield an empty folder in it."""
    cache = pins.cache_folder(repo)
    os.makedirs(cache, exist_ok=True)
    with locked(os.path.join(cache, "lock")):
        scratch = os.path.join(cache, "scratch")
        shutil.rmtree(scratch, ignore_errors=True)  # A fetch that was killed leaves it.
        os.makedirs(scratch, exist_ok=True)
        yield scratch


def _lines(result: Fetched, lock: pins.Lock) -> list[str]:
    settings, commit, _ = result.source
    return lock.lines_of(settings.name) if result.error else [pins.lock_line(settings, commit)]


def _in_parallel(
    work: Callable[[SourceSettings], Fetched],
    sources: tuple[SourceSettings, ...],
    on_fetched: OnFetched,
) -> Iterator[Fetched]:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        for done, future in enumerate(as_completed([pool.submit(work, s) for s in sources]), 1):
            on_fetched(future.result(), done, len(sources))
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


class _Fetcher:
    def __init__(self, repo: Repo, lock: pins.Lock, scratch: str, update: bool) -> None:
        self._repo, self._lock, self._scratch, self._update = repo, lock, scratch, update
        self._access = access_settings(repo)

    def fetch(self, settings: SourceSettings) -> Fetched:
        try:
            return self._fetch(settings)
        except (KmgenError, OSError) as error:
            where = f"{settings.name} ({pins.without_credentials(settings.url)})"
            return Fetched(Source(settings, "", ""), error=f"{where} was not fetched. {error}")

    def _fetch(self, settings: SourceSettings) -> Fetched:
        pinned = self._lock.commits(settings)
        if len(pinned) > 1 and not self._update:
            raise KmgenError(f"{LOCK_FILE} pins it twice. Run `kmgen fetch --update`.")
        commit = pinned[0] if pinned and not self._update else self._resolve(settings)
        source, was_cached, warnings = self._get(settings, commit)
        previous = None
        if old := [each for each in self._lock.commits_of(settings.name) if each != commit]:
            try:
                previous = self._get(settings, old[0])[0]
            except KmgenError:
                warnings += (
                    f"Its old commit {old[0][:12]} can't be read, so no changes are listed.",
                )
        return Fetched(source, previous, was_cached, warnings=warnings)

    def _resolve(self, settings: SourceSettings) -> str:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            return Download(self._repo, self._access, settings.url, folder).resolve(settings.rev)

    def _get(self, settings: SourceSettings, commit: str) -> tuple[Source, bool, tuple[str, ...]]:
        source = Source(settings, commit, pins.manifest_path(self._repo, settings, commit))
        if read_manifest(source.manifest):
            return source, True, ()
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            download = Download(self._repo, self._access, settings.url, folder)
            branch = download.branch(settings.rev)
            transfer = Transfer(download, pins.cache_folder(self._repo), commit)
            write_manifest(source.manifest, transfer.run(settings)._replace(branch=branch))
        return source, False, tuple(transfer.warnings)
