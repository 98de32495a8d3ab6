"""The marketplaces and the plugin for Claude Code and Codex, from the tables that `setup` uses."""

import json
from typing import Any

import kmgen
from kmgen.assistants.common_settings import SERVER, hook_command
from kmgen.assistants.hook import EVENTS
from kmgen.assistants.instructions import skills
from kmgen.assistants.platforms import PROJECT_HOOKS

FOLDER = "plugin"
_DESCRIPTION = "Gives the assistant your team's decision records and lessons, and helps write them."
_OWNER = {"name": "kmgen"}


def plugin_files() -> dict[str, str]:
    listed = {"name": "kmgen", "description": _DESCRIPTION}
    manifest = {**listed, "version": kmgen.__version__, "author": _OWNER, "license": "MIT"}
    codex_entry = {
        "name": "kmgen",
        "source": {"source": "local", "path": f"./{FOLDER}"},
        "policy": {"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
        "category": "Productivity",
    }
    values = {
        ".claude-plugin/marketplace.json": {
            **listed,
            "owner": _OWNER,
            "plugins": [{**listed, "source": f"./{FOLDER}"}],
        },
        ".agents/plugins/marketplace.json": {"name": "kmgen", "plugins": [codex_entry]},
        f"{FOLDER}/.claude-plugin/plugin.json": {**manifest, "hooks": "./hooks/claude-code.json"},
        f"{FOLDER}/.codex-plugin/plugin.json": {
            **manifest,
            "hooks": "./hooks/codex.json",
            "skills": "./skills/",
            "mcpServers": "./.mcp.json",
        },
        # Both tools start only one server if this entry equals the one that `setup` writes.
        f"{FOLDER}/.mcp.json": {"mcpServers": {"kmgen": SERVER}},
        **{f"{FOLDER}/hooks/{name}.json": _hooks(name) for name in PROJECT_HOOKS},
    }
    files = {path: json.dumps(value, indent=2) + "\n" for path, value in values.items()}
    return files | {each.path: each.text for each in skills(f"{FOLDER}/skills", prefix="")}


def _hooks(platform: str) -> dict[str, Any]:
    """Return the hooks that `setup` writes, each run through the plugin's script."""
    events = {}
    for trigger, entry in zip(EVENTS, PROJECT_HOOKS[platform], strict=True):
        script = f'sh "${{CLAUDE_PLUGIN_ROOT}}/hooks/run.sh" {trigger} {entry.path}; exit 0'
        handler = {**entry.value["hooks"][0], "command": script}
        if platform == "codex":  # It has no `sh` on Windows.
            handler["commandWindows"] = hook_command(trigger)
        events[EVENTS[trigger]] = [{**entry.value, "hooks": [handler]}]
    return {"hooks": events}
