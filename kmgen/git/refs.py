"""Resolve branches, commits and the current author."""

import os
import re
import time
from typing import NamedTuple

from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.git.repo import Repo, as_lines, as_text


class Author(NamedTuple):
    name: str
    date: str
    """YYYY-MM-DD, in the author's own time zone."""


def commit_of(repo: Repo, ref: str = "HEAD") -> str | None:
    return repo.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def require_commit(repo: Repo, ref: str) -> str:
    if commit := commit_of(repo, ref):
        return commit
    raise KmgenError(f"'{ref}' names no commit in this clone. Check the name, or `git fetch` it.")


def is_ancestor(repo: Repo, ancestor: str, commit: str) -> bool:
    return repo.ask("merge-base", "--is-ancestor", ancestor, commit) is not None


def empty_tree(repo: Repo) -> str:
    """Return the id of the empty tree, which depends on the repository's hash function."""
    return as_text(repo.run("hash-object", "-t", "tree", "--stdin")).strip()


def current_branch(repo: Repo) -> str | None:
    """Return the current branch, including during a rebase."""
    head = repo.state("HEAD").strip()
    name = head[5:] if head.startswith("ref: refs/heads/") else ""
    if name.endswith("/.invalid"):  # Reftable keeps HEAD elsewhere, and leaves this in the file.
        name = repo.ask("symbolic-ref", "-q", "HEAD") or ""
    name = name or repo.state("rebase-merge/head-name") or repo.state("rebase-apply/head-name")
    return name.strip().removeprefix("refs/heads/") if name.startswith("refs/heads/") else None


def default_branch(repo: Repo) -> str:
    remote_head = repo.ask("symbolic-ref", "-q", "refs/remotes/origin/HEAD")
    if remote_head:
        return remote_head.removeprefix("refs/remotes/origin/")
    for name in ("main", "master"):
        if commit_of(repo, f"refs/heads/{name}") or commit_of(repo, f"refs/remotes/origin/{name}"):
            return name
    return "master" if current_branch(repo) == "master" else "main"


def default_tips(repo: Repo) -> list[str]:
    """Return the commits at the default branch, on origin and here. A CI checkout may have none."""
    name = default_branch(repo)
    tips = (commit_of(repo, f"refs/{at}/{name}") for at in ("remotes/origin", "heads"))
    return [tip for tip in tips if tip]


def files_on_branches(repo: Repo, folder: str) -> set[str]:
    """Return the files in a folder at the tips of all local and remote-tracking branches."""
    tips = repo.ask("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes") or ""
    request = as_lines(f"{tip}:{folder}" for tip in set(tips.split()))
    answers = repo.run("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=request)
    # Most branches leave the folder alone, and so share one tree.
    trees = {line[5:] for line in as_text(answers).splitlines() if line.startswith("tree ")}
    names = (name for tree in trees for name in repo.records("ls-tree", "-rz", "--name-only", tree))
    return {f"{folder}/{name}" if folder else name for name in names}


def merge_base(repo: Repo, ref: str) -> str:
    base = repo.ask("merge-base", require_commit(repo, ref), "HEAD")
    if not base:
        raise KmgenError(
            f"'{ref}' and HEAD have no common ancestor. In a shallow clone, "
            "run `git fetch --unshallow` first."
        )
    return base


def history_reach(repo: Repo) -> object:
    """Return a cache key for how much of the history this clone can read."""
    packs = repo.fetched_packs
    return shallow_boundary(repo), packs and (packs, repo.may_fetch)


def shallow_boundary(repo: Repo) -> list[str]:
    """Return the commits whose parents a shallow clone lacks. A full clone has none."""
    return as_text(read_if_present(os.path.join(repo.common_dir, "shallow")) or b"").split()


def author(repo: Repo) -> Author | None:
    """Return the author that git would record for a commit made now."""
    # Git sets these variables for its hooks, which saves a process.
    name, moment = (repo.environment.get(f"GIT_AUTHOR_{each}", "") for each in ("NAME", "DATE"))
    is_set = name and re.fullmatch(r"@\d+ [+-]\d{4}", moment)
    identity = f"{name} <> {moment[1:]}" if is_set else repo.ask("var", "GIT_AUTHOR_IDENT")
    if not identity:
        return None
    person, seconds, zone = identity.rsplit(" ", 2)
    offset = (int(zone[1:3]) * 3600 + int(zone[3:]) * 60) * (-1 if zone[0] == "-" else 1)
    date = time.strftime("%Y-%m-%d", time.gmtime(int(seconds) + offset))
    return Author(person.rpartition(" <")[0], date)
