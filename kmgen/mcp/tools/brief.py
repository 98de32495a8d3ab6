"""The `kg_brief` tool."""

from pydantic import Field

from kmgen.brief.briefing import DEFAULT_BUDGET, brief
from kmgen.brief.render import as_json
from kmgen.core.errors import KmgenError
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import real_path
from kmgen.mcp.parameters import OnGraph, Texts
from kmgen.mcp.replies import Reply
from kmgen.workspace import places
from kmgen.workspace.collection import PERSONAL
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


class BriefArgs(OnGraph):
    paths: Texts = Field(default_factory=list, description="By default, the uncommitted change")
    about: str = Field("", description="What you mean to do")
    since: str = Field("", description="A git ref: brief on all changed since")
    budget: int = Field(DEFAULT_BUDGET, ge=1, description="Tokens")


def kg_brief(call: ToolCall, args: BriefArgs) -> Reply:
    """The decisions and lessons that bear on some files. Use it before you change them, and tell
    the user of any warning."""
    workspace = require_notes_folder(graphs.resolve(call, args))
    # With no project here, brief on the code around the notes folder.
    if workspace.home.name != PERSONAL and places.is_home_or_root(call.cwd):
        workspace = workspace.renamed("project")
    project = workspace if workspace.home.name == "project" else graphs.current_workspace(call)
    found = brief(
        workspace,
        paths=[_in_project(project, each) for each in args.paths],
        since=args.since or None,
        about=args.about or None,
        budget=args.budget,
    )
    return dict(as_json(found))


def _in_project(workspace: Workspace, given: str) -> str:
    path = real_path(workspace.root, given)
    if not places.holds(workspace.root, path):
        raise KmgenError(f"{given} is outside the project. Give paths from its root.")
    return path
