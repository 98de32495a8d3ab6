"""Notes that are not here to check: they are gone, in a submodule, or not fetched."""

import os
from collections.abc import Iterable, Iterator

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE
from kmgen.core.finding import Finding, unchecked
from kmgen.core.terminal import join_some
from kmgen.git import staging
from kmgen.git.code_files import last_commit
from kmgen.git.snapshot import SUBMODULE_MODE
from kmgen.workspace.workspace import Workspace

SUBMODULE = (
    "It is a submodule or another repository, so its notes can't be checked from here. "
    "Run kmgen inside it."
)
_GONE = (
    "The notes folder is gone, so nothing in it is checked. "
    f"If it has moved, set `dir` in {CONFIG_FILE}."
)


def gone_folders(
    workspace: Workspace, empty: Iterable[str], *, search_history: bool = True
) -> Iterator[Finding]:
    """Report those of the `empty` folders that are configured or once held files."""
    repo = workspace.repo
    for folder in filter(None, empty):
        configured = workspace.config.dirs or os.path.exists(workspace.absolute(CONFIG_FILE))
        if submodule := enclosing_submodule(workspace, folder):
            yield unchecked(submodule, SUBMODULE)
        elif (configured and not os.path.isdir(workspace.absolute(folder))) or (
            search_history and repo and last_commit(repo, folder)
        ):
            yield unchecked(folder, _GONE)


def enclosing_submodule(workspace: Workspace, folder: str) -> str | None:
    """Return the submodule or nested repository that is, or contains, a folder."""
    while workspace.repo and folder and paths.is_within(folder, ""):
        absolute = workspace.absolute(folder)
        if os.path.exists(os.path.join(absolute, ".git")):
            return folder
        # A submodule that was never checked out is an empty folder.
        if os.path.isdir(absolute) and not os.listdir(absolute):
            entry = staging.entries(workspace.repo, [folder]).get(folder)
            if entry and entry.mode == SUBMODULE_MODE:
                return folder
        folder = paths.folder_of(folder)
    return None


def unfetched_sources(workspace: Workspace, *, published: bool = False) -> list[Finding]:
    """Report the sources, or only the published ones, whose pinned commits this clone lacks."""
    wanted = (each for each in workspace.sources() if each.settings.publish or not published)
    if not (names := [each.name for each in wanted if not each.manifest]):
        return []
    message = f"The notes and rules of {join_some(names)} were skipped. Run `kmgen fetch`."
    return [unchecked(CONFIG_FILE, message, subject="sources")]
