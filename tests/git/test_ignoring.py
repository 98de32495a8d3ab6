import pytest

from kmgen.git.ignoring import exclude_from_enclosing_repo, ignored_paths

EXCLUDE = ".git/info/exclude"


def test_tracked_files_count_as_ignored_only_on_request(repo, git_repo):
    repo.write(".gitignore", "*.md\n")
    assert ignored_paths(git_repo, ["a.md", ":new.md", "c.txt"]) == {":new.md"}
    assert ignored_paths(git_repo, ["a.md"]) == set()
    assert ignored_paths(git_repo, ["a.md"], even_tracked=True) == {"a.md"}


@pytest.mark.parametrize(("old", "kept"), [(None, ""), ("*.o", "*.o\n"), ("*.o\r\n", "*.o\r\n")])
def test_a_folder_is_excluded_once_and_other_rules_are_kept(repo, old, kept):
    if old:
        repo.write(EXCLUDE, old)
    repo.write("my[1]/a.md", "")
    for _ in range(2):
        exclude_from_enclosing_repo(str(repo.root / "my[1]"))
    assert repo.read(EXCLUDE) == kept + "/my\\[1]/\n"
    assert repo.git("status", "--porcelain") == ""


def test_a_folder_that_gitignore_includes_again_is_listed_once(repo):
    repo.write(".gitignore", "!mine/\n")
    repo.write("mine/a.md", "")
    for _ in range(2):
        exclude_from_enclosing_repo(str(repo.root / "mine"))
    assert repo.read(EXCLUDE) == "/mine/\n"


def test_a_folder_with_tracked_files_is_not_excluded(repo):
    repo.git("add", repo.write("mine/a.md", ""))
    exclude_from_enclosing_repo(str(repo.root / "mine"))
    assert not (repo.root / EXCLUDE).exists()


def test_nothing_is_written_outside_a_repository(folder):
    exclude_from_enclosing_repo(str(folder.root / "mine"))
    assert list(folder.root.iterdir()) == []


def test_a_path_behind_a_symlink_does_not_hide_the_others(repo, git_repo):
    repo.write(".gitignore", "*.log\n")
    (repo.root / "out").symlink_to(repo.root.parent, target_is_directory=True)
    assert ignored_paths(git_repo, ["out/a/b.log", "a.log"]) == {"a.log"}
