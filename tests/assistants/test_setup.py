import json
import os
import re
import shlex
import tomllib
from pathlib import Path

import frontmatter
import pytest
import yaml

from kmgen.assistants.common_settings import app_settings_folder
from kmgen.assistants.platforms import PERSONAL, PLATFORMS
from kmgen.assistants.settings.json_edit import parse
from tests.project import Project

USER_FILES = {
    ".mcp.json": '{\n    "mcpServers": {}\n}',
    ".claude/settings.json": '{"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]}}\n',
    ".gemini/settings.json": '\ufeff{\r\n\t// Ours\r\n\t"theme": "dark" // too\r\n}\r\n',
    ".codex/config.toml": '# Ours\nmodel = "m"\n\n[mcp_servers.db]\ncommand = "db" # local',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"sessionStart": []}}',
    ".cursor/mcp.json": "",
    "opencode.jsonc": '{\n  "mcp": {\n    "db": {"type": "local"},\n  },\n}\n',
    ".aider.conf.yml": "# Ours\nread: CONVENTIONS.md  # always\nmodel: m\n",
    "AGENTS.md": "# Agents\r\n\r\nBe brief.",
    "CLAUDE.md": "Be kind.\n\n\n",
    "GEMINI.md": "",
    ".github/copilot-instructions.md": "Use tabs.\n",
    ".cursor/rules/kmgen-notes.mdc": "Mine.\n",
}


def configured(project):
    rows = (line.split() for line in project.kmgen("setup", "list").out.splitlines())
    return [name for name, _, *state in rows if state == ["yes"]]


@pytest.mark.parametrize("user_files", [{}, USER_FILES], ids=["fresh", "existing"])
@pytest.mark.parametrize("name", PLATFORMS)
def test_a_second_run_changes_nothing_and_removal_restores_every_byte(team, home, name, user_files):
    for path, text in user_files.items():
        team.write(path, text)

    def state():
        return team.files(), Project(home).files()

    before = state()
    assert "kmgen" in team.kmgen("setup", name, "--print").out
    assert state() == before
    team.kmgen("setup", name)
    once = state()
    assert once != before
    assert configured(team) == [name]
    assert once[name not in PERSONAL] == before[name not in PERSONAL]
    assert not any(str(team.root.parent).encode() in data for data in once[0].values())
    assert "already" in team.kmgen("setup", name).out
    assert state() == once
    assert team.kmgen("setup", name, "--remove").err == ""
    assert state() == before


@pytest.mark.parametrize("user_files", [{}, USER_FILES], ids=["fresh", "existing"])
@pytest.mark.parametrize("step", [1, -1])
def test_all_platforms_together_are_removed_in_any_order(team, user_files, step):
    for path, text in user_files.items():
        team.write(path, text)
    before = team.files()
    for name in PLATFORMS:
        team.kmgen("setup", name)
    for name in list(PLATFORMS)[::step]:
        team.kmgen("setup", name, "--remove")
    assert team.files() == before


def test_removal_leaves_what_another_platform_needs(team):
    team.kmgen("setup", "copilot")
    alone = team.files()
    for name in ("claude-code", "codex"):
        team.kmgen("setup", name)
    for name in ("claude-code", "codex"):
        team.kmgen("setup", name, "--remove")
    assert team.files() == alone


def test_entries_join_what_was_there(team):
    for path, text in USER_FILES.items():
        team.write(path, text)
    for name in ("claude-code", "gemini", "codex", "opencode", "aider"):
        team.kmgen("setup", name)
    server = {"command": "kmgen", "args": ["mcp"]}
    assert json.loads(team.read(".mcp.json")) == {"mcpServers": {"kmgen": server}}
    stop = json.loads(team.read(".claude/settings.json"))["hooks"]["Stop"]
    commands = [group["hooks"][0]["command"] for group in stop]
    assert commands == ["say done", "kmgen assistant-hook stop; exit 0"]
    gemini = team.read(".gemini/settings.json")
    assert gemini.startswith('\ufeff{\r\n\t// Ours\r\n\t"theme": "dark", // too\r\n\t"mcpServers"')
    assert parse(gemini[1:]).value["hooks"]["AfterTool"][0]["hooks"][0]["timeout"] == 10_000
    servers = tomllib.loads(team.read(".codex/config.toml"))["mcp_servers"]
    assert servers == {"db": {"command": "db"}, "kmgen": server}
    assert list(parse(team.read("opencode.jsonc")).value["mcp"]) == ["db", "kmgen"]
    assert yaml.safe_load(team.read(".aider.conf.yml"))["read"][:2] == [
        "CONVENTIONS.md",
        "./AGENTS.md",
    ]
    assert "# always" in team.read(".aider.conf.yml")
    for file in ("knowledge/rules.md", "knowledge/me.md", "knowledge/MEMORY.md"):
        assert file in team.read("CLAUDE.md")


