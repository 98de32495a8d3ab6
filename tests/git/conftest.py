import pytest

from kmgen.git.repo import find_repo


@pytest.fixture
def git_repo(repo):
    """The `Repo` of a project with one commit."""
    repo.write("a.md", "one\n")
    repo.write("b.md", "two\n")
    repo.commit()
    return find_repo(str(repo.root))
