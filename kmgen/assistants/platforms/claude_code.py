"""Claude Code. Copilot, Cursor and Devin run these hooks too."""

import re

from kmgen.assistants.common_settings import grouped_hooks, server
from kmgen.assistants.instructions import LAYOUT, instructions
from kmgen.assistants.settings.additions import Addition, Block
from kmgen.assistants.skills import skills
from kmgen.core.files import read_if_present
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("claude", "~/.claude/")
NEXT = "Restart Claude Code, and approve the kmgen server when it asks."


def additions(workspace: Workspace) -> list[Addition]:
    return [
        *_instructions(workspace),
        server(".mcp.json"),
        *skills(".claude/skills"),
        *grouped_hooks(".claude/settings.json", "Edit|Write|MultiEdit|NotebookEdit"),
    ]


def _instructions(workspace: Workspace) -> list[Block]:
    """Choose the file for the block. A new CLAUDE.md would hide AGENTS.md, so it imports it."""
    own = instructions(workspace, "CLAUDE.md", ".claude/CLAUDE.md")
    text = read_if_present(workspace.absolute(own[0].path))
    if text is None:
        return [
            *instructions(workspace, "AGENTS.md"),
            Block("CLAUDE.md", LAYOUT._replace(head=""), ("@AGENTS.md",)),
        ]
    if re.search(rb"(?m)^@(\.\.?/)?AGENTS\.md\s*$", text):
        return [
            *instructions(workspace, "AGENTS.md"),
            *(each._replace(wanted=False) for each in own),
        ]
    return own
