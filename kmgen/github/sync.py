"""The `sync` task: commit the rebuilt blocks to the default branch."""

from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.git import origin
from kmgen.git.committing import commit_files
from kmgen.git.repo import GitError, Repo
from kmgen.github import log
from kmgen.github.job import Job
from kmgen.graph.graph import Graph
from kmgen.sync.generated import generated_edits, outcome, warn_if_incomplete
from kmgen.workspace.workspace import Workspace

_ATTEMPTS = 3
_MESSAGE = "Rebuild the generated blocks"
_BOT = ("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com")


def sync(job: Job, workspace: Workspace, repo: Repo, head: str) -> int:
    """Rebuild the blocks and push them. Stale blocks are harmless, so a failed push only warns."""
    branch = job.ref.removeprefix("refs/heads/")
    # A scheduled run names no repository, and is always on the default branch.
    default = branch if job.event_name == "schedule" else job.field("repository.default_branch")
    if job.ref != f"refs/heads/{default}" or job.event_name.startswith("pull_request"):
        raise KmgenError(
            f"`task: sync` commits to {default} only. Run it on a push to that branch."
        )
    tip = origin.fetch_tip(repo, branch)
    for _ in range(_ATTEMPTS):
        if _config_at(workspace, tip) != _config_at(workspace, head):
            log.notice(f"{CONFIG_FILE} changed on {branch}. The run for that push will sync.")
            return 0
        commit = _commit_blocks(workspace, repo, tip)
        if commit is None:
            print("The generated blocks are up to date.")
            return 0
        try:
            origin.push(repo, commit, branch)
        except GitError as error:
            tried, tip = tip, origin.fetch_tip(repo, branch)
            if tip == tried:
                log.warn(_rejection_message(branch, error))
                return 0
        else:
            print(f"Pushed the rebuilt blocks as {commit}.")
            return 0
    log.warn(f"{branch} kept changing, so the next run will rebuild the blocks.")
    return 0


def _config_at(workspace: Workspace, commit: str) -> bytes | None:
    return workspace.stored(commit).content(CONFIG_FILE)


def _commit_blocks(workspace: Workspace, repo: Repo, parent: str) -> str | None:
    """Commit rebuilt blocks on top of `parent`. Return None if nothing changed."""
    graph = Graph.load(workspace, workspace.stored(parent))
    warn_if_incomplete(graph, log.warn)
    files = outcome(graph, generated_edits(graph), log.warn)
    return commit_files(repo, parent, files, _MESSAGE, *_BOT)


def _rejection_message(branch: str, error: GitError) -> str:
    return (
        f"{branch} rejected the rebuilt blocks: it is protected, or the job lacks "
        "`contents: write`. Check out with a token or key that may push to it, or commit the "
        f"result of `kmgen sync` yourself.\n{error}"
    )
