"""First try, nothing unstaged committed, nothing lost, index and work tree consistent."""

import os

import pytest

from tests.hooks.notes import (
    ADR,
    NEW,
    OLD,
    README,
    adr,
    append,
    assert_clean,
    assert_stamped_and_indexed,
    commit,
    committed,
    configure,
    lesson,
    needs_proc,
    stage,
)
from tests.project import Project
from tests.tokens import github_token


@pytest.mark.parametrize("options", [(), ("-a",), (NEW,), ("--include", NEW)])
def test_one_note_goes_in_with_its_stamp_and_blocks(hooked, options):
    parent = hooked.git("rev-parse", "HEAD")
    stage(hooked)
    assert "stamped lessons/new.md" in commit(hooked, *options).text
    assert_clean(hooked)
    assert_stamped_and_indexed(hooked)
    assert f'branch: main\n  commit: "{parent[:8]}"' in hooked.read(NEW)
    hooked.kmgen("sync", "--check")


@pytest.mark.parametrize("synced", [False, True])
@pytest.mark.parametrize("command", [("commit", "--amend"), ("-c", "alias.a=commit --amend", "a")])
def test_an_amended_commit_stamps_its_own_parent(hooked, command, synced):
    parent = hooked.git("rev-parse", "HEAD")
    commit(hooked, "--allow-empty", "--no-verify", "--date=2020-01-01T00:00:00Z")
    stage(hooked)
    if synced:
        hooked.kmgen("sync")
        hooked.git("add", "-A")
    hooked.git(*command, "--no-edit")
    assert_clean(hooked)
    assert_stamped_and_indexed(hooked)
    assert f'branch: main\n  commit: "{parent[:8]}"' in hooked.read(NEW)


@needs_proc
@pytest.mark.parametrize("options", [("--amend", "--reset-author"), ("--fixup", "HEAD")])
def test_a_commit_with_no_lasting_parent_stamps_none(hooked, options):
    stage(hooked)
    commit(hooked, *options)
    assert_stamped_and_indexed(hooked)
    assert "commit:" not in hooked.read(NEW)


@pytest.mark.parametrize(
    ("branch", "author"),
    [
        ("fix/CUST-123456", "CUST-654321"),
        ("kim@corp.dev/fix", "kim@corp.dev"),
        (github_token(),) * 2,
    ],
    ids=["pattern", "address", "token"],
)
def test_a_sensitive_name_is_not_stamped(hooked, branch, author):
    configure(hooked, "[scan.patterns]\ncustomer-id = 'CUST-\\d{6}'")
    hooked.git("switch", "-qc", branch)
    stage(hooked)
    commit(hooked, f"--author={author} <a@example.com>")
    assert_stamped_and_indexed(hooked)
    assert branch not in hooked.read(NEW) and author not in hooked.read(NEW)
    assert hooked.findings() == []


def test_the_stamp_has_the_commits_own_author_and_day(hooked):
    stage(hooked)
    commit(hooked, "--author=Größe O'Neil <o@example.com>", "--date=2024-03-01T00:30:00+09:00")
    assert "created: 2024-03-01\nauthor: Größe O'Neil\n" in hooked.read(NEW)


def test_a_reftable_repo_is_stamped_with_its_branch(unhooked):
    migrate = ("git", "refs", "migrate", "--ref-format=reftable")
    if unhooked.run(*migrate, code=None).code:
        pytest.skip("this git has no reftable")
    unhooked.kmgen("install")
    stage(unhooked)
    commit(unhooked)
    assert "branch: main" in unhooked.read(NEW)


def test_a_path_commit_leaves_other_staged_work_staged(hooked):
    stage(hooked)
    stage(hooked, "knowledge/lessons/later.md", lesson("Later"))
    stage(hooked, ADR, hooked.read(ADR) + "\nFor later.\n")
    commit(hooked, "lessons/new.md", cwd="knowledge")
    assert_stamped_and_indexed(hooked)
    assert "later" not in (committed(hooked, README) + committed(hooked, ADR)).lower()
    assert hooked.git("diff-files") == ""
    commit(hooked)
    assert "(later.md)" in committed(hooked, README)
    assert "For later." in committed(hooked, ADR)
    assert_clean(hooked)


