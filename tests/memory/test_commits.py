import shutil

import pytest

from tests.memory.notes import MEMORY, adr, lesson, listed
from tests.project import Project


def test_the_hook_keeps_the_block_current_from_what_is_committed(team):
    team.git("add", adr(team, 1), team.write("knowledge/rules.md", "- Write tests.\n"))
    lesson(team, "untracked")
    team.write("knowledge/rules.md", "- Write tests.\n- An unstaged rule.\n")
    team.write(MEMORY, team.read(MEMORY) + "\nAn unstaged remark.\n")
    team.git("commit", "-q", "-m", "Decide")
    committed = team.git("show", f"HEAD:{MEMORY}")
    assert "ADR-001" in committed and "Write tests." in committed
    assert "untracked" not in committed and "unstaged" not in committed
    assert team.read(MEMORY) == f"{committed}\n\nAn unstaged remark.\n"

    team.git("add", adr(team, 1, status="Deprecated"))
    team.git("commit", "-q", "-m", "Retire")
    assert listed(team) == ["rules"]


@pytest.mark.parametrize("options", [["--depth=1"], ["--config=core.autocrlf=true"]])
def test_every_clone_writes_the_same_bytes(team, tmp_path, options):
    for number in range(1, 61):
        adr(team, number)
        team.write(f"knowledge/lessons-learned/undated-{number}.md", f"# Größe {number}\n\nText.\n")
    team.commit(date="2020-05-05")
    team.git("clone", "-q", *options, team.root.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    (clone.root / MEMORY).unlink()
    clone.kmgen("memory", "init")
    assert clone.read(MEMORY) == team.read(MEMORY)
    assert 20 < len(listed(clone)) < 120


@pytest.mark.skipif(not shutil.which("prettier"), reason="prettier is not installed")
def test_a_block_that_prettier_wrapped_is_fresh(team):
    adr(team, 1, "A title with_a *star* that is long enough for any formatter to wrap it")
    team.kmgen("sync")
    team.run("prettier", "--write", "--prose-wrap=always", "--print-width=40", MEMORY)
    team.kmgen("sync", "--check")
    lesson(team, "pools", body="\n## Solution\n\nCap the pools.\n")
    team.kmgen("sync")
    assert team.read(MEMORY).endswith("pools.\n\n<!-- /kmgen:memory -->\n")
