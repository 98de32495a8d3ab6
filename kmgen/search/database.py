"""Open SQLite files in the cache folder, recovering if they are damaged, locked or read-only."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from kmgen.core.errors import KmgenError

T = TypeVar("T")
Connect = Callable[[str | None, str, object], sqlite3.Connection]
"""Opens a database, given the cache folder, a name, and a key for its format."""

WAIT_SECONDS = 5.0


def with_databases(work: Callable[[Connect], T]) -> T:
    """Run `work` on the cached files. On failure, retry with new files, then in memory."""
    opened: list[str] = []
    for _ in range(2):
        try:
            with _connector(opened) as connect:
                return work(connect)
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                break
            for path in opened:
                _remove(path)
    try:
        with _connector(None) as connect:
            return work(connect)
    except sqlite3.OperationalError as error:
        if "fts5" not in str(error):
            raise
        raise KmgenError(
            f"This Python's SQLite can't search text ({error}). "
            "Install kmgen with a Python whose SQLite has FTS5, such as python.org's."
        ) from None


@contextlib.contextmanager
def _connector(opened: list[str] | None) -> Iterator[Connect]:
    """Yield a `Connect` that records its paths in `opened`, or uses memory if that is None."""
    with contextlib.ExitStack() as stack:

        def connect(folder: str | None, name: str, key: object) -> sqlite3.Connection:
            path = ":memory:"
            if folder and opened is not None:
                path = os.path.join(folder, f"{name}-{zlib.crc32(ascii(key).encode()):08x}.db")
                opened.append(path)
                if not os.path.exists(path):
                    _create(path, f"{name}-")
            connection = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
            return stack.enter_context(contextlib.closing(connection))

        yield connect


def _create(path: str, prefix: str) -> None:
    """Create an empty database file, and delete those in older formats."""
    folder, name = os.path.split(path)
    for other in os.listdir(folder):
        if other.startswith(prefix) and not other.startswith(name):
            _remove(os.path.join(folder, other))
    # SQLite would make it readable by all. Its journal takes the same mode.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _remove(path: str) -> None:
    for each in (f"{path}-journal", path):
        with contextlib.suppress(OSError):
            os.unlink(each)
