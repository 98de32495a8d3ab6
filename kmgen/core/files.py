"""Atomic writes and file locks."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from kmgen.core.errors import KmgenError

TEMPORARY_SUFFIX = ".kmgen-tmp"
_LOCK_WAIT_SECONDS = 60
_RENAME_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.5, 1)


def read_if_present(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def changed_within(info: os.stat_result, nanoseconds: int) -> bool:
    """Return whether a file changed recently, by either mtime or ctime.

    mtime can be set back, and on Windows ctime is the creation time.
    """
    now = time.time_ns()
    return any(0 <= now - each < nanoseconds for each in (info.st_mtime_ns, info.st_ctime_ns))


def permissions(path: str) -> int | None:
    try:
        return os.stat(path).st_mode & 0o7777
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_atomically(
    path: str, data: bytes, *, mode: int | None = None, durable: bool = True
) -> None:
    """Replace a file atomically, keeping its permissions. `mode` applies to a new file."""
    folder, kept = os.path.dirname(path), permissions(path)
    mode = mode if kept is None else kept
    # Nobody else may read a private file's text, even for a moment.
    initial = 0o666 if mode is None else 0o600
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        with open(
            temporary, "xb", opener=lambda name, flags: os.open(name, flags, initial)
        ) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None:
            os.chmod(temporary, mode)
        rename(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def rename(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """Rename, replacing the target. Windows refuses while a scanner or an editor has it open."""
    for pause in _RENAME_PAUSES if os.name == "nt" else ():
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold a lock against other processes and threads. It is released if the holder dies.

    Locking libraries are too slow to import in the commit hook.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise KmgenError(f"Another kmgen process has locked {path}. Try again later.")
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
