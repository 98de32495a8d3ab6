"""The entry point that action.yml runs. Only the Action's inputs are public."""

import os
import sys

from kmgen.core.errors import KmgenError
from kmgen.git import origin, refs
from kmgen.github import log
from kmgen.github.build import build
from kmgen.github.check import check
from kmgen.github.job import current_job
from kmgen.github.sync import sync
from kmgen.workspace.project import project_workspace, require_notes_folder


def main() -> int:
    try:
        return _run(os.environ.get("KMGEN_TASK", "check"), os.environ.get("KMGEN_SARIF", ""))
    except (KmgenError, OSError) as error:
        log.error(str(error))
        return 2


def _run(task: str, sarif: str) -> int:
    if task not in ("check", "build", "sync"):
        raise KmgenError(f"Unknown task '{task}'. Choose check, build or sync.")
    if sarif and task != "check":
        raise KmgenError(f"`sarif` only works with `task: check`. Remove it from `task: {task}`.")
    job, workspace = current_job(), project_workspace(start=os.getcwd())
    head = workspace.repo and refs.commit_of(workspace.repo)
    if not (workspace.repo and head):
        raise KmgenError("No git checkout found. Run actions/checkout before this step.")
    repo = origin.online(workspace.repo, job.server_url, job.token)
    workspace = require_notes_folder(workspace._replace(repo=repo))
    if task == "build":
        return build(repo, head)
    return (
        sync(job, workspace, repo, head)
        if task == "sync"
        else check(job, workspace, repo, head, sarif)
    )


if __name__ == "__main__":
    sys.exit(main())
