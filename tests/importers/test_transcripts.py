import json
import re

import pytest

from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.importers.json_input import zstd
from tests.tokens import github_token

WHEN = "2026-03-01T09:30:00.000Z"


@pytest.fixture
def claude(repo, home):
    """Appends lines to a session, as Claude Code does when it runs in `cwd`."""

    def write(session, *lines, cwd=repo.root):
        folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd))
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / f"{session}.jsonl", "a", encoding="utf-8") as file:
            for line in lines:
                whole = isinstance(line, dict)
                file.write(json.dumps({"cwd": str(cwd), **line}) + "\n" if whole else line)

    return write


def said(uuid, content, role="user", **more):
    return {"type": role, "uuid": uuid, "timestamp": WHEN, "message": {"content": content}, **more}


def history(repo):
    return {path: data.decode() for path, data in repo.files().items() if "chat-history" in path}


def test_a_session_is_masked_ignored_and_found_on_request(repo, claude):
    token = github_token()
    answer = [
        {"type": "text", "text": "Rotate the zeppelin key"},
        {"type": "tool_use", "input": "ls"},
    ]
    claude(
        "s1",
        {"type": "summary"},
        said("a", f"Why does {token} fail? \ud83d\0"),
        "{broken\n",
        said("b", answer, "assistant"),
        said("b", answer, "assistant"),
        said("c", "Caveat", isMeta=True),
        said("d", [{"type": "tool_result", "content": "output"}]),
        '{"type": "user", "still being writ',
    )
    result = repo.kmgen("import", "claude-code")
    [(path, text)] = history(repo).items()
    assert path == "knowledge/chat-history/2026-03-01-claude-code-s1.md"
    assert re.findall(r"(?m)^## (\w+)", text) == ["User", "Assistant"]
    assert "Why does [redacted] fail?" in text and token not in text
    assert "s1.jsonl:3 " in result.err and "1 skipped" in result.out
    assert repo.git("status", "--porcelain", "-uall") == "?? knowledge/.gitignore"
    assert repo.kmgen("recall", "zeppelin", "--json").json["results"] == []
    [hit] = repo.kmgen("recall", "zeppelin", "--transcripts", "--json").json["results"]
    assert hit["path"] == path


def test_times_are_in_utc_and_colour_codes_go(repo, claude):
    claude("s1", said("a", "\x1b[31mFailed\x1b[0m", timestamp="2026-03-01 23:30:00-05:00"))
    repo.kmgen("import", "claude-code")
    [(path, text)] = history(repo).items()
    assert "2026-03-02-" in path and text.endswith("## User, 2026-03-02 04:30 UTC\n\nFailed\n")


@pytest.mark.parametrize("text", ["[\n {\n }\n]\n", "{}\r{}\r"])
def test_a_file_that_is_not_json_lines_is_named_once(repo, claude, text):
    claude("s1", text)
    assert repo.kmgen("import", "claude-code", code=1).err.count("s1.jsonl:1 ") == 1


def test_only_this_repos_sessions_are_imported(repo, claude):
    claude("below", said("a", "From a subfolder"), cwd=repo.root / "api")
    claude("beside", said("b", "From a neighbour"), cwd=f"{repo.root}-api")
    repo.kmgen("import", "claude-code")
    [text] = history(repo).values()
    assert "From a subfolder" in text


def test_a_grown_session_is_extended_wherever_it_is_and_edits_stay(repo, claude):
    claude("s1", said("a", "First"))
    repo.kmgen("import", "claude-code")
    [(path, text)] = history(repo).items()
    (repo.root / path).unlink()
    moved = repo.write("knowledge/chat-history/kept/mine.md", text + "\nMy remark\n")
    assert "1 session imported before" in repo.kmgen("import", "claude-code").out
    claude("s1", said("b", "Second"))
    repo.kmgen("import", "claude-code")
    assert list(history(repo)) == [moved]
    assert re.findall(r"(?m)^(First|My remark|Second)$", repo.read(moved)) == [
        "First",
        "My remark",
        "Second",
    ]


def test_a_resumed_session_repeats_nothing(repo, claude):
    claude("s1", said("a", "First"))
    repo.kmgen("import", "claude-code")
    claude("s0", said("a", "First"), said("b", "Second"))
    repo.kmgen("import", "claude-code")
    assert "".join(history(repo).values()).count("\nFirst\n") == 1


def test_a_huge_session_is_split_and_loses_nothing(repo, claude):
    claude("s1", said("a", "Start"), said("b", "日本語。\n" * 450_000), said("c", "The end"))
    repo.kmgen("import", "claude-code")
    texts = history(repo).values()
    assert len(texts) > 1 and all(len(text.encode()) < MAX_FILE_BYTES for text in texts)
    assert sum(text.count("語") for text in texts) == 450_000
    before = repo.files()
    repo.kmgen("import", "claude-code")
    assert repo.files() == before


def test_nothing_is_written_where_git_would_take_it(repo, claude):
    repo.write("knowledge/.gitignore", "/chat-history/\n!/chat-history/\n")
    claude("s1", said("a", "Private"))
    assert "git would not ignore it" in repo.kmgen("import", "claude-code", code=2).err
    assert history(repo) == {}


def test_codex_sessions_come_without_what_codex_put_in(repo, home):
    def item(role, text):
        content = [{"type": "input_text", "text": text}]
        return {
            "timestamp": WHEN,
            "type": "response_item",
            "payload": {"role": role, "content": content},
        }

    folder = home / ".codex/sessions/2026/03/01"
    folder.mkdir(parents=True)
    for name, cwd in (("ours", repo.root), ("theirs", home)):
        lines = [
            {"type": "session_meta", "payload": {"cwd": str(cwd)}},
            item("developer", "Be brief"),
            item("user", "<environment_context>x</environment_context>"),
            item("user", f"Ask of {name}"),
            item("assistant", "Done"),
        ]
        (folder / f"rollout-{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    repo.kmgen("import", "codex")
    [text] = history(repo).values()
    assert re.findall(r"## \w+, 2026-03-01 09:30 UTC\n\n(.*)", text) == ["Ask of ours", "Done"]

    # Codex later compresses the file. It is still the same session.
    plain = folder / "rollout-ours.jsonl"
    packed = zstd.compress(f"{plain.read_text()}\n{json.dumps(item('user', 'More'))}\n".encode())
    plain.unlink()
    (folder / "rollout-ours.jsonl.zst").write_bytes(packed)
    (folder / "rollout-cut.jsonl.zst").write_bytes(packed[:20])
    (folder / "rollout-wrong.jsonl.zst").write_text("{}")
    assert repo.kmgen("import", "codex").err.count(".zst can't be decompressed") == 2
    [longer] = history(repo).values()
    assert longer.count("\nAsk of ours") == 1 and longer.endswith("More\n")


def test_a_persons_file_with_the_same_name_is_kept(repo, claude):
    mine = "knowledge/chat-history/2026-03-01-claude-code-s1.md"
    repo.write(mine, "Mine\n")
    claude("s1", said("a", "Hello"))
    repo.kmgen("import", "claude-code")
    files = history(repo)
    assert files.pop(mine) == "Mine\n"
    assert [text.endswith("\n\nHello\n") for text in files.values()] == [True]
