"""Find the parents of the commit in progress."""

import os
import re

from kmgen.git import refs
from kmgen.git.repo import Repo


def parents_of_commit(repo: Repo) -> list[str]:
    """Return HEAD, then the commits being merged, squashed, cherry-picked or rebased onto it."""
    # The pre-merge-commit hook runs before MERGE_HEAD is written.
    merging = [name[8:] for name in repo.environment if re.fullmatch(r"GITHEAD_\w{40,64}", name)]
    found = [
        refs.commit_of(repo),
        *(name.lower() for name in merging),
        *repo.state("MERGE_HEAD").split(),
        *_replayed(repo),
        *_squashed(repo),
    ]
    return list(dict.fromkeys(filter(None, found)))


def _replayed(repo: Repo) -> list[str | None]:
    names = []
    # With reftable these refs are not files, so git must be asked.
    if _has(repo, "CHERRY_PICK_HEAD") or _has(repo, "reftable"):
        names.append("CHERRY_PICK_HEAD")
    # REBASE_HEAD can outlive its rebase.
    if _has(repo, "rebase-merge") or _has(repo, "rebase-apply"):
        names.append("REBASE_HEAD")
    return [refs.commit_of(repo, name) for name in names]


def _squashed(repo: Repo) -> list[str]:
    """Return the tips of a `merge --squash`, which only its draft message records."""
    commits = re.findall(r"(?m)^commit ([0-9a-f]{40,64})\b", repo.state("SQUASH_MSG"))
    tips = repo.ask("merge-base", "--independent", *commits[:200]) if commits else None
    return (tips or "").split()


def _has(repo: Repo, name: str) -> bool:
    return os.path.exists(os.path.join(repo.git_dir, name))
