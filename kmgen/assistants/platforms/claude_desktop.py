"""Claude Desktop's chat reads nothing from a repo, so it gets the MCP server alone."""

import os

from kmgen.assistants.common_settings import app_settings_folder, personal_server
from kmgen.assistants.settings.additions import Addition
from kmgen.workspace.workspace import Workspace

DETECTED_BY = (os.path.join(app_settings_folder(), "Claude/"),)
NEXT = "Quit Claude Desktop and open it again."


def additions(workspace: Workspace) -> list[Addition]:
    path = os.path.join(app_settings_folder(), "Claude", "claude_desktop_config.json")
    return [personal_server(workspace, path)]
