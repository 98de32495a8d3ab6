"""The assistants that `kmgen setup` supports, and what it adds for each."""

import glob
import json
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kmgen.assistants.common_settings import (
    HOOK_SECONDS,
    SERVER,
    app_settings_folder,
    capture_hook,
    flat_hooks,
    grouped_hooks,
    personal_server,
    server,
)
from kmgen.assistants.hook import EVENTS
from kmgen.assistants.instructions import LAYOUT, instructions, skills
from kmgen.assistants.prompt import conventions
from kmgen.assistants.settings.additions import Addition, Block, JsonEntry, TomlTable, WholeFile
from kmgen.assistants.settings.yaml_list import YamlPath
from kmgen.core.files import read_if_present
from kmgen.generate.rule_formats import FORMATS
from kmgen.workspace.workspace import Workspace

PERSONAL = ("claude-desktop", "lm-studio")
"""Platforms with only user-level settings. Nothing is written into the project."""

PROJECT_HOOKS = {
    "claude-code": grouped_hooks(".claude/settings.json", "Edit|Write|MultiEdit|NotebookEdit"),
    "codex": grouped_hooks(".codex/hooks.json", "apply_patch|Edit|Write"),
}
"""The hooks of the platforms that the plugin also serves."""
CAPTURE_HOOKS = {name: capture_hook(hooks[0].path, name) for name, hooks in PROJECT_HOOKS.items()}
_CLOUD_SERVER = {"type": "local", **SERVER, "tools": ["*"]}


class Platform(NamedTuple):
    additions: Callable[[Workspace], Sequence[Addition]]
    detected_by: Sequence[str]
    """Commands on PATH, and folders (ending in `/`), that show that it is installed."""
    next_steps: str


def _aider(workspace: Workspace) -> list[Addition]:
    """Aider has no tools, hooks or path-scoped rules, so it loads the key notes up front."""
    guides = [workspace.home.path(name) for name in ("rules.md", "me.md", "MEMORY.md")]
    # Aider complains of a listed file that is missing.
    present = {path: os.path.isfile(workspace.absolute(path)) for path in guides}
    read = {"AGENTS.md": True, **present, FORMATS["aider"].folder: workspace.repo is not None}
    return [
        *instructions(workspace, "AGENTS.md"),
        *(YamlPath(".aider.conf.yml", "read", path, wanted) for path, wanted in read.items()),
    ]


def _claude_code(workspace: Workspace) -> list[Addition]:
    """Claude Code. Copilot, Cursor and Devin run these hooks too."""
    return [
        *_claude_instructions(workspace),
        server(".mcp.json"),
        *skills(".claude/skills"),
        *PROJECT_HOOKS["claude-code"],
    ]


def _claude_instructions(workspace: Workspace) -> list[Block]:
    """Choose the file for the block. A new CLAUDE.md would hide AGENTS.md, so it imports it."""
    own = instructions(workspace, "CLAUDE.md", ".claude/CLAUDE.md")
    text = read_if_present(workspace.absolute(own[0].path))
    if text is None:
        return [
            *instructions(workspace, "AGENTS.md"),
            Block("CLAUDE.md", LAYOUT._replace(head=""), ("@AGENTS.md",)),
        ]
    if re.search(rb"(?m)^@(\.\.?/)?AGENTS\.md\s*$", text):
        return [
            *instructions(workspace, "AGENTS.md"),
            *(each._replace(wanted=False) for each in own),
        ]
    return own


def _claude_desktop(workspace: Workspace) -> list[Addition]:
    """Claude Desktop's chat reads nothing from a repo, so it gets the MCP server alone."""
    files = [os.path.join(each, "claude_desktop_config.json") for each in _claude_desktop_folders()]
    # A new file in the package would hide an existing one outside it.
    chosen = next(filter(os.path.isfile, files), files[0])
    unread = (personal_server(workspace, path) for path in files if path != chosen)
    return [
        personal_server(workspace, chosen),
        *(each._replace(wanted=False) for each in unread if os.path.isfile(each.path)),
    ]


