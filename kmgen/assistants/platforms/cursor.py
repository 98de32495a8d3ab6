"""Cursor takes context from two hooks only, and has none that reminds without a new turn."""

from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.parts import Part
from kmgen.assistants.skills import skills
from kmgen.assistants.wiring import flat_hooks, server
from kmgen.workspace.workspace import Workspace

SIGNS = ("cursor", "cursor-agent", "~/.cursor/")
NEXT = "Switch on the kmgen server in Cursor's MCP settings."


def parts(workspace: Workspace) -> list[Part]:
    arguments = ["mcp", "--dir", f"${{workspaceFolder}}/{workspace.home.dir}"]
    events = {"start": "sessionStart", "edit": "postToolUse"}
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".cursor/mcp.json", type="stdio", args=arguments),
        *skills(),
        *flat_hooks(".cursor/hooks.json", events, "Read|Write"),
    ]