def test_removal_keeps_what_was_added_since_and_needs_no_local_state(team, tmp_path):
    team.kmgen("setup", "claude-code")
    team.write(
        ".mcp.json", team.read(".mcp.json").replace('"kmgen": {', '"db": {},\n    "kmgen": {')
    )
    skill = team.write(".claude/skills/kmgen-brief/SKILL.md", "My own way.\n")
    team.write("AGENTS.md", team.read("AGENTS.md").replace("- Never", "Ask Kim.\n- Never"))
    team.commit()
    team.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    assert skill in clone.kmgen("setup", "claude-code", "--remove").err
    assert clone.read(".mcp.json") == '{\n  "mcpServers": {\n    "db": {}\n  }\n}\n'
    assert clone.read("AGENTS.md") == "Ask Kim.\n"
    assert [path for path in clone.files() if "claude" in path.lower()] == [skill]


def test_a_server_that_a_person_wrote_is_neither_replaced_nor_removed(team):
    mine = '{"mcpServers": {"kmgen": {"command": "uv", "args": ["run", "kmgen", "mcp"]}}}'
    team.write(".mcp.json", mine)
    team.kmgen("setup", "copilot")
    assert team.read(".mcp.json") == mine
    team.kmgen("setup", "copilot", "--remove")
    assert team.read(".mcp.json") == mine


