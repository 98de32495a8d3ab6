"""Find a project's workspace from a folder inside it."""

import os

from kmgen.core.config import CONFIG_FILE, Config
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.git.repo import find_repo
from kmgen.workspace import places
from kmgen.workspace.absent import SUBMODULE, enclosing_submodule
from kmgen.workspace.collection import Collection
from kmgen.workspace.folders import with_configured_dirs, with_folders
from kmgen.workspace.workspace import Workspace


def project_workspace(dir_option: str | None = None, *, start: str) -> Workspace:
    """Return the workspace of the project that contains `start`."""
    start = os.path.realpath(start)
    repo = find_repo(start)
    root = repo.root if repo else start
    config = config_in(root, shown=CONFIG_FILE)
    workspace = Workspace(root, (Collection(""),), config, repo, start)
    if dir_option is None:
        return with_configured_dirs(workspace)
    from_here, from_root = os.path.join(start, dir_option), os.path.join(root, dir_option)
    folder = from_root if os.path.isdir(from_root) and not os.path.isdir(from_here) else from_here
    return with_folders(workspace, [folder], "--dir", anywhere=repo is None)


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
    on_disk = any(os.path.isdir(workspace.absolute(each)) for each in workspace.dirs)
    if not on_disk and not workspace.work_tree().listing.versions:
        missing = " or ".join(map(workspace.display_path, workspace.dirs))
        raise KmgenError(
            f"There is no folder {missing}. Point at your notes with `--dir PATH` "
            f"or `dir` in {CONFIG_FILE}, or create the folder with `kmgen init`."
        )
    return workspace
