"""Only what a commit introduces can block it, and a refused commit changes nothing."""

import pytest

from tests import tokens
from tests.hooks.notes import (
    ADR,
    NEW,
    OLD,
    README,
    append,
    assert_stamped_and_indexed,
    commit,
    committed,
    configure,
    lesson,
    stage,
)


def leak(seed=0):
    return lesson("Leak", f"Use {tokens.github_token(seed)} here.")


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        ("knowledge/größe 日本.md", leak(), "secret"),
        ("knowledge/a.txt", b"caf\xe9 " + tokens.aws_key().encode(), "secret"),
        (NEW, "---\ntitle: Cache: the sequel\n---\n", "invalid-frontmatter"),
        ("knowledge/me.md", "# Me\n", "private-file"),
    ],
    ids=["token", "latin-1", "yaml", "private"],
)
def test_a_refused_commit_changes_nothing(hooked, path, content, rule):
    hooked.git("config", "core.quotepath", "true")
    stage(hooked, "knowledge/lessons/good.md", lesson("Good"))
    stage(hooked, path, content)
    before = hooked.files(), hooked.git("ls-files", "-s"), hooked.git("rev-parse", "HEAD")
    output = commit(hooked, code=1).text
    assert path in output and f"[{rule}]" in output
    assert tokens.github_token() not in output
    assert (hooked.files(), hooked.git("ls-files", "-s"), hooked.git("rev-parse", "HEAD")) == before


def test_the_index_is_checked_and_not_the_work_tree(hooked):
    stage(hooked, NEW, leak())
    hooked.write(NEW, lesson("New"))
    assert "[secret]" in commit(hooked, code=1).text
    stage(hooked)
    hooked.write(NEW, leak())
    commit(hooked)
    assert "[secret]" in commit(hooked, "-a", code=1).text


def test_old_problems_pass_but_a_second_token_does_not(hooked):
    stage(hooked, OLD, leak() + "[gone](gone.md)\n")
    commit(hooked, "--no-verify")
    stage(hooked, OLD, hooked.read(OLD).replace("Use", "More.\n\nUse"))
    stage(hooked, NEW, lesson("New").replace("---\n\n", f'commit: "{"a1b2c3d4" * 5}"\n---\n\n'))
    assert "error" not in commit(hooked).text
    append(hooked, OLD, f"\nAnd {tokens.github_token(1)}\n")
    assert commit(hooked, "-a", code=1).text.count("[secret]") == 1


def test_removing_a_linked_lesson_reports_the_broken_link(hooked):
    stage(hooked, NEW, lesson("New", "See [old](old.md)."))
    commit(hooked)
    hooked.git("rm", "-q", OLD)
    assert f"{NEW}:" in commit(hooked, code=1).text
    stage(hooked, NEW, hooked.read(NEW).replace("See [old](old.md).", "Alone."))
    commit(hooked)
    assert "old.md" not in committed(hooked, README) + committed(hooked, NEW)


def test_a_code_only_commit_is_not_scanned_and_rebuilds_nothing(hooked):
    stage(hooked)
    commit(hooked, "--no-verify")
    stage(hooked, "src/app.py", f"TOKEN = '{tokens.github_token()}'\n")
    assert commit(hooked).text == ""
    assert hooked.git("show", "--name-only", "--format=") == "src/app.py"


@pytest.mark.parametrize("move", [("mv", "src/app.py", "src/main.py"), ("rm", "-q", "src/app.py")])
@pytest.mark.parametrize("target", ["src/app.py", "src"])
def test_moving_linked_code_only_warns(hooked, move, target):
    stage(hooked, NEW, lesson("New", f"See [the code](../../{target})."))
    commit(hooked)
    hooked.git(*move)
    still_there = target == "src" and move[0] == "mv"
    assert ("warning [broken-link]" in commit(hooked).text) != still_there


def test_a_branch_with_no_notes_is_left_alone(hooked):
    hooked.git("switch", "-q", "--orphan", "pages")
    stage(hooked, "index.md", leak())
    assert commit(hooked).text == ""
    assert hooked.git("ls-files") == "index.md"


def test_the_config_is_the_one_being_committed(hooked):
    stage(hooked, "kmgen.toml", "stamp = true\n")
    configure(hooked, 'dir = "elsewhere"')
    stage(hooked)
    commit(hooked)
    assert_stamped_and_indexed(hooked)


@pytest.mark.parametrize(
    "config",
    ["format = 99", "from_the_future = 1", "stamp = maybe", 'dir = "../out"', 'dir = "knowledge'],
)
def test_a_config_not_understood_warns_scans_and_rewrites_nothing(hooked, config):
    stage(hooked, "kmgen.toml", config)
    commit(hooked, "--no-verify")
    stage(hooked, NEW, lesson("New", "[gone](gone.md)"))
    assert "warning" in commit(hooked).text
    assert hooked.git("show", "--name-only", "--format=") == NEW
    assert committed(hooked, NEW) == lesson("New", "[gone](gone.md)")
    stage(hooked, ADR, leak())
    assert "[secret]" in commit(hooked, code=1).text


@pytest.mark.parametrize("config", ['dri = "notes"', 'dir = "notes', 'oops\ndir = "notes"'])
def test_no_secret_gets_through_when_the_folder_is_unknown(repo, config):
    repo.write("kmgen.toml", config)
    repo.commit()
    repo.write("kmgen.toml", "")
    repo.kmgen("install")
    stage(repo, "notes/a.md", leak())
    assert "[secret]" in commit(repo, code=1).text


def test_a_commit_that_breaks_the_config_is_refused(hooked):
    stage(hooked, "kmgen.toml", "stamp = maybe\n")
    assert "kmgen.toml is not valid TOML" in commit(hooked, code=1).text
