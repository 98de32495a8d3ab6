"""The settings that a release gave each assistant, used as that assistant would use them."""

import json
import os
import re
import shutil
import tomllib

import anyio
import pytest
from mcp import Client, StdioServerParameters

IN_THE_PROJECT = (
    "aider",
    "claude-code",
    "codex",
    "continue",
    "copilot",
    "cursor",
    "gemini",
    "jetbrains",
    "ollama",
    "opencode",
    "windsurf",
)
IN_THE_HOME = ("claude-desktop", "lm-studio")

# What sets each assistant's events apart.
HOOK_FILES = {
    ".claude/settings.json": {},
    ".codex/hooks.json": {
        "tool_input": {"command": "*** Begin Patch\n*** Update File: src/queue/worker.py\n"}
    },
    ".cursor/hooks.json": {"conversation_id": "1", "cursor_version": "2.0"},
    ".devin/hooks.v1.json": {},
    ".gemini/settings.json": {"timestamp": "2021-01-15T12:00:00Z"},
    ".github/hooks/kmgen.json": {"timestamp": "2021-01-15T12:00:00Z"},
}
EVENT = {
    "source": "startup",
    "prompt": "Why did a failing job starve the queue, and should we cap the retries?",
    "tool_input": {"file_path": "src/queue/worker.py"},
}
MUST_NAME = {
    "start": "Use streams",
    "prompt": "cap-the-retries",
    "edit": "ADR-002",
    "stop": "unsaved",
}


@pytest.fixture
def settings(release, repo, home, recorded):
    """What the release's `setup` wrote, but for skills. Those of the project are put in place."""

    def set_up_all():
        before = {*repo.files(), *home.rglob("*.json")} - {*HOOK_FILES, ".mcp.json"}
        for platform in (*IN_THE_PROJECT, *IN_THE_HOME):
            repo.kmgen("setup", platform)
        written = {path: repo.read(path) for path in repo.files().keys() - before}
        for file in set(home.rglob("*.json")) - before:
            written[f"~/{file.relative_to(home).as_posix()}"] = file.read_text("utf-8")
        return {path: text for path, text in written.items() if "/skills/" not in path}

    files = recorded.files("assistants.txt", set_up_all)
    for path, text in files.items():
        if not path.startswith("~/"):
            repo.write(path, text)
    return files


def hear(repo, command, event):
    """The reply to a hook, with each text for a reader cut down to whether it names its note."""
    name = MUST_NAME[re.search(r"assistant-hook (\w+)", command)[1]]
    event = {"session_id": command, "cwd": str(repo.root), **EVENT, **event}
    out = repo.run("sh", "-c", command, stdin=json.dumps(event)).out
    assert name in out, f"{command} said {out!r} to {event}"
    return json.loads(
        out,
        object_hook=lambda reply: {
            key: f"names {name}" if isinstance(value, str) and name in value else value
            for key, value in reply.items()
        },
    )


def test_every_stored_hook_is_answered_in_the_same_form(settings, repo, recorded):
    repo.write("knowledge/concepts/unsaved.md", "# Not committed\n")
    replies = {}
    for path, own in HOOK_FILES.items():
        stored = json.loads(settings[path])
        for name, (entry,) in stored.get("hooks", stored).items():
            (hook,) = entry.get("hooks", [entry])
            event = {"hook_event_name": name, "session_id": f"{path} {name}", **own}
            replies[f"{path} {name}"] = hear(repo, hook["command"], event)
    plugin = settings[".opencode/plugins/kmgen.js"]
    assert 'execFile("kmgen", ["assistant-hook", moment]' in plugin
    for moment in re.findall(r'ask\("(\w+)"', plugin):
        replies[f"opencode {moment}"] = hear(repo, f"kmgen assistant-hook {moment}", {})
    # Not as a subset, since some assistants refuse a reply with a key that they don't know.
    lines = {name: json.dumps(reply, sort_keys=True) + "\n" for name, reply in replies.items()}
    recorded.same_files("replies.txt", lines)


def servers(settings):
    for path, text in settings.items():
        parse = {"json": json.loads, "toml": tomllib.loads}.get(path.rpartition(".")[2])
        stored = parse(text) if parse else {}
        for key in stored.keys() & {"mcpServers", "mcp_servers", "mcp"}:
            for server in stored[key].values():
                command = server["command"]
                yield (command, *server["args"]) if isinstance(command, str) else tuple(command)


def test_every_stored_mcp_command_serves_the_graph(settings, repo, home):
    async def resolve(command, *arguments):
        cwd = home if "--dir" in arguments else repo.root
        server = StdioServerParameters(
            command=command, args=list(arguments), cwd=cwd, env=dict(os.environ)
        )
        async with Client(server) as client:
            return (await client.call_tool("kg_resolve", {})).structured_content["path"]

    commands = {  # A server is slow to start, and most assistants start the same one.
        (
            shutil.which(command),
            *(each.replace("${workspaceFolder}", repo.root.as_posix()) for each in arguments),
        )
        for command, *arguments in servers(settings)
    }
    assert commands
    for command in commands:
        assert anyio.run(resolve, *command) == (repo.root / "knowledge").as_posix()


def test_stored_settings_are_fresh_and_can_be_removed(settings, repo):
    repo.kmgen("sync", "--check")
    for platform in IN_THE_PROJECT:
        repo.kmgen("setup", platform, "--remove")
    assert sorted(settings.keys() & repo.files().keys()) == []
