"""Open the workspace that `--dir`, `--user` or `--named` asks for."""

import os
from collections.abc import Sequence

from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR, Config
from kmgen.core.errors import KmgenError, Warn
from kmgen.git.repo import find_repo
from kmgen.workspace import personal, places, registry, registry_file
from kmgen.workspace.collection import PERSONAL, PROJECT, Collection
from kmgen.workspace.folders import configured_dirs, with_configured_dirs, with_folders
from kmgen.workspace.project import config_in, project_workspace
from kmgen.workspace.registry import Entry
from kmgen.workspace.workspace import Workspace


def choose_workspace(
    folders: str | Sequence[str] | None,
    *,
    user: bool,
    named: str | None,
    start: str,
    warn: Warn = lambda _: None,
) -> Workspace:
    """Return the named or personal workspace, or else that of the project around `start`."""
    if named is None and not user:
        return project_workspace(folders, start=start, on_discovery=warn)
    chosen = personal_workspace() if named is None else entry_workspace(registry.find(named, warn))
    if chosen is None:
        raise KmgenError(
            "You have no personal knowledge base yet. Create it with `kmgen init --user`."
        )
    return chosen._replace(start=start)


def personal_workspace() -> Workspace | None:
    """Return the personal knowledge base, if there is one."""
    folder = personal.find_folder()
    return personal.workspace_at(folder) if folder else None


def entry_workspace(entry: Entry) -> Workspace:
    """Open a registry entry. Its collection is named `personal` only if it is personal."""
    folder = entry_folder(entry)
    if entry.type == PERSONAL or places.holds(places.kmgraph_folder(), folder):
        return personal.workspace_at(folder)
    repo = find_repo(folder)
    if repo and places.is_home_or_root(os.path.realpath(repo.root)):
        repo = None
    root = repo.root if repo else _configured_root(folder)
    config = config_in(root) if root else Config(dirs=(".",))
    name = f"named {entry.name}" if entry.name in (PROJECT, PERSONAL) else entry.name
    project = Workspace(root or folder, (Collection("", name),), config, repo)
    workspace = with_folders(project, [folder], f"Knowledge base '{name}'")
    # A project is registered by its first folder, which stands for them all.
    is_first = configured_dirs(project)[:1] == [workspace.home.dir]
    return with_configured_dirs(project) if is_first else workspace


def resolve_notes_folder(path: str, start: str) -> str:
    """Return the notes folder for a typed path, which may name the project root instead."""
    typed = os.path.join(start, os.path.expanduser(path))
    folder = os.path.realpath(typed)
    if places.is_symlink_into_personal(typed):
        raise KmgenError(f"{path} is a symlink into your personal notes. Give the real path.")
    if places.is_home_or_root(folder) or places.holds(places.kmgraph_folder(), folder):
        return folder
    is_clone = all(os.path.exists(os.path.join(folder, each)) for each in (".git", DEFAULT_DIR))
    if not (is_clone or _has_config(folder)):
        return folder
    project = Workspace(folder, (Collection(""),), config_in(folder), None)
    source = f"`dir` in {project.absolute(CONFIG_FILE)}"
    return project.absolute(with_configured_dirs(project, source).home.dir)


def entry_folder(entry: Entry) -> str:
    """Return an entry's folder, or raise if it cannot be used."""
    folder = entry.folder
    if not os.path.isdir(folder):
        problem = "is not a folder"
    elif places.is_home_or_root(folder):
        problem = "is your home folder or the root"
    elif entry.type != PERSONAL and places.is_symlink_into_personal(entry.path):
        # A checkout can turn a registered folder into a symlink.
        problem = "is a symlink into your personal notes"
    else:
        return folder
    raise KmgenError(
        f"Knowledge base '{entry.name}' is registered at {entry.path}, which {problem}. "
        f"Correct its path in {registry_file.location()}."
    )


def _configured_root(folder: str) -> str | None:
    """Return the nearest parent whose kmgen.toml names this folder. Used outside git."""
    root = folder
    while not places.is_home_or_root(root):
        if _has_config(root):
            project = Workspace(root, (Collection(""),), config_in(root), None)
            named = map(project.absolute, configured_dirs(project))
            return root if folder in (root, *named) else None
        root = os.path.dirname(root)
    return None


def _has_config(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, CONFIG_FILE))
