"""The plugin in this repository, with its hooks run as Claude Code and Codex run them."""

import json
import os
import shutil

import pytest

from docs.generate import ROOT
from docs.plugin import FOLDER, plugin_files
from kmgen.mcp.call import State
from kmgen.mcp.server import build_server
from tests.project import Project

PLUGIN = ROOT / FOLDER
MANIFESTS = {"claude-code": ".claude-plugin", "codex": ".codex-plugin"}


def run(project, platform, event, session="one", cwd=".", **env):
    manifest = json.loads((PLUGIN / MANIFESTS[platform] / "plugin.json").read_text())
    (group,) = json.loads((PLUGIN / manifest["hooks"]).read_text())["hooks"][event]
    sent = json.dumps({"session_id": session, "cwd": str(project.root / cwd), "source": "startup"})
    command = shutil.which("sh"), "-c", group["hooks"][0]["command"]
    env["CLAUDE_PLUGIN_ROOT"] = str(PLUGIN)
    result = project.run(*command, stdin=sent, env=env, cwd=cwd)
    assert result.err == ""
    return result.out


@pytest.fixture
def without_kmgen(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    for program in ("sh", "git", "grep"):
        (folder / program).symlink_to(shutil.which(program))
    return {"PATH": str(folder)}


def test_it_holds_no_file_that_is_no_longer_generated():
    found = {each.relative_to(ROOT).as_posix() for each in PLUGIN.rglob("*") if each.is_file()}
    written = {f"{FOLDER}/hooks/run.sh", f"{FOLDER}/hooks/.gitattributes"}
    assert found - plugin_files().keys() == written


@pytest.mark.parametrize(
    ("platform", "other"), [("claude-code", "codex"), ("codex", "claude-code")]
)
def test_its_hooks_answer_until_setup_takes_over(team, platform, other):
    team.kmgen("setup", other)
    assert "Use a queue" in run(team, platform, "SessionStart", cwd="src")
    team.kmgen("setup", platform)
    assert run(team, platform, "SessionStart", "two") == ""


def test_it_answers_in_a_subfolder_where_claude_code_reads_no_settings(team):
    team.kmgen("setup", "claude-code")
    started = {"CLAUDE_PROJECT_DIR": str(team.root / "src")}
    assert "Use a queue" in run(team, "claude-code", "SessionStart", cwd="src", **started)


@pytest.mark.skipif(os.name == "nt", reason="symlinks need privileges on Windows")
def test_a_missing_kmgen_is_reported_at_the_start_and_only_where_there_are_notes(
    team, tmp_path, without_kmgen
):
    reply = json.loads(run(team, "codex", "SessionStart", **without_kmgen))
    assert "pipx install" in reply["systemMessage"]
    assert run(team, "codex", "Stop", **without_kmgen) == ""
    other = Project(tmp_path / "other")
    other.write("knowledge/base.md", "# Not a kmgen project\n")
    assert run(other, "codex", "SessionStart", **without_kmgen) == ""
    assert run(other, "claude-code", "SessionStart") == ""
    assert list(other.files()) == ["knowledge/base.md"]


def test_the_server_gives_instructions_only_where_there_are_notes(team, home):
    assert "kg_brief" in build_server(State(str(team.root))).instructions
    assert build_server(State(str(home))).instructions is None
