"""The `sync` task: commit the rebuilt blocks to the default branch."""

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.git import origin
from kmgen.git.committing import commit_files
from kmgen.git.repo import GitError, Repo
from kmgen.github import log
from kmgen.github.job import Job
from kmgen.graph.graph import Graph
from kmgen.sync.generated import generated_edits, outcome
from kmgen.workspace.workspace import Workspace

_ATTEMPTS = 3
_MESSAGE = "Rebuild the generated blocks"
_BOT = ("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com")


def sync(job: Job, workspace: Workspace, repo: Repo, head: str) -> int:
    """Stale blocks harm nothing, so a push that can't be made is only a warning."""
    branch = job.ref.removeprefix("refs/heads/")
    # A scheduled run names no repository, and is always on the default branch.
    default = branch if job.event_name == "schedule" else job.field("repository.default_branch")
    if job.ref != f"refs/heads/{default}" or job.event_name.startswith("pull_request"):
        raise KmgenError(
            f"`task: sync` commits to {default} only. Run it on a push to that branch."
        )
    tip = origin.fetch_tip(repo, branch)
    for _ in range(_ATTEMPTS):
        if _settings(workspace, tip) != _settings(workspace, head):
            log.notice(f"{CONFIG_FILE} has changed on {branch}. The run for that push takes over.")
            return 0
        commit = _rebuilt(workspace, repo, tip)
        if commit is None:
            print("The generated blocks are up to date.")
            return 0
        try:
            origin.push(repo, commit, branch)
        except GitError as error:
            tried, tip = tip, origin.fetch_tip(repo, branch)
            if tip == tried:
                log.warn(_refused(branch, error))
                return 0
        else:
            print(f"Pushed the rebuilt blocks as {commit}.")
            return 0
    log.warn(f"{branch} kept moving, so the rebuilt blocks are left to the next run.")
    return 0


def _settings(workspace: Workspace, commit: str) -> bytes | None:
    return workspace.stored(commit).content(CONFIG_FILE)


def _rebuilt(workspace: Workspace, repo: Repo, parent: str) -> str | None:
    """Built anew on each tip, so there is never anything to merge."""
    graph = Graph.load(workspace, workspace.stored(parent))
    files = outcome(graph, generated_edits(graph), log.warn)
    return commit_files(repo, parent, files, _MESSAGE, *_BOT)


def _refused(branch: str, error: GitError) -> str:
    return (
        f"{branch} refused the rebuilt blocks: it is protected, or the job lacks "
        "`contents: write`. Check out with a token or key that may push to it, or commit the "
        f"result of `kmgen sync` yourself.\n{error}"
    )
