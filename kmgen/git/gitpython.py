"""GitPython, which reads history, authors and remotes. It is too slow to import in a commit.

Only its command API is used: its object and ref readers fail on SHA-256 and reftable repositories.
"""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kmgen.git.repo import GitError, Repo

if TYPE_CHECKING:
    import git


@contextlib.contextmanager
def client(repo: Repo) -> Iterator["git.Git"]:
    """Yield a GitPython client for `repo`, and raise its failures as `GitError`."""
    import git

    # GitPython starts from `os.environ`, so another repository's variables must be overridden.
    location = {
        "GIT_DIR": repo.git_dir,
        "GIT_COMMON_DIR": repo.common_dir,
        "GIT_WORK_TREE": repo.root,
        "GIT_INDEX_FILE": os.path.join(repo.git_dir, "index"),
    }
    command = git.Git(repo.root)
    command.update_environment(**{**location, **repo.environment})
    try:
        yield command
    except git.GitCommandError as error:
        cause = error.stderr.strip().removeprefix("stderr: '").removesuffix("'")
        raise GitError(f"git {error.command[1]} failed: {cause}") from None
