"""GitHub Copilot: in VS Code, in its CLI and as the cloud agent."""

from kmgen.assistants.common_settings import flat_hooks, server
from kmgen.assistants.hook import EVENTS
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("copilot", "code", "~/.copilot/")
NEXT = "Reload VS Code or restart `copilot`, and trust the folder and the kmgen server."


def additions(workspace: Workspace) -> list[Addition]:
    # Claude Code's names for events are the ones that VS Code and the CLI both accept.
    return [
        *instructions(workspace, ".github/copilot-instructions.md"),
        server(".mcp.json"),
        *skills(),
        *flat_hooks(".github/hooks/kmgen.json", EVENTS, "Read|Edit|Write"),
    ]