def _claude_desktop_folders() -> list[str]:
    """Return the folders in the order of reading. Windows gives the MSIX build one of its own."""
    local = os.environ.get("LOCALAPPDATA")
    pattern = os.path.join("Packages", "Claude_*", "LocalCache", "Roaming", "Claude")
    packaged = glob.glob(os.path.join(glob.escape(local), pattern)) if local else []
    return [*sorted(packaged), os.path.join(app_settings_folder(), "Claude")]


def _codex(workspace: Workspace) -> list[Addition]:
    """Codex has no path-scoped rules; the edit hook does their work."""
    return [
        *instructions(workspace, "AGENTS.override.md", "AGENTS.md", default="AGENTS.md"),
        TomlTable(".codex/config.toml", "mcp_servers", "kmgen", SERVER),
        *skills(),
        *PROJECT_HOOKS["codex"],
    ]


def _continue(workspace: Workspace) -> list[Addition]:
    """Continue, in an IDE or as `cn`."""
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".continue/mcpServers/kmgen.json"),
        *skills(".claude/skills"),
    ]


def _copilot(workspace: Workspace) -> list[Addition]:
    """GitHub Copilot: in VS Code, in its CLI and as the cloud agent."""
    # Claude Code's names for events are the ones that VS Code and the CLI both accept.
    path, events = ".github/hooks/kmgen.json", {**EVENTS, "edit": "PostToolUse"}
    # Context is documented only after a tool, where the matcher sees Copilot's own tool names.
    tools = "Read|Edit|Write|view|create|edit|str_replace_editor|apply_patch"
    # Release 0.1's hook would use up a note that is sent only once.
    (earlier,) = flat_hooks(path, {"edit": "PreToolUse"}, "Read|Edit|Write")
    return [
        *instructions(workspace, ".github/copilot-instructions.md"),
        server(".mcp.json"),
        *skills(),
        *flat_hooks(path, events, tools),
        earlier._replace(wanted=False),
    ]


def _cursor(workspace: Workspace) -> list[Addition]:
    """Cursor. Only two of its hooks accept context, and its stop hook would start a new turn."""
    arguments = ["mcp", "--dir", f"${{workspaceFolder}}/{workspace.home.dir}"]
    events = {"start": "sessionStart", "edit": "postToolUse"}
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".cursor/mcp.json", type="stdio", args=arguments),
        *skills(),
        *flat_hooks(".cursor/hooks.json", events, "Read|Write"),
    ]


def _gemini(workspace: Workspace) -> list[Addition]:
    """Gemini CLI. It takes context only after a tool, so the brief comes when a file is read."""
    events = {**EVENTS, "prompt": "BeforeAgent", "edit": "AfterTool", "stop": "AfterAgent"}
    settings, tools = ".gemini/settings.json", "read_file|write_file|replace"
    return [
        *instructions(workspace, "GEMINI.md"),
        server(settings),
        *skills(),
        *grouped_hooks(settings, tools, events, timeout=HOOK_SECONDS * 1000),
    ]


def _jetbrains(workspace: Workspace) -> list[Addition]:
    """JetBrains IDEs: both AI Assistant and Junie."""
    guidelines = (".junie/AGENTS.md", "AGENTS.md", ".junie/guidelines.md")
    return [
        *instructions(workspace, *guidelines, default="AGENTS.md"),
        server(".junie/mcp/mcp.json"),
        server(".ai/mcp/mcp.json"),
        *skills(),
        *skills(".junie/skills"),
    ]


def _lm_studio(workspace: Workspace) -> list[Addition]:
    """LM Studio reads nothing from a repo, so it gets the MCP server alone."""
    # Older installs keep their files elsewhere, and name the folder in this one.
    home = os.path.expanduser("~")
    pointer = read_if_present(os.path.join(home, ".lmstudio-home-pointer")) or b""
    named = os.path.expanduser(pointer.decode(errors="replace").strip())
    is_usable = os.path.isabs(named) and os.path.isdir(named)
    folder = named if is_usable else os.path.join(home, ".lmstudio")
    return [personal_server(workspace, os.path.join(folder, "mcp.json"))]


