from kmgen.git.committing import commit_files


def commit(git_repo, files):
    return commit_files(git_repo, "HEAD", files, "Sync", "Bot", "bot@example.com")


def test_files_are_committed_without_touching_the_checkout(repo, git_repo):
    repo.git("update-index", "--chmod=+x", "a.md")
    repo.git("commit", "-qm", "Make it executable")
    before = repo.git("status", "--porcelain=v2", "--branch")
    made = commit(git_repo, {"a.md": b"new", "b.md": None, "x/c.md": b""})
    assert repo.git("ls-tree", "-r", made).split("\n") == [
        f"100755 blob {git_repo.blob_id(b'new')}\ta.md",
        f"100644 blob {git_repo.blob_id(b'')}\tx/c.md",
    ]
    assert repo.git("log", "-1", "--format=%an %cn %s", made) == "Bot Bot Sync"
    assert repo.git("status", "--porcelain=v2", "--branch") == before


def test_unchanged_files_and_symlinks_make_no_commit(repo, git_repo):
    blob = git_repo.blob_id(b"one\n")
    repo.git("update-index", "--add", "--cacheinfo", f"120000,{blob},link.md")
    repo.git("commit", "-qm", "Add a symlink")
    assert commit(git_repo, {"a.md": b"one\n", "link.md": b"new"}) is None
