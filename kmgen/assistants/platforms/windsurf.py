"""Windsurf, which is now Devin Desktop, and Devin's CLI."""

from kmgen.assistants.common_settings import grouped_hooks, server
from kmgen.assistants.hook import EVENTS
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("windsurf", "devin", "~/.codeium/windsurf/", "~/.config/devin/")
NEXT = "Reload the window. Cascade, the older agent, needs the server added in its own settings."


def additions(workspace: Workspace) -> list[Addition]:
    events = {**EVENTS, "edit": "PostToolUse"}
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".devin/mcp_config.json"),
        *skills(".devin/skills"),
        *grouped_hooks(".devin/hooks.v1.json", "^(read|edit|write|apply_patch)$", events, under=()),
    ]
