"""Claude Desktop's chat reads nothing from a repo, so it gets the MCP server alone."""

import os

from kmgen.assistants.settings.parts import Part
from kmgen.assistants.wiring import app_settings_folder, personal_server
from kmgen.workspace.workspace import Workspace

SIGNS = (os.path.join(app_settings_folder(), "Claude/"),)
NEXT = "Quit Claude Desktop and open it again."


def parts(workspace: Workspace) -> list[Part]:
    path = os.path.join(app_settings_folder(), "Claude", "claude_desktop_config.json")
    return [personal_server(workspace, path)]
