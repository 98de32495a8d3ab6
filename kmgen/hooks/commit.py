"""The commit being made, and what each hook does with it."""

from typing import Literal, NamedTuple

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.git.change import Change
from kmgen.git.parents import parents_of_commit
from kmgen.git.repo import Repo, find_repo
from kmgen.git.snapshot import StoredSnapshot
from kmgen.hooks.config import commit_workspace
from kmgen.workspace.workspace import Workspace

Outcome = Literal["passed", "errors", "unstaged"]
"""How a hook ended. `unstaged` means that the user must stage something and commit again."""


class Steps(NamedTuple):
    """The steps that a hook runs. None skips one."""

    check: Literal["rules", "scan"] | None = None
    """Run all commit rules, or only scan for sensitive data."""
    update: Literal["stage", "work-tree"] | None = None
    """Stage stamps and generated text, or only write them to the work tree."""


class StagedCommit(NamedTuple):
    repo: Repo
    workspace: Workspace
    snapshot: StoredSnapshot
    """The index."""
    change: Change
    config_error: str | None
    """Why the staged config is invalid, if it is."""

    @property
    def breaks_config(self) -> bool:
        """Whether the config is invalid, and was not inherited from a parent."""
        differences = self.change.differences
        return bool(self.config_error) and all(CONFIG_FILE in each.written for each in differences)


def read_commit(folder: str) -> StagedCommit:
    """Read what is staged in the repository that contains `folder`."""
    repo = find_repo(folder, inherit=True)
    if repo is None:
        raise KmgenError("`kmgen hook` must run inside a git work tree.")
    workspace, config_error = commit_workspace(repo)
    change = Change(repo, parents_of_commit(repo), staged=True)
    return StagedCommit(repo, workspace, workspace.stored(), change, config_error)
