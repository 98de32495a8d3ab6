"""The entry point that action.yml runs. Only the Action's inputs are public."""

import os
import sys

from kmgen.core.errors import KmgenError
from kmgen.git import origin, refs
from kmgen.git.trust import trusting
from kmgen.github import log
from kmgen.github.check import check, proposed_change
from kmgen.github.job import current_job
from kmgen.github.sync import sync
from kmgen.sources.fetch import Fetched, fetch
from kmgen.workspace.earlier import require_notes_folder_after
from kmgen.workspace.project import project_workspace


def _report_fetch(result: Fetched, done: int, total: int) -> None:
    # A pull request from a fork has no secrets. `unchecked` decides whether that fails the job.
    for problem in filter(None, (result.error, *result.warnings)):
        log.warn(problem)


def main() -> int:
    try:
        with trusting(os.getcwd()):
            return _run(os.environ.get("KMGEN_TASK", "check"), os.environ.get("KMGEN_SARIF", ""))
    except (KmgenError, OSError) as error:
        log.error(str(error))
        return 2


def _run(task: str, sarif: str) -> int:
    if task not in ("check", "build", "sync"):
        raise KmgenError(f"Unknown task '{task}'. Choose check, build or sync.")
    if sarif and task != "check":
        raise KmgenError(f"`sarif` only works with `task: check`. Remove it from `task: {task}`.")
    job, workspace = current_job(), project_workspace(start=os.getcwd(), on_discovery=log.notice)
    head = workspace.repo and refs.commit_of(workspace.repo)
    if not (workspace.repo and head):
        raise KmgenError("No git checkout found. Run actions/checkout before this step.")
    if workspace.config.sources:
        fetch(workspace, _report_fetch)
    repo = origin.online(workspace.repo, job.server_url, job.token)
    workspace = require_notes_folder_after(
        workspace._replace(repo=repo), lambda: proposed_change(job, repo, head)
    )
    if task == "build":
        from kmgen.github.build import build  # Only this task has the site's packages.

        return build(workspace, repo, head)
    if task == "sync":
        return sync(job, workspace, repo, head)
    return check(job, workspace, repo, head, sarif)


if __name__ == "__main__":
    sys.exit(main())
