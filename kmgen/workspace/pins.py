"""kmgen.lock, which pins each source to a commit, and where that commit's notes are cached."""

import os
import re
import zlib
from collections.abc import Iterable

from kmgen.core.config import LOCK_FILE, SourceSettings
from kmgen.core.files import read_if_present
from kmgen.core.text import text_or_empty
from kmgen.git.repo import Repo
from kmgen.workspace.collection import Source

_HEADER = "# Written by `kmgen fetch`. Each line has a source's name, commit, rev and url.\n"


_PIN = r"(\S+)\s+([0-9a-f]{40}|[0-9a-f]{64})(?:\s+(\S+)(?:\s+(.*))?)?"


class Lock:
    def __init__(self, data: bytes | None) -> None:
        self._pins: dict[tuple[str, ...], set[str]] = {}
        for line in text_or_empty(data or b"").splitlines():
            if pin := re.fullmatch(_PIN, line.strip()):
                name, commit, rev, url = pin.groups("")
                self._pins.setdefault((name, rev, url), set()).add(commit)

    def commits(self, source: SourceSettings) -> list[str]:
        """Return the pins for this url and rev. A merge conflict leaves more than one."""
        return sorted(self._pins.get((source.name, *_origin(source)), ()))

    def commits_of(self, name: str) -> list[str]:
        """Return a source's pins, whatever their url and rev."""
        return [line.split()[1] for line in self.lines_of(name)]

    def lines_of(self, name: str) -> list[str]:
        pins = ((key, commits) for key, commits in self._pins.items() if key[0] == name)
        return [" ".join((name, c, *key[1:])) for key, commits in pins for c in sorted(commits)]


def lock_line(source: SourceSettings, commit: str) -> str:
    return " ".join((source.name, commit, *_origin(source)))


def lock_text(lines: Iterable[str]) -> bytes:
    # Git can't merge changes to adjacent lines, so a blank line separates them.
    return "".join([_HEADER, *(f"\n{line}\n" for line in sorted(lines))]).encode()


def _origin(source: SourceSettings) -> tuple[str, str]:
    return source.rev or "HEAD", without_credentials(source.url).strip()


def without_credentials(url: str) -> str:
    if "://" not in url or ("@" not in url and "?" not in url):
        return url
    return re.sub(r"(?<=://).*@", "", url).partition("?")[0]


def cache_folder(repo: Repo) -> str:
    """Return the folder of fetched notes, which all worktrees share."""
    return os.path.join(repo.common_dir, "kmgen", "sources")


def manifest_path(repo: Repo, source: SourceSettings, commit: str) -> str:
    name = f"{commit}-{zlib.crc32(ascii(source.dir).encode()):08x}.json"
    return os.path.join(cache_folder(repo), name)


def pinned_sources(
    repo: Repo, settings: Iterable[SourceSettings], staged: bytes | None
) -> tuple[Source, ...]:
    lock = Lock(read_if_present(os.path.join(repo.root, LOCK_FILE)) if staged is None else staged)
    sources = []
    for each in settings:
        commit = commits[0] if len(commits := lock.commits(each)) == 1 else ""
        manifest = manifest_path(repo, each, commit)
        sources.append(Source(each, commit, manifest if os.path.exists(manifest) else ""))
    return tuple(sources)
