"""LM Studio reads nothing from a repo, so it gets the MCP server alone."""

import os

from kmgen.assistants.common_settings import personal_server
from kmgen.assistants.settings.additions import Addition
from kmgen.core.files import read_if_present
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("lms", "~/.lmstudio/", "~/.cache/lm-studio/")
NEXT = "Switch on the server in a chat. For a model without tools, paste in `kmgen prompt`."


def additions(workspace: Workspace) -> list[Addition]:
    # Older installs keep their files elsewhere, and name the folder in this one.
    home = os.path.expanduser("~")
    pointer = read_if_present(os.path.join(home, ".lmstudio-home-pointer")) or b""
    named = os.path.expanduser(pointer.decode(errors="replace").strip())
    is_usable = os.path.isabs(named) and os.path.isdir(named)
    folder = named if is_usable else os.path.join(home, ".lmstudio")
    return [personal_server(workspace, os.path.join(folder, "mcp.json"))]
