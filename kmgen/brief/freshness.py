"""Telling that the notes are as they were, without listing them all."""

import os

from kmgen.core import paths
from kmgen.core.files import changed_within
from kmgen.git.snapshot import Snapshot
from kmgen.git.status import Status
from kmgen.workspace.workspace import Workspace

# Nanoseconds within which a file can change again and keep its times.
_COARSEST_TICK = 2_000_000_000


def fingerprint(workspace: Workspace, tree: Snapshot, status: Status | None) -> tuple[int, int]:
    """The tree's own, remembered for as long as HEAD and the uncommitted notes stay the same."""
    if status is None:
        return tree.fingerprint
    marks = {
        p: _mark(workspace.absolute(p))
        for p in status.changed
        if paths.is_within(p, workspace.home.dir)
    }
    if None in marks.values():
        return tree.fingerprint
    return workspace.cache("fingerprint", (status.head, marks)).get(lambda: tree.fingerprint)


def _mark(file: str) -> tuple[int, ...] | None:
    try:
        info = os.lstat(file)
    except OSError:
        return ()
    if changed_within(info, _COARSEST_TICK):
        return None
    return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino
