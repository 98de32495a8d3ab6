"""Find a project's workspace from a folder inside it."""

import os
from collections.abc import Sequence

from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR, Config
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.files import read_if_present
from kmgen.git.repo import find_repo
from kmgen.workspace import places
from kmgen.workspace.absent import SUBMODULE, enclosing_submodule
from kmgen.workspace.collection import Collection
from kmgen.workspace.discovery import LOOKED_FOR, discover
from kmgen.workspace.folders import configured_dirs, expand, with_configured_dirs, with_folders
from kmgen.workspace.workspace import Workspace

_TO_KEEP = "Run `kmgen init` to adopt these folders, or choose others with --dir."


def project_workspace(
    folders: str | Sequence[str] | None = None, *, start: str, on_discovery: Warn | None = None
) -> Workspace:
    """Return the workspace of the project that contains `start`. `folders` is what `--dir` gave.

    With `on_discovery`, a project that has no notes folder uses those found, and it is told which.
    """
    start = os.path.realpath(start)
    repo = find_repo(start)
    root = repo.root if repo else start
    workspace = Workspace(root, (Collection(""),), config_in(root, shown=CONFIG_FILE), repo, start)
    if given := [folders] if isinstance(folders, str) else folders:
        found = (folder for each in given for folder in _typed_folders(workspace, each))
        return with_folders(workspace, found, "--dir", anywhere=repo is None)
    workspace = with_configured_dirs(workspace)
    if on_discovery and not workspace.config.dirs and not _has_notes_folder(workspace):
        return _with_discovered(workspace, on_discovery)
    return workspace


def workspace_for_folder(folder: str, *, start: str) -> Workspace:
    """Like `--dir`, for settings that hold one path: the first of `dir` stands for them all."""
    workspace = project_workspace(folder, start=start)
    is_first = configured_dirs(workspace)[:1] == [workspace.home.dir]
    return with_configured_dirs(workspace) if is_first else workspace


def reloaded(workspace: Workspace) -> Workspace:
    """Return the workspace with kmgen.toml read again. Folders chosen without it are kept."""
    follows_config = workspace.config.dirs and set(configured_dirs(workspace)) == {*workspace.dirs}
    folders = None if follows_config else [*map(workspace.absolute, workspace.dirs)]
    return project_workspace(folders, start=workspace.root)


def _typed_folders(workspace: Workspace, given: str) -> list[str]:
    """Return the folders that a path or glob names, from the current folder or else the root."""
    from_here = expand(workspace, given, workspace.start)
    if any(map(os.path.isdir, from_here)):
        return from_here
    return list(filter(os.path.isdir, expand(workspace, given))) or from_here


def _with_discovered(workspace: Workspace, notify: Warn) -> Workspace:
    if not (found := discover(workspace)):
        return workspace
    listed = "".join(f"\n  {each}" for each in found)
    notify(f"No notes folder is set, so kmgen is using what it found:{listed}\n{_TO_KEEP}")
    # Nobody has agreed to blocks in these records, so change no more than `init` would.
    backlinks = "none" if workspace.config.backlinks == "none" else "lessons"
    config = workspace.config._replace(backlinks=backlinks)
    workspace = workspace._replace(config=config, is_discovered=True)
    return workspace.with_dirs(*(each.dir for each in found))


def _has_notes_folder(workspace: Workspace) -> bool:
    on_disk = any(os.path.isdir(workspace.absolute(each)) for each in workspace.dirs)
    return on_disk or bool(workspace.work_tree().listing.versions)


def config_in(root: str, *, shown: str | None = None) -> Config:
    """Read the kmgen.toml in `root`. Errors call it `shown`, or else by its full path."""
    path = os.path.join(root, CONFIG_FILE)
    if os.path.islink(path) and places.is_symlink_into_personal(path):
        raise KmgenError(
            f"{shown or path} is a symlink into your personal notes. Make it a regular file."
        )
    config = parse_config(read_if_present(path), shown or path)
    if config.unsupported:
        raise KmgenError("\n".join(config.unsupported))
    return config


def require_notes_folder(workspace: Workspace) -> Workspace:
    """Return the workspace, or raise if it has no notes folder that can be read."""
    submodules = [enclosing_submodule(workspace, each) for each in workspace.dirs]
    if all(submodules):
        raise KmgenError(f"{submodules[0]}: {SUBMODULE}")
    if not _has_notes_folder(workspace):
        missing = " or ".join(map(workspace.display_path, workspace.dirs))
        searched = workspace.repo and not workspace.config.dirs and missing == DEFAULT_DIR
        raise KmgenError(
            f"There is no folder {missing}. "
            + (f"kmgen also looked for {LOOKED_FOR}. " if searched else "")
            + f"Point at your notes with `--dir PATH` or `dir` in {CONFIG_FILE}, "
            "or create the folder with `kmgen init`."
        )
    return workspace