def test_unstaged_edits_and_untracked_notes_stay_out(hooked):
    stage(hooked)
    for path in (NEW, README, ADR):
        append(hooked, path, "\nNot staged.\n")
    draft = hooked.write("knowledge/lessons/draft.md", lesson("Draft"))
    commit(hooked)
    assert_stamped_and_indexed(hooked)
    for path in (NEW, README, ADR):
        assert "Not staged" not in committed(hooked, path)
        assert "draft" not in committed(hooked, path)
        assert hooked.read(path).replace("\nNot staged.\n", "") == committed(hooked, path)
    assert hooked.read(draft) == lesson("Draft")


@pytest.mark.parametrize(
    ("name", "prepare", "options"),
    [
        ("README.md", (), ()),
        ("readme.md", (), ()),
        ("README.md", (), ("knowledge/other/x.md",)),
        ("README.md", ("add", "-N", "knowledge/other/README.md"), ()),
    ],
)
def test_an_untracked_readme_stays_untracked(hooked, name, prepare, options):
    mine = hooked.write(f"knowledge/other/{name}", "# Mine\n")
    stage(hooked, "knowledge/other/x.md", lesson("X"))
    if prepare:
        hooked.git(*prepare)
    status = hooked.git("status", "--porcelain", mine)
    assert "is untracked" in commit(hooked, *options).text
    assert hooked.git("ls-tree", "--name-only", "HEAD:knowledge/other") == "x.md"
    assert (hooked.read(mine), hooked.git("status", "--porcelain")) == ("# Mine\n", status)


def test_a_readme_that_only_kmgen_wrote_is_committed(hooked):
    commit_only = hooked.kmgen("new", "lesson", "X", "--category", "other").out.strip()
    hooked.kmgen("sync")
    hooked.git("add", commit_only)
    commit(hooked)
    assert_clean(hooked)


def test_an_unstaged_deletion_is_respected(hooked):
    stage(hooked, "knowledge/other/x.md", lesson("X"))
    os.unlink(hooked.root / "knowledge/README.md")
    commit(hooked)
    assert "other/" in committed(hooked, "knowledge/README.md")
    assert not (hooked.root / "knowledge/README.md").exists()


def test_an_ignored_readme_is_not_committed(hooked):
    stage(hooked, ".gitignore", "/knowledge/other/README.md\n")
    stage(hooked, "knowledge/other/x.md", lesson("X"))
    commit(hooked)
    assert hooked.git("ls-files", "knowledge/other") == "knowledge/other/x.md"


def test_a_delete_alone_takes_the_emptied_index_along(hooked):
    hooked.git("rm", "-q", OLD)
    commit(hooked)
    assert hooked.git("ls-files", "knowledge/lessons") == ""
    assert "lessons" not in committed(hooked, "knowledge/README.md")
    assert_clean(hooked)


def test_a_rename_alone_gets_no_stamp(unhooked):
    unhooked.write(OLD, lesson("Old"))
    unhooked.commit()
    unhooked.kmgen("install")
    unhooked.git("mv", OLD, NEW)
    commit(unhooked)
    assert "created:" not in committed(unhooked, NEW)
    assert "(new.md)" in committed(unhooked, README)
    assert_clean(unhooked)


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_commit_and_a_deletion(folder, object_format):
    folder.git("init", "-q", f"--object-format={object_format}")
    folder.kmgen("install")
    stage(folder, ADR, adr("Queue"))
    stage(folder)
    commit(folder)
    assert_clean(folder)
    assert_stamped_and_indexed(folder)
    folder.git("rm", "-q", NEW)
    commit(folder)
    assert folder.git("ls-files", README) == ""


