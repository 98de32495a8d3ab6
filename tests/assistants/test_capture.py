import json
import time
from unittest import mock

import pytest

from kmgen.assistants import capture
from kmgen.assistants.hook_protocol import HookInput
from tests.project import Project
from tests.tokens import github_token

SETTINGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}


def transcript(project, home, platform, text):
    cwd = str(project.root)
    lines = {
        "claude-code": [{"type": "user", "cwd": cwd, "message": {"content": text}}],
        "codex": [
            {"type": "session_meta", "payload": {"cwd": cwd}},
            {"type": "response_item", "payload": {"role": "user", "content": text}},
        ],
    }
    file = home / "one.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines[platform]))
    return {"cwd": cwd, "transcript_path": str(file)}


@pytest.mark.parametrize("platform", SETTINGS)
def test_a_finished_conversation_is_imported_after_the_hook_has_returned(team, home, platform):
    team.kmgen("setup", platform, "--capture")
    (group,) = json.loads(team.read(SETTINGS[platform]))["hooks"]["SessionEnd"]
    token, history = github_token(), team.root / "knowledge/chat-history"
    event = json.dumps(transcript(team, home, platform, f"Why does {token} fail?"))
    with team.graph().workspace.lock("import-lock"):
        assert team.run("sh", "-c", group["hooks"][0]["command"], stdin=event).text == ""
        assert not history.exists()
    deadline = time.monotonic() + 60
    while not list(history.glob("*.md")) and time.monotonic() < deadline:
        time.sleep(0.05)
    (file,) = history.glob("*.md")
    assert "Why does [redacted] fail?" in file.read_text() and token not in file.read_text()
    assert "chat-history" not in team.git("status", "--porcelain", "-uall")


def test_nothing_starts_without_notes_or_a_transcript_or_for_another_assistant(
    team, home, tmp_path, monkeypatch
):
    process = mock.Mock()
    monkeypatch.setattr(capture, "subprocess", process)
    event, other = transcript(team, home, "codex", "Hello"), Project(tmp_path / "other")
    other.write("a.txt", "")
    for change in ({"transcript_path": None}, {"cursor_version": "2"}, {"cwd": str(other.root)}):
        capture.start_import("codex", HookInput(event | change))
    process.Popen.assert_not_called()
    capture.start_import("codex", HookInput(event))
    process.Popen.assert_called_once()


@pytest.mark.parametrize("platform", SETTINGS)
def test_it_is_removed_alone_or_with_the_rest(team, platform):
    team.write(SETTINGS[platform], '{"hooks": {"SessionEnd": [{"hooks": [{"command": "a"}]}]}}')
    before = team.files()
    team.kmgen("setup", platform)
    plain = team.files()
    assert "assistant-hook capture" in team.kmgen("setup", platform, "--capture", "--print").out
    team.kmgen("setup", platform, "--capture")
    assert "already" in team.kmgen("setup", platform).out and team.files() != plain
    team.kmgen("setup", platform, "--capture", "--remove")
    assert team.files() == plain
    team.kmgen("setup", platform, "--capture")
    team.kmgen("setup", platform, "--remove")
    assert team.files() == before


def test_a_platform_whose_transcripts_are_not_read_is_refused(team):
    assert "claude-code and codex" in team.kmgen("setup", "cursor", "--capture", code=2).err
