import os
import shutil

import pytest

from kmgen.git import staging
from kmgen.git.filters import Filters
from kmgen.git.repo import GitError


def stage(git_repo, scratch, files):
    blobs = staging.store(git_repo, files, str(scratch), Filters(git_repo))
    staging.update_entries(git_repo, blobs, staging.entries(git_repo, files))


def with_index(git_repo, name):
    index = shutil.copy(f"{git_repo.git_dir}/index", f"{git_repo.git_dir}/{name}")
    return git_repo._replace(environment={**git_repo.environment, "GIT_INDEX_FILE": index})


def test_staging_changes_the_index_but_not_the_work_tree(repo, git_repo, tmp_path):
    before = repo.files()
    repo.git("config", "core.autocrlf", "true")
    stage(git_repo, tmp_path, {"a.md": b"new\r\n", "b.md": None, "c d.md": b"c"})
    assert repo.git("ls-files").split("\n") == ["a.md", "c d.md"]
    assert git_repo.run("show", ":a.md") == b"new\r\n"
    assert repo.files() == before
    assert not list(tmp_path.glob("blob-*"))


@pytest.mark.parametrize(
    ("flags", "mode", "tag"),
    [
        (["--chmod=+x"], "100755", "H"),
        (["--skip-worktree"], "100644", "S"),
        (["--assume-unchanged"], "100644", "h"),
        (["--skip-worktree", "--assume-unchanged"], "100644", "s"),
    ],
)
def test_an_entry_keeps_its_mode_and_flags(repo, git_repo, tmp_path, flags, mode, tag):
    for flag in flags:
        repo.git("update-index", flag, "a.md")
    stage(git_repo, tmp_path, {"a.md": b"new"})
    assert staging.entries(git_repo, ["a.md"]) == {"a.md": (mode, git_repo.blob_id(b"new"), tag)}


def test_many_paths_give_only_the_wanted_entries(git_repo):
    assert list(staging.entries(git_repo, ["b.md", *map(str, range(60))])) == ["b.md"]


def test_a_briefly_locked_index_is_retried(repo, git_repo, tmp_path, monkeypatch):
    lock = repo.root / repo.write(".git/index.lock", "")
    monkeypatch.setattr(staging.time, "sleep", lambda _: lock.unlink(missing_ok=True))
    stage(git_repo, tmp_path, {"a.md": b"new"})
    assert repo.git("show", ":a.md") == "new"


def test_the_lock_of_another_process_is_never_removed(repo, git_repo, tmp_path, monkeypatch):
    lock = repo.root / repo.write(".git/index.lock", "")
    monkeypatch.setattr(staging, "_LOCK_TRIES", 2)
    with pytest.raises(GitError, match="File exists"):
        stage(git_repo, tmp_path, {"a.md": b"new"})
    assert lock.exists() and repo.git("show", ":a.md") == "one"


def test_a_partial_commit_can_write_the_real_index_despite_a_stale_lock(repo, git_repo, tmp_path):
    partial = with_index(git_repo, "next-index-1.lock")
    assert staging.real_index_during_partial_commit(partial) is None
    assert staging.real_index_during_partial_commit(with_index(git_repo, "index.lock")) is None
    repo.write(".git/index.lock.lock", "")
    real = staging.real_index_during_partial_commit(partial)
    stage(real, tmp_path, {"a.md": b"new"})
    assert (real.run("show", ":a.md"), partial.run("show", ":a.md")) == (b"new", b"one\n")


def test_a_blob_gets_the_line_endings_of_a_checkout(repo, git_repo):
    repo.write(".gitattributes", "*.md eol=crlf\n")
    assert staging.as_checked_out(git_repo, "a.md", git_repo.blob_id(b"one\n")) == b"one\r\n"


def test_refreshing_updates_stat_data_and_stages_nothing(repo, git_repo):
    os.utime(repo.root / "a.md", (1e9, 1e9))
    repo.write("b.md", "unstaged")
    with staging.refreshing(git_repo, []):
        assert repo.git("diff-files", "--name-only").split() == ["a.md", "b.md"]
    with staging.refreshing(git_repo, ["a.md", "b.md"]):
        pass
    assert repo.git("diff-files", "--name-only") == "b.md"


def test_a_move_keeps_the_staged_content_and_skips_other_files(repo, git_repo):
    repo.write("a.md", "unstaged")
    blob = git_repo.blob_id(b"two\n")
    conflict = f"0 {blob}\tb.md\x00100644 {blob} 2\tb.md\0"
    repo.git("update-index", "-z", "--index-info", stdin=conflict)
    staging.stage_moves(git_repo, {"a.md": "x/a.md", "b.md": "x/b.md", "new.md": "x/new.md"})
    assert repo.git("ls-files").split() == ["b.md", "x/a.md"]
    assert repo.git("show", ":x/a.md") == "one"
