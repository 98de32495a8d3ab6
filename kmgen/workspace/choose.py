"""Choose the workspace that `--dir`, `--user` or `--named` asks for."""

from collections.abc import Sequence

from kmgen.core.errors import KmgenError, Warn
from kmgen.workspace import personal, registry
from kmgen.workspace.named import entry_workspace
from kmgen.workspace.project import project_workspace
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


def register_personal() -> Workspace:
    """Create and register the personal knowledge base, for `init --user` to fill."""
    return personal.create()
