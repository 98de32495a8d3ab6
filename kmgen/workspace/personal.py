"""The personal knowledge base: all of `~/.kmgraph`, independent of any repository around it."""

import os

from kmgen.core.errors import KmgenError
from kmgen.git.ignoring import exclude_from_enclosing_repo
from kmgen.git.repo import find_repo
from kmgen.workspace import places, registry
from kmgen.workspace.collection import PERSONAL, Collection
from kmgen.workspace.project import config_in
from kmgen.workspace.registry_file import UnreadableRegistryError
from kmgen.workspace.workspace import Workspace


def find_folder() -> str | None:
    """Return `~/.kmgraph` if it has notes, or else a personal folder registered by KMGraph."""
    usual = places.kmgraph_folder()
    names = os.listdir(usual) if os.path.isdir(usual) else []
    if any(not (name.startswith(".") or places.is_registry_or_index(name)) for name in names):
        return usual
    try:
        known = registry.entries()
    except UnreadableRegistryError:
        return None
    folders = (each.folder for each in known if each.type == PERSONAL and each.is_live)
    return next((f for f in folders if os.path.isdir(f) and not places.is_home_or_root(f)), None)


def workspace_at(folder: str) -> Workspace:
    # A repository of dotfiles above it would ignore the notes, or apply its own config to them.
    repo = find_repo(folder) if os.path.exists(os.path.join(folder, ".git")) else None
    own_repo = repo if repo and os.path.samefile(repo.root, folder) else None
    return Workspace(
        folder, (Collection("", PERSONAL),), config_in(folder)._replace(dirs=(".",)), own_repo
    )


def create() -> Workspace:
    """Create the folder and register it, if not done already."""
    known = registry.entries()
    folder = find_folder() or places.kmgraph_folder()
    if os.path.isfile(folder):
        raise KmgenError(f"{folder} is a file, but your personal notes need that folder. Move it.")
    os.makedirs(folder, 0o700, exist_ok=True)
    exclude_from_enclosing_repo(folder)
    here = sorted((each for each in known if each.folder == folder), key=lambda e: not e.is_live)
    if here:
        registry.activate(here[0].name)
    else:
        taken = {each.name for each in known}
        names = (PERSONAL, *(f"personal-{n}" for n in range(2, len(taken) + 2)))
        name = next(each for each in names if each not in taken)
        registry.register(name, folder, type=PERSONAL)
    return workspace_at(folder)
