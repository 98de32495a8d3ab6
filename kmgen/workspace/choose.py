"""From a command's flags to its graph. Every command passes here, so imports wait for a flag."""

import sys

from kmgen.core.errors import KmgenError
from kmgen.core.terminal import plain
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace


def choose_workspace(folder: str | None, *, user: bool, named: str | None) -> Workspace:
    if named is not None:
        from kmgen.workspace.named import named_workspace

        return named_workspace(named, lambda notice: print(plain(notice), file=sys.stderr))
    if not user:
        return project_workspace(folder)
    workspace = personal_workspace()
    if workspace is None:
        raise KmgenError("You have no personal graph yet. Make it with `kmgen init --user`.")
    return workspace


def personal_workspace() -> Workspace | None:
    """None when there is none. Runs git only if the graph is a repository of its own."""
    from kmgen.workspace import personal

    folder = personal.find_folder()
    return personal.workspace_at(folder) if folder else None


def register_personal() -> Workspace:
    """For `init --user`, which then scaffolds the Scope that this returns."""
    from kmgen.workspace import personal

    return personal.create()
