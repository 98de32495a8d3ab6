"""Resolve a caller's paths. After following symlinks, each must be in a known notes folder."""

import os

from kmgen.core.errors import KmgenError
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.parameters import Parameters, Writing
from kmgen.workspace import places, registry
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.workspace import Workspace


def real_path(base: str, given: str) -> str:
    if "\0" in given:
        raise KmgenError(f"{given!r} is not a valid path.")
    return os.path.realpath(os.path.join(base, os.path.expanduser(given)))


def locate(call: ToolCall, args: Parameters, given: str, near: Workspace) -> tuple[Workspace, str]:
    """Return the workspace that contains a path, and the path relative to its root.

    A relative path starts at the root of `near`, or at its notes folder if it exists only there.
    """
    top, folder = given.replace("\\", "/").partition("/")[0], graphs.folder_of(near)
    fits = [base for base in (near.root, folder) if os.path.exists(real_path(base, top))]
    path = real_path(fits[0] if fits else near.root, given)
    workspace = _workspace_holding(call, args, path, near)
    if workspace is None or ".git" in workspace.path_of(path).lower().split("/"):
        raise KmgenError(
            f"{given} is outside the notes folder ({near.display_dirs()}) "
            "and outside every registered one that this server may reach. Give a path inside one."
        )
    return graphs.authorize(call, args, workspace), workspace.path_of(path)


def _workspace_holding(
    call: ToolCall, args: Parameters, path: str, near: Workspace
) -> Workspace | None:
    own = map(near.absolute, near.dirs)
    is_own = any(places.holds(each, path) and not places.is_home_or_root(each) for each in own)
    if call.state.is_shared:
        return near if is_own else None
    personal = personal_workspace()
    if personal and places.holds(personal.root, path):
        return personal
    if personal and places.holds(path, personal.root):
        return None
    if is_own:
        return near
    known = [
        e for e in registry.entries() if e.status != "deleted" and places.holds(e.folder, path)
    ]
    entry = max(known, key=lambda each: (len(each.folder), each.is_live), default=None)
    if entry and isinstance(args, Writing) and graphs.usable_entry(call, args, entry.name) != entry:
        return None
    return entry and graphs.workspace_of(call, entry)
