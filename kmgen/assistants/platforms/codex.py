"""Codex has no path-scoped rules; the edit hook does their work."""

from kmgen.assistants.common_settings import SERVER, grouped_hooks
from kmgen.assistants.instructions import instructions
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.settings.toml_table import TomlTable
from kmgen.assistants.skills import skills
from kmgen.workspace.workspace import Workspace

DETECTED_BY = ("codex", "~/.codex/")
NEXT = "Start Codex here, trust the project, and trust each hook under /hooks."


def additions(workspace: Workspace) -> list[Addition]:
    return [
        *instructions(workspace, "AGENTS.override.md", "AGENTS.md", default="AGENTS.md"),
        TomlTable(".codex/config.toml", "mcp_servers", "kmgen", SERVER),
        *skills(),
        *grouped_hooks(".codex/hooks.json", "apply_patch|Edit|Write"),
    ]
