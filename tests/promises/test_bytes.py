"""The bytes that kmgen writes into a project. If they change, teammates undo each other's work."""

import os
import re

import pytest

PLATFORMS_WITH_RULES = (
    "aider",
    "claude-code",
    "continue",
    "copilot",
    "cursor",
    "jetbrains",
    "windsurf",
)
LESSONS = "knowledge/lessons-learned"

YAML = "---\ntitle: Drain  # Kept.\ntags: [ jobs ]\n---\n\nDrain it first.\n"
TOML = '+++\ntitle = "Drain"  # Kept.\n\n[extra]\nx = 1\n+++\n\nDrain it first.\n'
BARE = "# Drain\n\nDrain it first.\n"
LINKED = "---\ntitle: Größe 用語\n---\n\nDrain it first, as [[bare]] says.\n"
NEW_NOTES = {
    "yaml": YAML,
    "toml": TOML,
    "bare": BARE,
    "yaml-crlf": YAML.replace("\n", "\r\n"),
    "toml-crlf": TOML.replace("\n", "\r\n"),
    "bare-crlf": BARE.replace("\n", "\r\n"),
    "yaml-bom": "\ufeff" + YAML,
    "toml-bom": "\ufeff" + TOML,
    "bare-bom": "\ufeff" + BARE,
    "own-stamps": "---\ndate: 2019-01-01\nauthor: Ada\n---\n\n" + BARE,
    "linked-no-line-end": LINKED.rstrip(),
    "linked-bom-crlf": "\ufeff" + LINKED.replace("\n", "\r\n"),
}


def texts(repo, pattern):
    return {path: data.decode() for path, data in repo.files().items() if re.search(pattern, path)}


def test_blocks_memory_and_rule_files_are_built_the_same(sample, recorded):
    notes, rules = r"^knowledge/.*\.md$", r"(rules|instructions)/kmgen-"
    sample.kmgen("sync")
    synced = texts(sample, notes)
    for platform in (*PLATFORMS_WITH_RULES, "gemini"):
        sample.kmgen("setup", platform)
    sample.kmgen("memory", "init")
    for path in texts(sample, rules):
        (sample.root / path).unlink()
    sample.kmgen("sync")
    others = r"/\.kmgen-rules$|^[A-Z]+\.md$|copilot-instructions"
    recorded.same_files("blocks.txt", texts(sample, f"{notes}|{rules}|{others}") | synced)


def test_the_hook_stamps_the_same(sample, recorded):
    sample.kmgen("install")
    for name, text in NEW_NOTES.items():
        sample.write(f"{LESSONS}/new/{name}.md", text)
    sample.commit(date="2021-02-03")
    recorded.same_files("stamps.txt", texts(sample, f"^{LESSONS}/new/"))
    assert sample.git("status", "--porcelain") == ""


@pytest.fixture
def no_kmgen_on_path(tmp_path, monkeypatch):
    """As in a GUI client. A hook's second try, on PATH, would hide that its first is broken."""
    stub = tmp_path / "kmgen"
    stub.write_bytes(b"#!/bin/sh\nexit 127\n")
    stub.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)


def test_its_hooks_refuse_a_merge_of_twin_numbers(release, repo, no_kmgen_on_path):
    for branch in ("one", "two"):
        repo.git("switch", "-q", "-c", branch, "main")
        repo.write(
            f"knowledge/decisions/ADR-099-{branch}.md", f"---\nstatus: Proposed\n---\n# {branch}\n"
        )
        repo.commit()
    assert "duplicate-number" in repo.run("git", "merge", "--no-edit", "one", code=1).text


def test_its_merge_driver_joins_blocks_the_same(release, repo, recorded, no_kmgen_on_path):
    for branch in ("one", "two"):
        repo.git("switch", "-q", "-c", branch, "main")
        repo.write(f"{LESSONS}/queue/{branch}.md", f"# Lesson {branch}\n\nIt follows ADR-2.\n")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    recorded.same_files("merged.txt", texts(repo, "^knowledge/.*(MEMORY|queue/README|ADR-002)"))
    assert repo.git("status", "--porcelain") == ""


def commit_and_link(repo, data):
    """Commit a note through the release's hooks, with another that links to it."""
    path = repo.write(f"{LESSONS}/queue/drain.md", data)
    repo.write(f"{LESSONS}/queue/deploy.md", "# Deploy\n\nSee [[drain]].\n")
    repo.commit()
    assert repo.git("status", "--porcelain") == ""
    return repo.notes()[path], (repo.root / path).read_bytes()


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_note_in_utf_16_stays_so(release, repo, recorded, encoding):
    text = "\ufeff---\r\ntitle: Größe 用語 🙂\r\n---\r\n\r\nA café’s queue, as in ADR-2.\r\n"
    note, data = commit_and_link(repo, text.encode(encoding))
    assert note["title"] == "Größe 用語 🙂"
    assert note["links"] == ["knowledge/decisions/ADR-002-use-streams.md"]
    index = repo.read(f"{LESSONS}/queue/README.md")
    recorded.same_files("utf-16.txt", {"drain.md": data.decode(encoding), "README.md": index})


def test_a_note_in_windows_1252_keeps_what_a_person_wrote(release, repo):
    """What its other characters are read as, and how a block spells them, is not promised."""
    header = "---\r\ntitle: Drain\r\nplace: Zürich\r\n".encode("cp1252")
    body = "---\r\n\r\nA café’s queue costs 5 €, as in ADR-2.\r\n".encode("cp1252")
    note, data = commit_and_link(repo, header + body)
    assert (note["title"], note["date"]) == ("Drain", "2021-01-15")
    assert note["links"] == ["knowledge/decisions/ADR-002-use-streams.md"]
    stamp = (
        "created: 2021-01-15\r\nauthor: Test Author\r\n"
        f'git:\r\n  branch: main\r\n  commit: "{repo.git("rev-parse", "HEAD~")[:8]}"\r\n'
    )
    before, _, block = data.partition(b"\r\n<!-- kmgen:backlinks -->\r\n")
    assert before == header + stamp.encode() + body
    assert b"- [Deploy](deploy.md)" in block
    assert block.endswith(b"\r\n<!-- /kmgen:backlinks -->\r\n")
    assert "- [Drain](drain.md)" in repo.read(f"{LESSONS}/queue/README.md")
    repo.kmgen("sync", "--check")