def test_a_detached_head_stamps_no_branch(hooked):
    hooked.git("checkout", "-q", "--detach")
    stage(hooked)
    commit(hooked)
    assert_stamped_and_indexed(hooked)
    assert "branch:" not in hooked.read(NEW)


@pytest.mark.parametrize("options", [(), (NEW,)])
def test_a_linked_worktree(hooked, tmp_path, options):
    hooked.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "a side"))
    side = Project(tmp_path / "a side")
    stage(side)
    commit(side, *options)
    assert_clean(side)
    assert_stamped_and_indexed(side)
    assert "branch: side" in side.read(NEW)
    assert_clean(hooked)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_stays_sparse(hooked, index):
    hooked.git("sparse-checkout", "set", "--cone", index, "knowledge/lessons")
    stage(hooked)
    commit(hooked)
    assert not (hooked.root / ADR).exists()
    assert_clean(hooked)
    assert_stamped_and_indexed(hooked)


def test_in_a_submodule_and_around_one(unhooked, tmp_path):
    outer = Project(tmp_path / "outer")
    outer.git("init", "-q")
    outer.kmgen("install")
    add = ("submodule", "add", "-q", str(unhooked.root), "knowledge/shared")
    outer.git("-c", "protocol.file.allow=always", *add)
    inner = Project(outer.root / "knowledge/shared")
    inner.kmgen("install")
    stage(inner)
    commit(inner)
    assert_clean(inner)
    assert_stamped_and_indexed(inner)
    outer.write(OLD, lesson("Outer"))
    outer.commit()
    assert "(old.md)" in committed(outer, README)
    assert_clean(outer)


@pytest.mark.parametrize("setting", ["autocrlf", "eol"])
def test_line_ends_are_lf_in_git_and_crlf_on_disk(hooked, setting):
    if setting == "eol":
        stage(hooked, ".gitattributes", "*.md text eol=crlf\n")
    else:
        hooked.git("config", "core.autocrlf", "true")
    for path in (ADR, README):
        os.unlink(hooked.root / path)
        hooked.git("checkout", "--", path)
    stage(hooked, NEW, lesson("New").replace("\n", "\r\n"))
    stage(hooked, "knowledge/more/x.md", lesson("X"))
    commit(hooked)
    assert_clean(hooked)
    assert_stamped_and_indexed(hooked)
    ends = hooked.git("ls-files", "--eol", NEW, ADR, README, "knowledge/more/README.md")
    assert [line.split()[:2] for line in ends.splitlines()] == [["i/lf", "w/crlf"]] * 4


def test_a_commit_that_aborts_after_the_hook_can_be_retried(hooked):
    stage(hooked)
    hooked.run("git", "commit", "-a", "-m", "", code=1)
    commit(hooked, "-a")
    assert_stamped_and_indexed(hooked)
    assert_clean(hooked)


def test_notes_at_the_root(repo):
    repo.kmgen("init", "--dir", ".")
    repo.write("a.md", lesson("A", "![plan](plan.svg)"))
    repo.write("plan.svg", "<svg/>")
    repo.commit()
    assert "(a.md)" in committed(repo, "README.md")
    stage(repo, "app.py", "pass\n")
    assert commit(repo).text == ""
    repo.git("rm", "-q", "plan.svg")
    assert "[broken-link]" in commit(repo, code=None).text


def test_rebuild_never_still_stamps(hooked):
    configure(hooked, 'rebuild = "never"')
    stage(hooked)
    commit(hooked)
    assert "created:" in committed(hooked, NEW)
    assert "new.md" not in committed(hooked, README)


def test_a_partial_commit_leaves_a_staged_deletion_staged(hooked):
    hooked.git("rm", "-q", "--cached", ADR)
    stage(hooked)
    commit(hooked, "--", NEW)
    assert_stamped_and_indexed(hooked)
    assert hooked.git("diff", "--cached", "--name-status") == f"D\t{ADR}"
