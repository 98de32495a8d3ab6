"""The one cache for derived data. A lost or damaged cache only costs time.

A cache file is a series of checksummed segments of plain values: text, bytes, numbers, None, and
tuples, lists and dicts of those. New rows are appended, so updating a large table is cheap.
"""

import contextlib
import functools
import marshal
import os
import sys
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import kmgen
from kmgen.core.files import write_atomically

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_MAX_SEGMENTS = 100


class Cache:
    def __init__(self, folder: str | None, name: str, key: object = None) -> None:
        """Open a cache. Rows saved under another `key` or build of kmgen are ignored."""
        self._path = folder and os.path.join(folder, name)
        self._seed = zlib.crc32(ascii((build_id(), key)).encode())
        self._segments = 0

    def get(self, compute: Callable[[], V]) -> V:
        """Return the cached value, or compute and save it."""
        return self.get_many([None], lambda _: {None: compute()})[None]

    def set(self, value: object) -> None:
        """Save the value that `get` will return."""
        self.update({None: value})

    def get_many(
        self,
        keys: Iterable[K],
        compute: Callable[[list[K]], Mapping[K, V]],
        keep: Callable[[K], bool] | None = None,
    ) -> dict[K, V]:
        """Return the rows for `keys`, in that order, computing and saving those that are missing.

        A key that `compute` leaves out is left out of the result, and is asked for again next time.
        """
        rows, wanted = self.rows, list(keys)
        if missing := [key for key in wanted if key not in rows]:
            self.update(compute(missing), keep)
        return {key: rows[key] for key in wanted if key in rows}

    @functools.cached_property
    def rows(self) -> dict[Any, Any]:
        rows: dict[Any, Any] = {}
        for segment in self._read():
            rows.update(segment)
        return rows

    def update(self, new: Mapping[K, Any], keep: Callable[[K], bool] | None = None) -> None:
        """Save rows. When the file is compacted, older rows that fail `keep` are dropped."""
        self.rows.update(new)
        if not (self._path and new):
            return
        with contextlib.suppress(OSError):
            if 0 < self._segments < _MAX_SEGMENTS and len(new) * 2 < len(self.rows):
                with open(os.open(self._path, _APPEND), "wb", buffering=0) as file:
                    file.write(self._encode(dict(new)))
                self._segments += 1
            else:
                kept = {k: v for k, v in self.rows.items() if k in new or not keep or keep(k)}
                write_atomically(self._path, self._encode(kept), mode=0o600, durable=False)
                self._segments = 1

    def _encode(self, rows: dict[Any, Any]) -> bytes:
        payload = marshal.dumps(rows)
        return len(payload).to_bytes(4) + zlib.crc32(payload, self._seed).to_bytes(4) + payload

    def _read(self) -> Iterator[dict[Any, Any]]:
        try:
            with open(self._path or "", "rb") as file:
                data = memoryview(file.read())
        except OSError:
            return
        while data:
            end = 8 + int.from_bytes(data[:4])
            if data[4:8] != zlib.crc32(data[8:end], self._seed).to_bytes(4):
                # Rows appended after a bad segment could not be read, so force a rewrite.
                self._segments = 0
                return
            yield marshal.loads(data[8:end])
            self._segments += 1
            data = data[end:]


_APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)


@functools.cache
def build_id() -> str:
    """Identify this code and its dependencies. Installs from git differ only in file times."""
    times = sum(_source_times(os.path.dirname(kmgen.__file__)))
    return f"{kmgen.__version__} {times} {sys.hexversion} {sorted(_installed_packages())}"


def _installed_packages() -> Iterator[str]:
    """Yield the name and version of each package, far faster than `importlib.metadata` would."""
    for folder in filter(None, sys.path):
        with contextlib.suppress(OSError):
            yield from (name for name in os.listdir(folder) if name.endswith(".dist-info"))


def _source_times(folder: str) -> Iterator[int]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.stat().st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _source_times(entry.path)


def user_cache_folder() -> str:
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Caches")
    else:
        base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(base, "kmgen")


def first_usable(*folders: str) -> str | None:
    """Return the first writable folder, creating it with owner-only access if needed."""
    for folder in filter(os.path.isabs, folders):
        with contextlib.suppress(OSError):
            os.makedirs(folder, 0o700, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None
