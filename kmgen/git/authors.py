"""The names of a repository's authors."""

from kmgen.git.repo import Repo


def author_names(repo: Repo) -> set[str]:
    return set(repo.run("log", "--all", "--format=%an").decode("utf-8", "replace").splitlines())