@pytest.mark.parametrize(
    ("name", "path", "content", "cause"),
    [
        ("copilot", ".mcp.json", '{\n"a": 1\n"b": 2}', "JSON at line 3"),
        ("copilot", ".mcp.json", "[]", "top level is not an object"),
        ("copilot", ".mcp.json", '{"mcpServers": []}', "`mcpServers` is not an object"),
        ("copilot", ".mcp.json", "[" * 5000, "not valid JSON"),
        ("copilot", ".mcp.json", b"\0\0\1\0\0", "not text"),
        ("claude-code", ".claude/settings.json", '{"hooks": {"Stop": {}}}', "not a list"),
        ("codex", ".codex/config.toml", "model = \n", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = {}\n", "[tables]"),
        ("codex", "AGENTS.md", "<!-- kmgen:instructions -->\n", "markers"),
        ("aider", ".aider.conf.yml", "read: [a\n", "not valid YAML"),
        ("aider", ".aider.conf.yml", "read: {a: b}\n", "not a plain list"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_read_stops_everything(team, name, path, content, cause):
    team.write(path, content)
    before = team.files()
    error = team.kmgen("setup", name, code=2).err
    assert path in error and cause in error and "--print" in error
    assert team.files() == before


def test_a_new_claude_md_imports_agents_md_rather_than_hiding_it(team):
    team.write("AGENTS.md", "Be brief.\n")
    team.kmgen("setup", "claude-code")
    assert "\n@AGENTS.md\n" in team.read("CLAUDE.md")
    assert "kmgen recall" in team.read("AGENTS.md")
    assert "kmgen recall" not in team.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("name", "path"), [("jetbrains", ".junie/guidelines.md"), ("opencode", "CLAUDE.md")]
)
def test_no_new_agents_md_hides_a_fallback(team, name, path):
    team.write(path, "Be brief.\n")
    team.kmgen("setup", name)
    assert "kmgen recall" in team.read(path)
    assert "AGENTS.md" not in team.files()


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
def test_symlinks_stay_symlinks(team, home):
    team.write("AGENTS.md", "Be brief.\n")
    (team.root / "CLAUDE.md").symlink_to("AGENTS.md")
    dotfile = home / "dotfiles.json"
    dotfile.write_text('{"mcpServers": {}}')
    (home / ".lmstudio").mkdir()
    (home / ".lmstudio/mcp.json").symlink_to(dotfile)
    for name in ("claude-code", "codex", "lm-studio"):
        team.kmgen("setup", name)
    assert "kmgen" in json.loads(dotfile.read_text())["mcpServers"]
    for name in ("claude-code", "lm-studio"):
        team.kmgen("setup", name, "--remove")
    assert team.read("CLAUDE.md").count("kmgen recall") == 1
    assert dotfile.read_text() == '{"mcpServers": {}}'
    assert (team.root / "CLAUDE.md").is_symlink() and (home / ".lmstudio/mcp.json").is_symlink()


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
def test_a_symlink_that_is_checked_out_as_a_file_is_followed(team):
    team.write("AGENTS.md", "Be brief.\n")
    (team.root / "CLAUDE.md").symlink_to("AGENTS.md")
    team.git("add", "-A")
    team.git("config", "core.symlinks", "false")
    (team.root / "CLAUDE.md").unlink()
    team.git("checkout", "CLAUDE.md")
    team.kmgen("setup", "claude-code")
    assert team.read("CLAUDE.md") == "AGENTS.md" and "kmgen recall" in team.read("AGENTS.md")


def test_a_desktop_app_gets_a_server_for_each_project(team, tmp_path):
    other = Project(tmp_path / "other")
    for project in (team, other):
        project.kmgen("setup", "claude-desktop")
    file = Path(app_settings_folder(), "Claude/claude_desktop_config.json")
    servers = json.loads(file.read_text())["mcpServers"]
    assert [each["args"][-1] for each in servers.values()] == [
        str(project.root / "knowledge") for project in (team, other)
    ]
    assert os.path.isabs(servers["kmgen"]["command"])
    team.kmgen("setup", "claude-desktop", "--remove")
    assert (configured(team), configured(other)) == ([], ["claude-desktop"])


def test_lm_studio_is_found_where_its_pointer_says(team, home):
    (home / "elsewhere").mkdir()
    (home / ".lmstudio-home-pointer").write_text(f"{home / 'elsewhere'}\n")
    team.kmgen("setup", "lm-studio")
    assert "kmgen" in json.loads((home / "elsewhere/mcp.json").read_text())["mcpServers"]


def test_list_detects_a_platform_by_its_folder(team, home):
    assert re.search(r"lm-studio +no +no", team.kmgen("setup", "list").out)
    (home / ".lmstudio").mkdir()
    assert re.search(r"lm-studio +yes +no", team.kmgen("setup", "list").out)


def test_an_unknown_platform_gets_the_standard_snippet_or_a_suggestion(team):
    printed = team.kmgen("setup", "zed", "--print").json
    assert printed == {"mcpServers": {"kmgen": {"command": "kmgen", "args": ["mcp"]}}}
    assert "'copilot'" in team.kmgen("setup", "copilt", code=2).err


def test_a_folder_that_the_hooks_would_not_find_is_refused(team):
    assert 'dir = "docs"' in team.kmgen("setup", "codex", "--dir", "docs", code=2).err


@pytest.mark.parametrize("name", ["claude-code", "claude-desktop"])
def test_the_home_folder_is_not_a_project(home, name):
    user = Project(home)
    before = user.files()
    assert "not a project" in user.kmgen("setup", name, code=2).err and user.files() == before


def test_print_shows_the_rules_too(team):
    assert 'applyTo: "src/queue/**"' in team.kmgen("setup", "copilot", "--print").out


def test_skills_are_valid_and_call_only_commands_and_flags_that_exist(team):
    team.kmgen("setup", "codex")
    skills = {path: data.decode() for path, data in team.files().items() if "SKILL" in path}
    assert len(skills) == 13
    for path, text in skills.items():
        front_matter = frontmatter.loads(text)
        assert (
            front_matter["name"] == path.split("/")[-2] and len(front_matter["description"]) < 1024
        )
    for call in set(
        re.findall(r"`kmgen ([^`]+)`", "".join(skills.values()) + team.read("AGENTS.md"))
    ):
        command, *words = shlex.split(call)
        usage = team.kmgen(command, "--help").out
        assert all(word in usage for word in words if word.startswith("--")), call


def test_broken_user_settings_are_reported_and_kept(team, home):
    Project(home).write(".lmstudio/mcp.json", "{")
    assert configured(team) == []
    assert "not valid JSON" in team.kmgen("setup", "lm-studio", code=2).err
    assert (home / ".lmstudio/mcp.json").read_text() == "{"


def test_an_ignored_rules_folder_is_reported(team):
    team.write(".gitignore", ".cursor/\n")
    assert "no path-scoped rules" in team.kmgen("setup", "cursor").err
