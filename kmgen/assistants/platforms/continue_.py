"""Continue, in an IDE or as `cn`."""

from kmgen.assistants.common_settings import server
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("cn", "~/.continue/")
NEXT = "Reload Continue. It uses MCP tools in agent mode only."


def additions(workspace: Workspace) -> list[Addition]:
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".continue/mcpServers/kmgen.json"),
        *skills(".claude/skills"),
    ]
