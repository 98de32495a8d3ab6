"""What a session has been told, so that nothing is said twice, even by two hooks at once."""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterable, Iterator

from kmgen.core.files import locked, write_atomically
from kmgen.workspace.workspace import Workspace

_KEPT_SECONDS = 14 * 24 * 3600
_SAME_EVENT_SECONDS = 15
_UNNAMED_SECONDS = 60


class Session:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._cache, self._is_named = workspace.cache_folder(), bool(name)
        self._name = f"session-{zlib.crc32(name.encode(errors='replace')):08x}"

    def begin(self, source: str) -> bool:
        """False when the assistant still has what it was told at the start."""
        self._forget_old_sessions()
        with self._told() as told:
            just_now = time.time() - told.get(f"start {source}", 0) < _SAME_EVENT_SECONDS
            if just_now or ("start" in told and source not in ("compact", "clear")):
                return False
            if "start" in told:
                told.clear()
            told["start"] = told[f"start {source}"] = time.time()
        return True

    def claim(self, topics: Iterable[str]) -> set[str]:
        """Those of the topics that are new. From now on they are not."""
        with self._told() as told:
            new = set(topics).difference(told)
            told.update(dict.fromkeys(new, time.time()))
        return new

    @contextlib.contextmanager
    def _told(self) -> Iterator[dict[str, float]]:
        if self._cache is None:
            yield {}
            return
        path = os.path.join(self._cache, self._name)
        with locked(os.path.join(self._cache, "sessions-lock")):
            told = {}
            with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
                if self._is_named or time.time() - os.path.getmtime(path) < _UNNAMED_SECONDS:
                    told = json.load(file)
            before = dict(told)
            yield told
            if told != before:
                write_atomically(path, json.dumps(told).encode(), mode=0o600, durable=False)

    def _forget_old_sessions(self) -> None:
        for entry in os.scandir(self._cache) if self._cache else ():
            with contextlib.suppress(OSError):
                age = time.time() - entry.stat().st_mtime
                if entry.name.startswith("session-") and age > _KEPT_SECONDS:
                    os.unlink(entry.path)
