import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from kmgen.assistants import hook
from tests.tokens import github_token

PROMPT = "a poison message keeps being redelivered to the workers"
WORKER = "src/queue/worker.py"
PATCH = f"*** Begin Patch\n*** Update File: {WORKER}\n@@\n-pass\n+x = 1\n*** End Patch\n"


def event(project, **fields):
    return json.dumps({"session_id": "one", "cwd": str(project.root), **fields})


def call(project, trigger, **fields):
    """Run the hook in this process. It needs a real file descriptor for stdout."""
    stdin, errors = io.TextIOWrapper(io.BytesIO(event(project, **fields).encode())), io.StringIO()
    with tempfile.TemporaryFile("w+") as stdout:
        with mock.patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=errors):
            assert hook.main([trigger]) == 0
        assert errors.getvalue() == ""
        stdout.seek(0)
        return json.loads(stdout.read() or "null")


def context(project, trigger, **fields):
    reply = call(project, trigger, **fields)
    return reply["hookSpecificOutput"]["additionalContext"] if reply else ""


def test_the_start_brings_memory_and_recent_lessons_once_and_again_after_compaction(team):
    before = team.files()
    sent = context(team, "start", source="startup")
    assert "Use a queue" in sent and "Recent lessons:\n- [Cap the retries]" in sent
    assert call(team, "start", source="startup") is call(team, "start", source="resume") is None
    assert context(team, "start", source="compact") == sent
    assert context(team, "start", session_id="two") == sent
    assert team.files() == before


def test_a_prompt_brings_a_strong_match_once(team):
    assert "queue/cap-the-retries.md" in context(team, "prompt", prompt=PROMPT)
    assert call(team, "prompt", prompt=PROMPT) is None


@pytest.mark.parametrize(
    "prompt",
    ["", "yes, continue", f"/review {PROMPT}", "make the login page's error message bold and red"],
)
def test_a_trivial_prompt_or_a_weak_match_gets_no_reply(team, prompt):
    assert call(team, "prompt", prompt=prompt) is None


def test_context_that_gemini_puts_before_a_prompt_is_not_searched_for(team):
    prompt = f"<hook_context>{'Cron jobs overlapped. ' * 40}</hook_context>\n\n{PROMPT}"
    sent = context(team, "prompt", prompt=prompt, hook_event_name="BeforeAgent")
    assert "Cap the retries" in sent and "Use a queue" not in sent


@pytest.mark.parametrize(
    "tool_input",
    [{"file_path": WORKER}, {"files": [WORKER]}, {"command": PATCH}, json.dumps({"path": WORKER})],
    ids=["claude-code", "vs-code", "codex", "copilot"],
)
def test_an_edit_brings_the_governing_decision_and_grants_nothing(team, tool_input):
    [reply] = call(team, "edit", tool_input=tool_input).values()
    assert list(reply) == ["hookEventName", "additionalContext"]
    assert "No job runs twice" in reply["additionalContext"]


def test_other_files_get_no_reply(team, home):
    for path in ("README.md", "src", str(home / WORKER)):
        assert call(team, "edit", tool_input={"file_path": path}) is None


def test_hooks_that_run_at_once_reply_once(team):
    def edit(name):
        given = event(team, tool_input={"file_path": str(team.root / f"src/queue/{name}.py")})
        return team.run("kmgen", "assistant-hook", "edit", stdin=given).out

    with ThreadPoolExecutor(4) as pool:
        assert len(list(filter(None, pool.map(edit, "abcd")))) == 1


def test_a_brief_is_not_sent_to_a_hook_whose_reply_cursor_ignores(team):
    cursor = {"conversation_id": "c", "tool_input": {"file_path": WORKER}}
    assert call(team, "edit", hook_event_name="preToolUse", **cursor) is None
    reply = call(team, "edit", hook_event_name="postToolUse", **cursor)
    assert "Use a queue" in reply["additional_context"]


