import os
import shutil

import pytest

from kmgen.hooks.install import installation_status
from kmgen.workspace.project import project_workspace
from tests.hooks.notes import (
    NEW,
    OLD,
    README,
    assert_clean,
    assert_stamped_and_indexed,
    commit,
    committed,
    configure,
    lesson,
    needs,
    script,
    stage,
)

LOCAL_HOOK = """repos:
- repo: local
  hooks:
  - {{id: other, name: other, language: system, entry: "{}", types: [markdown]}}
"""


def not_installed(repo):
    return [
        part
        for part, ok, _ in installation_status(project_workspace(start=str(repo.root)))
        if not ok
    ]


def git_files(repo):
    """What `install` may touch."""
    files = (repo.root / ".git").rglob("*")
    names = ((file, file.relative_to(repo.root / ".git").as_posix()) for file in files)
    return {
        name: (file.read_bytes(), file.lstat().st_mode)
        for file, name in names
        if file.is_file() and name.startswith(("hooks", "info", "config", "kmgen-"))
    }


def printed_lines(output):
    return [line.strip() for line in output.splitlines() if line.startswith("  ")]


def commit_a_partly_staged_note(repo):
    stage(repo)
    repo.write(NEW, lesson("New", "Not staged.\n\nIt follows from ADR-1."))
    output = commit(repo).text
    assert_stamped_and_indexed(repo)
    assert "Not staged" not in committed(repo, NEW)
    assert repo.read(NEW) == committed(repo, NEW).replace("It follows", "Not staged.\n\nIt follows")
    return output


def test_install_twice_then_uninstall_puts_everything_back(unhooked):
    script(unhooked, ".git/hooks/pre-commit", "true")
    unhooked.write(".git/info/attributes", "*.png binary")
    before = git_files(unhooked)
    assert len(not_installed(unhooked)) == 3
    unhooked.kmgen("install")
    installed = git_files(unhooked)
    assert "already" in unhooked.kmgen("install").out
    assert (git_files(unhooked), not_installed(unhooked)) == (installed, [])
    configure(unhooked, "broken")
    unhooked.kmgen("uninstall")
    assert git_files(unhooked) == before
    assert not (unhooked.root / ".git/hooks.before-kmgen").exists()
    assert "not installed" in unhooked.kmgen("uninstall").out


def test_an_existing_hook_keeps_its_name_its_neighbours_and_its_exit_code(unhooked):
    script(unhooked, ".git/hooks/pre-commit.d/lint", "echo linted; test ! -f veto")
    script(unhooked, "dispatch", 'for each in "$0".d/*; do "$each" || exit; done')
    os.symlink("../../dispatch", unhooked.root / ".git/hooks/pre-commit")
    unhooked.kmgen("install")
    assert "linted" in commit_a_partly_staged_note(unhooked)
    unhooked.write("veto", "")
    commit(unhooked, "-a", code=1)
    unhooked.kmgen("uninstall")
    assert os.readlink(unhooked.root / ".git/hooks/pre-commit") == "../../dispatch"
    assert (unhooked.root / ".git/hooks/pre-commit.d/lint").exists()


@pytest.mark.parametrize("tool", ["pre-commit", "prek"])
@pytest.mark.parametrize("kmgen_first", [True, False])
def test_beside_a_framework(unhooked, tool, kmgen_first):
    script(unhooked, ".git/hooks/pre-commit", "echo from before")
    unhooked.write(".pre-commit-config.yaml", LOCAL_HOOK.format("true"))
    unhooked.commit()
    steps = [lambda: unhooked.kmgen("install"), lambda: unhooked.run(tool, "install")]
    for step in steps if kmgen_first else reversed(steps):
        step()
    assert not_installed(unhooked) == []
    output = commit_a_partly_staged_note(unhooked)
    assert "Passed" in output and "from before" in output
    unhooked.kmgen("uninstall")
    output = commit(unhooked, "-a").text
    assert "Passed" in output and "from before" in output and "kmgen:" not in output
    assert "pre-commit hook" in not_installed(unhooked)


@pytest.mark.parametrize(
    "formatter",
    [
        "mdformat",
        "mdformat --wrap 40",
        pytest.param("prettier --write", marks=needs("prettier")),
        pytest.param(
            "prettier --write --prose-wrap always --print-width 40", marks=needs("prettier")
        ),
    ],
)
def test_commits_go_through_with_a_formatter(hooked, formatter):
    hooked.write(".pre-commit-config.yaml", LOCAL_HOOK.format(formatter))
    hooked.run("pre-commit", "install")
    hooked.write(NEW, lesson("Use a_b, `c` and <d>", "It follows from ADR-1."))
    if "wrap" in formatter:
        # A formatter that rewraps fails once, as it does for any new text.
        hooked.commit(code=1)
    hooked.commit()
    assert "new.md" in committed(hooked, README)
    assert_clean(hooked)
    # They disagree on how to spell this, so one of them rewrites it once.
    hooked.write("knowledge/lessons/star.md", lesson("Use 2 * [3]"))
    if hooked.commit(code=None).code:
        hooked.commit()
    assert_clean(hooked)
    hooked.kmgen("sync", "--check")


@pytest.mark.parametrize("place", [".githooks", "../elsewhere"])
def test_a_hooks_path_with_no_hook_in_it(unhooked, place):
    unhooked.git("config", "core.hooksPath", place)
    unhooked.kmgen("install")
    commit_a_partly_staged_note(unhooked)
    assert str(unhooked.root) not in unhooked.read(f"{place}/pre-commit")
    unhooked.kmgen("uninstall")
    assert not (unhooked.root / place / "pre-commit").exists()


