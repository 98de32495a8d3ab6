"""The `kg_progress` tool."""

from typing import Annotated, Any

from pydantic import Field

from kmgen.authoring import prose
from kmgen.authoring.progress import read_progress, save_progress
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.parameters import Unpacked, WritingInSession
from kmgen.mcp.replies import Reply


class ProgressArgs(WritingInSession):
    task_id: str = Field(alias="task_id", min_length=1)
    state: Annotated[dict[str, Any] | None, Unpacked] = Field(None, description="Leave out to read")

    def writes(self) -> bool:
        return self.state is not None


def kg_progress(call: ToolCall, args: ProgressArgs) -> Reply:
    """Save or read where a long task stands, so that a later session can go on with it."""
    workspace, task = graphs.resolve(call, args), prose.without_addresses(args.task_id)
    if args.state is not None:
        save_progress(workspace, task, args.state, call.notify)
    return {"task_id": args.task_id, "state": read_progress(workspace, task)}