def test_the_end_reminds_the_user_of_uncommitted_notes_once(team):
    team.write("knowledge/README.md", "# Index\n")
    team.write(WORKER, "x = 1\n")
    assert call(team, "stop") is None
    path = team.write("knowledge/lessons-learned/größe.md", "# Größe\n")
    assert call(team, "stop", stop_hook_active=True) is None
    assert call(team, "stop") == {"systemMessage": f"kmgen: 1 note not committed yet: {path}"}
    assert call(team, "stop") is None


def test_no_draft_or_secret_is_sent(team):
    token, head = github_token(), "---\ngoverns: [src/]\n"
    team.write(
        "knowledge/lessons-learned/a.md", f"{head}draft: true\n---\n# Zanzibar\n\n{PROMPT}\n"
    )
    team.write("knowledge/lessons-learned/b.md", f"{head}---\n# Keys\n\n{PROMPT} {token}\n")
    for trigger in ("start", "prompt", "edit"):
        sent = context(team, trigger, prompt=PROMPT, tool_input={"path": WORKER})
        assert "Keys" in sent and token not in sent and "Zanzibar" not in sent


@pytest.mark.parametrize(
    ("arguments", "stdin", "config"),
    [
        ([], "", ""),
        (["from-a-newer-kmgen", "--flag"], "{}", ""),
        (["prompt"], "not JSON", ""),
        (["edit"], '{"tool_input": 7, "cwd": []}', ""),
        (["start"], "{}", "dir = "),
        (["start"], "{}", 'dir = "nowhere"'),
    ],
)
def test_nothing_makes_it_fail(team, arguments, stdin, config):
    team.write("kmgen.toml", config)
    result = team.run("kmgen", "assistant-hook", *arguments, stdin=stdin, env={"KMGEN_DEBUG": ""})
    assert result.text == ""


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_configured_command_works_and_exits_0_where_kmgen_is_missing(team):
    team.kmgen("setup", "copilot")
    command = json.loads(team.read(".github/hooks/kmgen.json"))["hooks"]["SessionStart"][0][
        "command"
    ]
    reply = team.run("sh", "-c", command, stdin='{"timestamp": "now"}', cwd="src").json
    assert reply["additionalContext"] == reply["hookSpecificOutput"]["additionalContext"]
    assert subprocess.run([shutil.which("sh"), "-c", command], env={"PATH": ""}).returncode == 0


@pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
def test_opencodes_plugin_adds_the_brief_to_a_tools_output(team):
    team.kmgen("setup", "opencode")
    team.write("plugin.mjs", team.read(".opencode/plugins/kmgen.js"))
    script = f"""
        const hooks = await (await import("./plugin.mjs")).Kmgen({{ directory: process.cwd() }});
        const result = {{ output: "pass" }}, args = {{ filePath: "{WORKER}" }};
        await hooks["tool.execute.after"]({{ tool: "read", sessionID: "one", args }}, result);
        console.log(result.output);
    """
    printed = team.run("node", "--input-type=module", "-e", script).out
    assert printed.startswith("pass\n\n") and "No job runs twice" in printed


def test_the_start_omits_a_superseded_lesson(team):
    team.write("knowledge/lessons-learned/old.md", "---\nstatus: superseded\n---\n# Old way\n")
    team.write("knowledge/lessons-learned/new.md", "---\nsupersedes: [old.md]\n---\n# New way\n")
    recent = context(team, "start").partition("Recent lessons:")[2]
    assert "New way" in recent and "Old way" not in recent


def test_a_warm_start_does_not_import_the_graph(team):
    expected = context(team, "start")
    script = (
        "import sys; from kmgen.assistants import hook; hook.main(['start']);"
        "assert 'kmgen.graph.graph' not in sys.modules"
    )
    reply = team.run(sys.executable, "-c", script, stdin=event(team, session_id="two")).json
    assert reply["hookSpecificOutput"]["additionalContext"] == expected
