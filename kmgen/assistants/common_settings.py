"""The MCP server and hook settings that most platforms share."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from typing import Any

from kmgen.assistants.hook import EVENTS
from kmgen.assistants.settings import json_edit
from kmgen.assistants.settings.additions import JsonEntry
from kmgen.core.errors import UnsafeEditError
from kmgen.core.files import read_if_present
from kmgen.notes.front_matter_edit import editable_text
from kmgen.workspace.workspace import Workspace

SERVER = {"command": "kmgen", "args": ["mcp"]}
HOOK_SECONDS = 10
_SESSION_END_SECONDS = 3  # The most that Codex allows.


def server(path: str, **more: Any) -> JsonEntry:
    return JsonEntry(path, ("mcpServers", "kmgen"), {**SERVER, **more})


def personal_server(workspace: Workspace, path: str) -> JsonEntry:
    """Return the server entry for an app with no shell PATH and no current project."""
    program = shutil.which("kmgen", path=sysconfig.get_path("scripts")) or shutil.which("kmgen")
    command, *arguments = [program] if program else [sys.executable, "-m", "kmgen"]
    folder = workspace.absolute(workspace.home.dir)
    value = {"command": os.path.abspath(command), "args": [*arguments, "mcp", "--dir", folder]}
    servers = _servers_in(path)
    ours = (
        name for name, each in servers.items() if name.startswith("kmgen") and _serves(each, folder)
    )
    names = ["kmgen", *(f"kmgen-{number}" for number in range(2, len(servers) + 3))]
    name = next(ours, None) or next(name for name in names if name not in servers)
    return JsonEntry(path, ("mcpServers", name), value)


def _servers_in(path: str) -> dict[str, Any]:
    try:
        text = editable_text(read_if_present(path) or b"{}").content
        servers = json_edit.value_at(text, ["mcpServers"])
    except (UnsafeEditError, OSError):
        return {}  # The edit itself reports this.
    return servers if isinstance(servers, dict) else {}


def _serves(entry: Any, folder: str) -> bool:
    return (
        isinstance(entry, dict) and isinstance(entry.get("args"), list) and folder in entry["args"]
    )


def app_settings_folder() -> str:
    if sys.platform == "win32":
        return os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support")
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def capture_hook(path: str, platform: str) -> JsonEntry:
    trigger = f"capture {platform}"
    handler = {"type": "command", "command": hook_command(trigger), "timeout": _SESSION_END_SECONDS}
    return hook(path, ("hooks", "SessionEnd"), trigger, {"hooks": [handler]})


def hook_command(trigger: str) -> str:
    """Return the command. It exits 0 even without kmgen, or Copilot would block the tool."""
    return f"kmgen assistant-hook {trigger}; exit 0"


def hook(
    path: str, keys: tuple[str, ...], trigger: str, value: Any, blank: str = "{}\n"
) -> JsonEntry:
    return JsonEntry(path, keys, value, f"kmgen assistant-hook {trigger}", blank)


def grouped_hooks(
    path: str,
    edit_tools: str,
    events: Mapping[str, str] = EVENTS,
    *,
    under: tuple[str, ...] = ("hooks",),
    timeout: int = HOOK_SECONDS,
) -> list[JsonEntry]:
    """Return hooks in Claude Code's format, which other platforms have adopted."""
    entries = []
    for trigger, event in events.items():
        handler = {"type": "command", "command": hook_command(trigger), "timeout": timeout}
        matcher = {"matcher": edit_tools} if trigger == "edit" else {}
        entries.append(hook(path, (*under, event), trigger, {**matcher, "hooks": [handler]}))
    return entries


def flat_hooks(path: str, events: Mapping[str, str], edit_tools: str) -> list[JsonEntry]:
    """Return hooks in the versioned format of Cursor and Copilot."""
    entries = []
    for trigger, event in events.items():
        matcher = {"matcher": edit_tools} if trigger == "edit" else {}
        value = {"type": "command", "command": hook_command(trigger), "timeout": HOOK_SECONDS}
        entries.append(
            hook(path, ("hooks", event), trigger, value | matcher, '{\n  "version": 1\n}\n')
        )
    return entries
