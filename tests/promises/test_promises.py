"""What was released keeps working. Add to `releases/`, and never change what is there."""

import json

from tests.promises.surface import surface
from tests.tokens import github_token


def lesson(repo, title):
    return repo.kmgen("new", "lesson", title, "--category", "queue", "--link", "ADR-2").out.strip()


def test_the_public_surface_is_all_there(release, repo, recorded):
    repo.write("knowledge/lessons-learned/leak.md", f"# Leak\n\n{github_token()}\n")
    repo.write("src/queue/worker.py", "time.sleep(1)\n")
    now = surface(repo)
    released = set(recorded.text("surface.txt", lambda: "\n".join(sorted(now)) + "\n").splitlines())
    assert sorted(line for line in released - now if not line.startswith("needed: ")) == []
    # An old command, tool or parameter must not come to need something more.
    old = {line.partition(": ")[2] for line in released}
    needs = (line[8:] for line in now - released if line.startswith("needed: "))
    assert sorted(need for need in needs if need.rpartition(" ")[0] in old) == []


def test_its_notes_read_as_they_did(release, repo, recorded):
    listed = recorded.text("list.json", lambda: repo.kmgen("list", "--json").out)
    expected = json.loads(listed)["notes"]
    notes = repo.notes()
    assert list(notes) == [note["path"] for note in expected]
    assert [{key: notes[note["path"]][key] for key in note} for note in expected] == expected
    assert [each for each in repo.findings() if each["severity"] == "error"] == []


def test_its_blocks_and_rule_files_are_fresh(release, repo):
    before = repo.files()
    repo.kmgen("sync", "--check")
    repo.kmgen("sync")
    assert repo.files() == before


def test_its_registry_and_personal_graph_open(release, repo):
    assert list(repo.notes("--named", "shop")) == [
        f"{repo.root.as_posix()}/{p}" for p in repo.notes()
    ]
    assert [note["title"] for note in repo.notes("--user").values()] == ["Prefer flags"]


def test_its_installed_hooks_and_merge_driver_work(release, repo):
    for branch in ("one", "two"):
        repo.git("switch", "-q", "-c", branch, "main")
        path = lesson(repo, f"Lesson {branch}")
        repo.commit()
        assert f"branch: {branch}" in repo.read(path)
    repo.git("merge", "-q", "--no-edit", "one")
    index = repo.read("knowledge/lessons-learned/queue/README.md")
    assert "Lesson one" in index and "Lesson two" in index
    repo.write("src/queue/worker.py", "time.sleep(1)\n")
    assert "forbidden-code" in repo.commit(code=1).text


def test_its_assistants_hooks_work_and_can_be_removed(release, repo):
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "1", "source": "startup"})
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert "Use streams" in repo.run("sh", "-c", command, stdin=event).out
    for platform in ("claude-code", "copilot"):
        repo.kmgen("setup", platform, "--remove")
    assert [path for path in repo.files() if path.startswith((".claude", ".agents", ".mcp"))] == []
