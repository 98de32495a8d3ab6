import sys

import pytest

from kmgen.git import gitpython, history, refs
from kmgen.git.name_status import parse_name_status
from kmgen.git.remotes import host_of, remote_with_commit
from kmgen.git.repo import GitError, find_repo
from kmgen.git.revisions import markdown_revisions
from tests.project import Project

TEXT = "# Queue\n\nJobs go through one queue.\n"


@pytest.mark.parametrize(
    "option", ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"]
)
def test_history_authors_and_remotes_in_every_repository_format(folder, option):
    if folder.run("git", "init", "-q", "--template=", option, code=None).code:
        pytest.skip(f"this git has no {option}")
    folder.write("old name.md", TEXT)
    folder.write(".mailmap", "Mapped Name <author@example.com>\n")
    folder.commit("Add it (#7)", date="2020-01-02")
    (folder.root / "docs").mkdir()
    folder.git("mv", "old name.md", "docs/größe.MD")
    folder.commit("Move it\n\nSee merge request acme/shop!5")
    folder.git("config", "url.https://github.com/.insteadOf", "hub:")
    folder.git("remote", "add", "origin", "hub:acme/shop.git")
    repo, head = find_repo(str(folder.root)), folder.git("rev-parse", "HEAD")

    moved, added = markdown_revisions(repo)["docs/größe.MD"]
    assert (moved.commit.id, added.path) == (head, "old name.md")
    assert (added.commit.author, added.commit.date) == ("Mapped Name", "2020-01-02")
    assert (added.commit.pull_request, history.merge_requests(repo)) == (7, {head: 5})
    assert history.author_names(repo) == {"Test Author"}
    assert added.blob == repo.blob_id(TEXT.encode())
    assert added.blob in history.blobs_ever_in(repo, "docs")
    assert history.former_names(repo) == {"old name.md": "docs/größe.MD"}
    assert history.folder_activity(repo, "", 30) == (moved.commit.date, 1)
    assert host_of(repo) == ("github", "https://github.com/acme/shop", "main")
    assert remote_with_commit(repo, head) == "hub:acme/shop.git"
    assert refs.current_branch(repo) == "main"


def test_an_empty_repository_has_no_history(repo):
    empty = find_repo(str(repo.root))
    assert markdown_revisions(empty) == history.merge_requests(empty) == {}
    assert history.author_names(empty) == set()
    assert history.folder_activity(empty, "", 30) is None


def test_git_variables_of_another_repository_are_ignored(repo, git_repo, tmp_path, monkeypatch):
    other = Project(tmp_path / "other")
    other.git("init", "-q", "--template=")
    other.git("remote", "add", "origin", "https://github.com/acme/other.git")
    for name in ("GIT_DIR", "GIT_COMMON_DIR"):
        monkeypatch.setenv(name, str(other.root / ".git"))
    ours = find_repo(str(repo.root))
    assert sorted(markdown_revisions(ours)) == ["a.md", "b.md"]
    assert host_of(ours) is None


@pytest.mark.parametrize("query", [markdown_revisions, history.former_names, host_of])
def test_gitpython_reads_history_and_remotes(git_repo, monkeypatch, query):
    monkeypatch.setitem(sys.modules, "git", None)
    with pytest.raises(ImportError):
        query(git_repo)


def test_a_gitpython_failure_becomes_a_git_error(git_repo):
    expected = "^git log failed: fatal: bad revision 'nowhere'$"
    with pytest.raises(GitError, match=expected), gitpython.client(git_repo) as git:
        git.log("nowhere", "--")


def test_file_names_that_look_like_statuses_are_parsed():
    fields = ["\nM", "R100", "R087", " ", "D", ":100644 100644 1a 2b M", "a b", ""]
    assert list(parse_name_status(fields)) == [
        ("M", "R100", "R100", ""),
        ("R", " ", "D", ""),
        ("M", "a b", "a b", "2b"),
    ]
