"""Fetch from and push to `origin` in CI, where the checkout is shallow and may lack credentials."""

import base64

from kmgen.git import refs
from kmgen.git.repo import GitError, Repo, as_text

_DEEPENINGS = (1, 32, 1024)


def online(repo: Repo, server: str, token: str) -> Repo:
    """Return `repo` with fetching enabled. The token is sent only to `server`.

    It is passed in the environment, so it appears in no file or command line. Credentials
    stored by the checkout take precedence, because they may have push access.
    """
    repo = repo.fetching().with_variables({"GIT_TERMINAL_PROMPT": "0"})
    if not token or repo.ask("config", "--get-urlmatch", "http.extraheader", f"{server}/"):
        return repo
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    header = f"http.{server}/.extraheader", f"Authorization: basic {login}"
    return repo.with_settings([header])


def recorded_parents(repo: Repo, commit: str) -> list[str]:
    """Read a commit's parents from the object itself, which works in a shallow clone."""
    header = as_text(repo.run("cat-file", "commit", commit)).partition("\n\n")[0]
    return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]


def fetch_tip(repo: Repo, branch: str) -> str:
    """Fetch the tip of a branch on origin and return its id. No local ref moves."""
    name = f"refs/heads/{branch}"
    listed = (
        line.split("\t") for line in as_text(repo.run("ls-remote", "origin", name)).split("\n")
    )
    tip = next((fields[0] for fields in listed if fields[-1] == name), None)
    if tip is None:
        raise GitError(f"origin has no branch {branch}.")
    if not refs.commit_of(repo.offline(), tip):
        _fetch(repo, *(["--depth=1"] if refs.shallow_boundary(repo) else []), "origin", tip)
    return tip


def deepen_to(repo: Repo, head: str, ancestor: str) -> None:
    """Deepen a shallow clone until `ancestor` is reachable from `head`."""
    for option in (*(f"--deepen={commits}" for commits in _DEEPENINGS), "--unshallow"):
        if not refs.shallow_boundary(repo) or refs.is_ancestor(repo.offline(), ancestor, head):
            return
        _fetch(repo, option, "origin", head)


def unshallow(repo: Repo, *commits: str) -> None:
    if refs.shallow_boundary(repo):
        _fetch(repo, "--unshallow", "origin", *commits)


def push(repo: Repo, commit: str, branch: str) -> None:
    """Push a commit to a branch on origin, without force."""
    repo.run("push", "--quiet", "origin", f"{commit}:refs/heads/{branch}")


def _fetch(repo: Repo, *arguments: str) -> None:
    repo.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *arguments)
