"""Turn `dir` and `--dir` into a workspace's collections."""

import os
from collections.abc import Iterable

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR
from kmgen.core.errors import KmgenError
from kmgen.core.globs import Globs
from kmgen.git.code_files import all_files
from kmgen.git.snapshot import folders_of
from kmgen.workspace import places
from kmgen.workspace.workspace import Workspace


def configured_dirs(workspace: Workspace) -> list[str]:
    """Return the folders that `dir` names, with its globs expanded and symlinks followed."""
    patterns = workspace.config.dirs or (DEFAULT_DIR,)
    found = (folder for pattern in patterns for folder in expand(workspace, pattern))
    return [workspace.path_of(os.path.realpath(folder)) for folder in found]


def unconfigured_dirs(workspace: Workspace) -> list[str]:
    """Return the workspace's folders that kmgen.toml does not name."""
    configured = set(configured_dirs(workspace))
    return [each for each in workspace.dirs if each not in configured]


def with_configured_dirs(
    workspace: Workspace, source: str = f"`dir` in {CONFIG_FILE}"
) -> Workspace:
    return with_folders(workspace, map(workspace.absolute, configured_dirs(workspace)), source)


def with_folders(
    workspace: Workspace, folders: Iterable[str], source: str, *, anywhere: bool = False
) -> Workspace:
    """Return the workspace with a collection for each absolute path. Errors blame `source`."""
    dirs = dict.fromkeys(_collection_dir(workspace, each, source, anywhere) for each in folders)
    if not dirs:
        raise KmgenError(f"{source} matches no folder. Correct it, or create the folder.")
    return workspace.with_dirs(*dirs)


def expand(workspace: Workspace, pattern: str, start: str = "") -> list[str]:
    """Return the absolute paths of the folders that a glob matches, or else the path itself."""
    start = start or workspace.root
    literal = os.path.join(start, pattern)
    if not any(each in pattern for each in "*?[") or os.path.isdir(literal):
        return [literal]
    if "**" in pattern and workspace.repo:
        # Git's list leaves out node_modules and the like, which are slow to walk.
        wanted = Globs(["/" + paths.join(workspace.path_of(start), pattern)])
        folders = wanted.outermost(folders_of(all_files(workspace.repo)))
        return list(map(workspace.absolute, folders))
    import glob

    matches = glob.glob(os.path.join(pattern, ""), root_dir=start, recursive=True)
    if not matches and "*" not in pattern and "?" not in pattern:
        return [literal]  # Brackets may be part of the name of a folder that is yet to be created.
    return [os.path.join(start, each) for each in sorted(matches)]


def _collection_dir(workspace: Workspace, folder: str, source: str, anywhere: bool) -> str:
    folder = os.path.realpath(folder)
    path = workspace.path_of(folder)
    if not anywhere and (not paths.is_within(path, "") or ".git" in path.split("/")):
        raise KmgenError(
            f"{source} points to {folder}, which is not a folder of the project at "
            f"{workspace.root}. Choose one inside it, or run kmgen from the other project."
        )
    if places.is_personal_outside(folder, workspace.root):
        raise KmgenError(f"{source} points to your personal notes in {folder}. Use --user.")
    if os.path.isfile(folder):
        raise KmgenError(f"{source} points to the file {path}. Give the folder that has the notes.")
    return path
