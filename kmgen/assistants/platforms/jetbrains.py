"""JetBrains IDEs: both AI Assistant and Junie."""

from kmgen.assistants.common_settings import server
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("junie", ".idea/", "~/.junie/")
NEXT = "Reopen the project, and switch on the kmgen server under Settings, Tools."


def additions(workspace: Workspace) -> list[Addition]:
    guidelines = (".junie/AGENTS.md", "AGENTS.md", ".junie/guidelines.md")
    return [
        *instructions(workspace, *guidelines, default="AGENTS.md"),
        server(".junie/mcp/mcp.json"),
        server(".ai/mcp/mcp.json"),
        *skills(),
        *skills(".junie/skills"),
    ]
