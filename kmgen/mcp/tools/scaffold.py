"""The `kg_scaffold` tool."""

import os
from typing import Annotated

from pydantic import Field

from kmgen.authoring.from_template import create_from_template
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import locate
from kmgen.mcp.parameters import Unpacked, Writing


class ScaffoldArgs(Writing):
    template: str = Field(description="lesson, adr, concept, session, or a template's path")
    output_path: str = Field(description="A new .md file in the notes folder")
    variables: Annotated[dict[str, str], Unpacked] = Field(default_factory=dict)


def kg_scaffold(call: ToolCall, args: ScaffoldArgs) -> str:
    """Make an outline from a template, to fill in by hand. With the text ready, use kg_capture."""
    by_path = os.path.isabs(args.output_path) and not args.names_a_graph()
    near = graphs.current_workspace(call) if by_path else graphs.resolve(call, args)
    workspace, path = locate(call, args, args.output_path, near)
    create_from_template(workspace, args.template, path, args.variables, call.notify)
    return f"Created {workspace.display_path(path)}."
