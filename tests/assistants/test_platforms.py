"""What particular assistants need."""

import json
from pathlib import Path

import yaml

from kmgen.assistants.common_settings import app_settings_folder, flat_hooks
from kmgen.assistants.hook import EVENTS
from kmgen.assistants.hook_protocol import HookInput


def test_copilots_earlier_edit_hook_is_replaced_by_one_after_the_tool(team):
    path, data = ".github/hooks/kmgen.json", None
    for entry in flat_hooks(path, EVENTS, "Read|Edit|Write"):
        data = entry.add(data)
    team.write(path, data)
    team.kmgen("setup", "copilot")
    hooks = json.loads(team.read(path))["hooks"]
    assert hooks.keys() == {"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"}
    assert {"view", "edit", "create"} < set(hooks["PostToolUse"][0]["matcher"].split("|"))
    team.kmgen("setup", "copilot", "--remove")
    assert path not in team.files()


def test_claude_desktop_gets_the_file_that_its_msix_build_reads(team, home, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(home / "Local [1]"))
    plain = Path(app_settings_folder(), "Claude/claude_desktop_config.json")
    packaged = home / "Local [1]/Packages/Claude_abc/LocalCache/Roaming/Claude" / plain.name
    team.kmgen("setup", "claude-desktop")
    earlier = plain.read_text()
    packaged.parent.mkdir(parents=True)
    assert "already" in team.kmgen("setup", "claude-desktop").out
    packaged.write_text('{"theme": "dark"}')
    team.kmgen("setup", "claude-desktop")
    assert "kmgen" in json.loads(packaged.read_text())["mcpServers"] and not plain.exists()
    plain.parent.mkdir(exist_ok=True)
    plain.write_text(earlier)
    team.kmgen("setup", "claude-desktop", "--remove")
    assert packaged.read_text() == '{"theme": "dark"}' and not plain.exists()


def test_continues_globs_match_whole_urls_from_format_2(team):
    def globs():
        (file,) = (team.root / ".continue/rules").glob("kmgen-ADR-*")
        return yaml.safe_load(file.read_text().split("---")[1])["globs"]

    assert "sync --upgrade" in team.kmgen("setup", "continue").err
    assert globs() == ["src/queue/**"]
    team.kmgen("sync", "--upgrade")
    assert globs() == ["**/src/queue/**"]


def test_cursors_windows_paths_lose_their_leading_slash(monkeypatch):
    monkeypatch.setattr("os.path.isdir", lambda path: path == "c:/shop")
    event = HookInput({"workspace_roots": ["/c:/shop"], "tool_input": {"path": "/c:/shop/a.py"}})
    assert event.folder == "c:/shop"
    assert event.files == [str(Path("c:/shop", "c:/shop/a.py"))]