def _ollama(_: Workspace) -> list[Addition]:
    """Ollama has no tools. A Modelfile carries the conventions, and `kmgen prompt` the notes."""
    return [WholeFile("Modelfile.kmgen", f'FROM llama3.2\n\nSYSTEM """\n{conventions()}\n"""\n')]


def _opencode(workspace: Workspace) -> list[Addition]:
    """OpenCode. Its hooks are JavaScript plugins, so a small one calls kmgen."""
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


def _windsurf(workspace: Workspace) -> list[Addition]:
    """Windsurf, which is now Devin Desktop, and Devin's CLI."""
    events = {**EVENTS, "edit": "PostToolUse"}
    return [
        *instructions(workspace, "AGENTS.md"),
        server(".devin/mcp_config.json"),
        *skills(".devin/skills"),
        *grouped_hooks(".devin/hooks.v1.json", "^(read|edit|write|apply_patch)$", events, under=()),
    ]


PLATFORMS = {
    "aider": Platform(
        _aider,
        ("aider", "~/.aider/"),
        "Start aider from the repo's root, with --git-commit-verify so that it runs git's hooks.",
    ),
    "claude-code": Platform(
        _claude_code,
        ("claude", "~/.claude/"),
        "Restart Claude Code, and approve the kmgen server when it asks.",
    ),
    "claude-desktop": Platform(
        _claude_desktop,
        [f"{folder}/" for folder in _claude_desktop_folders()],
        "Quit Claude Desktop and open it again.",
    ),
    "codex": Platform(
        _codex,
        ("codex", "~/.codex/"),
        "Start Codex here, trust the project, and trust each hook under /hooks.",
    ),
    "continue": Platform(
        _continue, ("cn", "~/.continue/"), "Reload Continue. It uses MCP tools in agent mode only."
    ),
    "copilot": Platform(
        _copilot,
        ("copilot", "code", "~/.copilot/"),
        "Reload VS Code or restart `copilot`, and trust the folder and the kmgen server.\n"
        "For the cloud agent, paste this into the MCP configuration in the repository's settings, "
        f"under Copilot:\n{json.dumps({'mcpServers': {'kmgen': _CLOUD_SERVER}})}",
    ),
    "cursor": Platform(
        _cursor,
        ("cursor", "cursor-agent", "~/.cursor/"),
        "Switch on the kmgen server in Cursor's MCP settings.",
    ),
    "gemini": Platform(
        _gemini,
        ("gemini", "~/.gemini/"),
        "Start `gemini` here, and trust the folder and its hooks.",
    ),
    "jetbrains": Platform(
        _jetbrains,
        ("junie", ".idea/", "~/.junie/"),
        "Reopen the project, and switch on the kmgen server under Settings, Tools.",
    ),
    "lm-studio": Platform(
        _lm_studio,
        ("lms", "~/.lmstudio/", "~/.cache/lm-studio/"),
        "Switch on the server in a chat. For a model without tools, paste in `kmgen prompt`.",
    ),
    "ollama": Platform(
        _ollama,
        ("ollama", "~/.ollama/"),
        'Ask with: kmgen prompt "QUESTION" | ollama run MODEL\n'
        "For a model that writes notes, name yours on the FROM line of Modelfile.kmgen, and run: "
        "ollama create kmgen -f Modelfile.kmgen",
    ),
    "opencode": Platform(_opencode, ("opencode", "~/.config/opencode/"), "Restart OpenCode."),
    "windsurf": Platform(
        _windsurf,
        ("windsurf", "devin", "~/.codeium/windsurf/", "~/.config/devin/"),
        "Reload the window. Cascade, the older agent, needs the server added in its own settings.",
    ),
}
