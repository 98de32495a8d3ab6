"""OpenCode. Its hooks are JavaScript plugins, so a small one calls kmgen."""

import os

from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition, JsonEntry, WholeFile
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("opencode", "~/.config/opencode/")
NEXT = "Restart OpenCode."


def additions(workspace: Workspace) -> list[Addition]:
    has_jsonc = os.path.isfile(workspace.absolute("opencode.jsonc"))
    settings = "opencode.jsonc" if has_jsonc else "opencode.json"
    # OpenCode writes the schema into any settings file that lacks it.
    blank = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n'
    entry = {"type": "local", "command": ["kmgen", "mcp"]}
    with open(os.path.join(os.path.dirname(__file__), "opencode.js"), encoding="utf-8") as file:
        plugin = WholeFile(".opencode/plugins/kmgen.js", file.read())
    return [
        *instructions(workspace, "AGENTS.md", "CLAUDE.md"),
        JsonEntry(settings, ("mcp", "kmgen"), entry, blank=blank),
        *skills(),
        plugin,
    ]
