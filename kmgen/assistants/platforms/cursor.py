"""Cursor. Only two of its hooks accept context, and its stop hook would start a new turn."""

from kmgen.assistants.common_settings import flat_hooks, server
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("cursor", "cursor-agent", "~/.cursor/")
NEXT = "Switch on the kmgen server in Cursor's MCP settings."


def additions(workspace: Workspace) -> list[Addition]:
    arguments = ["mcp", "--dir", f"${{workspaceFolder}}/{workspace.home.dir}"]
    events = {"start": "sessionStart", "edit": "postToolUse"}
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".cursor/mcp.json", type="stdio", args=arguments),
        *skills(),
        *flat_hooks(".cursor/hooks.json", events, "Read|Write"),
    ]
