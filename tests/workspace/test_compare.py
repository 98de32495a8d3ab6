import shutil

import pytest

from tests.project import Project


@pytest.fixture
def pair(repo, tmp_path):
    """A repo, and a linked worktree of it."""
    for name in "abc":
        repo.write(f"knowledge/{name}.md", f"# {name}\n\nText\n")
    repo.kmgen("sync")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    return repo, Project(tmp_path / "linked")


def report(a, b):
    return a.kmgen("graphs", "compare", "knowledge", b.root / "knowledge").out


def test_a_worktree_is_recognised(pair):
    text = report(*pair)
    assert text.startswith("Identical: one is a worktree of the other.\nFiles: A 4, B 4\n")
    assert "(1 commit in 30 days)" in text and "Worktree fingerprint: yes" in text


def test_a_copy_with_other_line_endings_is_recognised(pair, tmp_path):
    copy = Project(tmp_path / "copy")
    for path, data in pair[0].files().items():
        copy.write(path, data.replace(b"\n", b"\r\n"))
    copy.write("knowledge/.DS_Store", "x")
    text = report(pair[0], copy)
    assert text.startswith("Identical: one is a copy") and "4 files modified in 30 days" in text


def test_untracked_files_are_listed(pair):
    for number in range(7):
        pair[1].write(f"knowledge/new-{number}.md", f"# {number}\n")
    text = report(*pair)
    assert text.startswith("The same tracked content") and "Worktree fingerprint: yes" in text
    assert "Only in B: 7 (0 tracked, 7 untracked)\n  new-0.md (untracked)" in text
    assert "new-5" not in text and "and 2 more" in text


def test_a_checkout_that_is_only_behind_has_not_diverged(pair):
    main, linked = pair
    main.write("knowledge/a.md", "# Reworded\n")
    main.write("knowledge/d.md", "# d\n")
    main.git("rm", "-q", "knowledge/b.md")
    main.kmgen("sync")
    main.commit()
    assert report(main, linked).startswith("A is ahead")
    assert report(linked, main).startswith("B is ahead")
    linked.write("knowledge/a.md", "# Reworded otherwise\n")
    text = report(main, linked)
    assert text.startswith("Diverged") and "Worktree fingerprint: no" in text
    assert "Changed in both: 1\n  a.md\nOnly in A: 1 (1 tracked, 0 untracked)\n  d.md" in text


def test_a_deletion_loses_nothing_that_history_holds(pair):
    pair[1].git("rm", "-q", "knowledge/a.md")
    pair[1].commit()
    assert report(*pair).startswith("Different, but each side's files")


def test_a_rename_is_a_change_in_both(folder):
    folder.write("one/a.md", "# A\n")
    shutil.copytree(folder.root / "one", folder.root / "two")
    (folder.root / "two/a.md").rename(folder.root / "two/b.md")
    text = folder.kmgen("graphs", "compare", "one", "two").out
    assert "Changed in both: 1\n  a.md -> b.md\nOnly in A: 0" in text


def test_a_side_is_a_name_a_scope_or_a_folder(billing, personal):
    billing.kmgen("graphs", "add", "billing")
    assert billing.kmgen("graphs", "compare", "billing", "project").out.startswith("Identical")
    assert "kg-config" not in billing.kmgen("graphs", "compare", "personal", ".").out
    assert "Did you mean 'billing'" in billing.kmgen("graphs", "compare", "biling", ".", code=2).err
    assert "not a notes folder" in billing.kmgen("graphs", "compare", "./no", "~", code=2).err