@pytest.mark.parametrize(
    "owner", ["project", "global", pytest.param("husky", marks=needs("husky"))]
)
def test_another_tools_file_gets_a_line_to_add(unhooked, home, owner):
    folder = {"project": ".githooks", "global": home / "hooks", "husky": ".husky"}[owner]
    script(unhooked, f"{folder}/pre-commit", "echo theirs")
    if owner == "husky":
        unhooked.run("husky")
    else:
        place = "--global" if owner == "global" else "--local"
        unhooked.git("config", place, "core.hooksPath", str(folder))
    line = printed_lines(unhooked.kmgen("install").out)[0]
    assert unhooked.read(f"{folder}/pre-commit") == "#!/bin/sh\necho theirs\n"
    assert "pre-commit hook" in not_installed(unhooked)
    script(unhooked, f"{folder}/pre-commit", f"{line}\necho theirs")
    assert "pre-commit hook" not in not_installed(unhooked)
    assert "theirs" in commit_a_partly_staged_note(unhooked)
    stage(unhooked, OLD, lesson("Old", "[gone](gone.md)"))
    commit(unhooked, code=1)
    assert "still calls" in unhooked.kmgen("uninstall").out
    commit(unhooked)


@needs("lefthook")
@pytest.mark.parametrize("kmgen_first", [True, False])
def test_lefthook_runs_kmgen_before_it_hides_unstaged_work(unhooked, kmgen_first):
    config = "pre-commit:\n  commands:\n    other:\n      run: echo theirs\n"
    unhooked.write("lefthook.yml", config)
    if not kmgen_first:
        unhooked.run("lefthook", "install")
    (line,) = printed_lines(unhooked.kmgen("install").out)
    assert unhooked.read("lefthook.yml") == config
    unhooked.write("lefthook.yml", f"{line}\n{config}")
    unhooked.run("lefthook", "install")
    assert not_installed(unhooked) == []
    assert "theirs" in commit_a_partly_staged_note(unhooked)
    unhooked.kmgen("uninstall")
    assert "theirs" in commit(unhooked, "-a").text


@needs("lefthook")
def test_as_a_lefthook_job_it_rewrites_no_file_with_hidden_edits(unhooked):
    job = "pre-commit:\n  commands:\n    kmgen:\n      run: kmgen hook pre-commit\n"
    unhooked.write("lefthook.yml", job)
    unhooked.run("lefthook", "install")
    stage(unhooked)
    unhooked.write(NEW, lesson("New") + "Not staged.\n")
    assert "lefthook is holding" in commit(unhooked, code=1).text
    assert unhooked.read(NEW) == lesson("New") + "Not staged.\n"
    commit(unhooked, "-a")
    assert_stamped_and_indexed(unhooked)


def test_a_folder_with_an_odd_name_gets_the_driver(repo):
    configure(repo, 'dir = "my [notes]"')
    repo.kmgen("install")
    assert repo.git("check-attr", "merge", "my [notes]/a/b.md").endswith("kmgen")
    assert repo.git("check-attr", "merge", "README.md").endswith("unspecified")
    configure(repo, 'dir = "moved"')
    assert not_installed(repo) == ["merge driver"]


def test_a_clone_that_moves_keeps_its_hooks(hooked, tmp_path):
    hooked.root = shutil.move(hooked.root, tmp_path / "moved here")
    commit_a_partly_staged_note(hooked)


def test_errors_name_the_fix(folder):
    assert "git init" in folder.kmgen("install", code=2).err
    folder.git("init", "-q")
    assert "kmgen init --dir docs" in folder.kmgen("install", "--dir", "docs", code=2).err
    assert "usage" in folder.run("kmgen", "hook", "nonsense", code=2).err


def test_a_hook_that_overwrote_ours_is_backed_up_and_the_older_backup_kept(unhooked):
    for name in ("first", "second"):
        script(unhooked, ".git/hooks/pre-commit", f"echo {name}")
        unhooked.kmgen("install")
    unhooked.kmgen("uninstall")
    (older,) = (unhooked.root / ".git/hooks").glob("pre-commit.replaced-*")
    assert "first" in older.read_text() and "second" in unhooked.read(".git/hooks/pre-commit")


def test_sibling_files_are_copied_where_symlinks_are_not_allowed(unhooked, monkeypatch):
    def refuse(*_):
        raise PermissionError

    for path in ("pre-commit", "helper", "lib/helper"):
        script(unhooked, f".git/hooks/{path}", "true")
    before = git_files(unhooked)
    monkeypatch.setattr(os, "symlink", refuse)
    unhooked.kmgen("install")
    for path in ("helper", "lib/helper"):
        assert "true" in unhooked.read(f".git/hooks.before-kmgen/{path}")
    unhooked.kmgen("uninstall")
    assert git_files(unhooked) == before


def test_a_committed_hook_script_is_left_by_uninstall(unhooked):
    unhooked.git("config", "core.hooksPath", ".githooks")
    unhooked.kmgen("install")
    unhooked.commit()
    assert "still calls" in unhooked.kmgen("uninstall").out
    assert_clean(unhooked)


def test_a_hooks_folder_that_cannot_be_written_is_named(unhooked):
    unhooked.write(".git/hooks", "A file.")
    assert "hooks can't be written" in unhooked.kmgen("install", code=2).err
    assert unhooked.read(".git/hooks") == "A file."


def test_every_collection_gets_the_merge_driver(unhooked):
    configure(unhooked, 'dir = ["knowledge", "docs/adr"]')
    unhooked.kmgen("install")
    for path in ("knowledge/a.md", "docs/adr/a.md"):
        assert unhooked.git("check-attr", "merge", path).endswith("kmgen")
