"""The workspace before a change, which may have had other settings and folders."""

import contextlib
import os
from collections.abc import Callable

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR, LOCK_FILE
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from kmgen.core.globs import Globs
from kmgen.git.change import Change, Difference
from kmgen.git.code_files import contents_at
from kmgen.git.snapshot import folders_of
from kmgen.workspace.folders import expand
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace

SETTINGS = frozenset((CONFIG_FILE, LOCK_FILE))


def workspace_before(workspace: Workspace, change: Change, index: int) -> Workspace:
    """Return the workspace at one of the change's parents."""
    before, difference = workspace, change.differences[index]
    if not SETTINGS.isdisjoint(difference.touched):
        old = contents_at(change.repo, change.parents[index], SETTINGS)
        # A config that was invalid set nothing that could be compared.
        with contextlib.suppress(KmgenError):
            before = before._replace(config=parse_config(old.get(CONFIG_FILE)))
        before = before._replace(staged_lock=old.get(LOCK_FILE, b""))
    now, then = (each.config.dirs or (DEFAULT_DIR,) for each in (workspace, before))
    dropped = [folder for each in then if each not in now for folder in _folders(before, each)]
    return before.with_dirs(
        *dict.fromkeys([*workspace.dirs, *dropped, *_emptied(workspace, then, difference)])
    )


def require_notes_folder_after(
    workspace: Workspace, find_change: Callable[[], Change | None]
) -> Workspace:
    """Like `require_notes_folder`, but blame a change that deleted the config."""
    try:
        return require_notes_folder(workspace)
    except KmgenError:
        change = find_change()
        if not (change and change.parents and CONFIG_FILE in change.differences[0].deleted):
            raise
        if not (dirs := workspace_before(workspace, change, 0).config.dirs):
            raise
    raise KmgenError(
        f"This change deletes {CONFIG_FILE}, so the notes in {', '.join(dirs)} are no longer "
        f"checked, and their rules are no longer enforced. Restore {CONFIG_FILE}."
    )


def _folders(workspace: Workspace, pattern: str) -> list[str]:
    found = map(workspace.path_of, expand(workspace, pattern))
    return [folder for folder in found if paths.is_within(folder, "")]


def _emptied(workspace: Workspace, patterns: tuple[str, ...], difference: Difference) -> list[str]:
    """Return the folders that a glob in `dir` no longer finds, as the change removed them."""
    globs = [f"/{each}" for each in patterns if "*" in each]
    if not (globs and difference.gone):
        return []
    tops = Globs(globs).outermost(folders_of(difference.gone))
    return [folder for folder in tops if not os.path.isdir(workspace.absolute(folder))]
