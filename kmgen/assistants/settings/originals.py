"""Backups of files that removing kmgen's additions would not restore exactly.

An empty `"mcpServers": {}` or a missing final newline leaves no trace in the edited file.
"""

import contextlib
import hashlib
import os

from kmgen.core.edit import Content
from kmgen.core.files import read_if_present, write_atomically


def remember(folder: str, path: str, stripped: Content, original: bytes) -> None:
    with contextlib.suppress(OSError):
        write_atomically(_backup_path(folder, path, stripped), original, mode=0o600)


def restored(folder: str, path: str, stripped: Content) -> Content:
    """Return the backup if nothing else in the file has changed, and otherwise `stripped`."""
    original = read_if_present(_backup_path(folder, path, stripped))
    return stripped if original is None else original


def forget(folder: str, path: str, stripped: Content) -> None:
    with contextlib.suppress(OSError):
        os.unlink(_backup_path(folder, path, stripped))


def _backup_path(folder: str, path: str, stripped: Content) -> str:
    name = hashlib.sha256(repr((path, stripped)).encode("utf-8", "replace")).hexdigest()
    return os.path.join(folder, f"original-{name[:24]}")
