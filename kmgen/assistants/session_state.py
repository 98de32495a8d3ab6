"""Remember what an assistant was told in a session, so that nothing is sent twice."""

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


class SessionState:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._cache, self._is_named = workspace.cache_folder(), bool(name)
        self._name = f"session-{zlib.crc32(name.encode(errors='replace')):08x}"

    def begin(self, source: str) -> bool:
        """Record the session's start. Return False if the assistant still has its context."""
        self._forget_old_sessions()
        with self._state() as sent:
            just_now = time.time() - sent.get(f"start {source}", 0) < _SAME_EVENT_SECONDS
            if just_now or ("start" in sent and source not in ("compact", "clear")):
                return False
            if "start" in sent:
                sent.clear()
            sent["start"] = sent[f"start {source}"] = time.time()
        return True

    def claim(self, topics: Iterable[str]) -> set[str]:
        """Mark the topics as sent, and return those that were new."""
        with self._state() as sent:
            new = set(topics).difference(sent)
            sent.update(dict.fromkeys(new, time.time()))
        return new

    @contextlib.contextmanager
    def _state(self) -> Iterator[dict[str, float]]:
        if self._cache is None:
            yield {}
            return
        path = os.path.join(self._cache, self._name)
        with locked(os.path.join(self._cache, "sessions-lock")):
            sent = {}
            with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
                if self._is_named or time.time() - os.path.getmtime(path) < _UNNAMED_SECONDS:
                    sent = json.load(file)
            before = dict(sent)
            yield sent
            if sent != before:
                write_atomically(path, json.dumps(sent).encode(), mode=0o600, durable=False)

    def _forget_old_sessions(self) -> None:
        for entry in os.scandir(self._cache) if self._cache else ():
            with contextlib.suppress(OSError):
                age = time.time() - entry.stat().st_mtime
                if entry.name.startswith("session-") and age > _KEPT_SECONDS:
                    os.unlink(entry.path)
