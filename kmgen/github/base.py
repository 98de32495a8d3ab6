"""Finds the base to compare a pull request or merge group with."""

from kmgen.core.errors import KmgenError
from kmgen.git import origin, refs
from kmgen.git.change import Change
from kmgen.git.repo import GitError, Repo
from kmgen.github import log
from kmgen.github.job import Job


def proposed_change(job: Job, repo: Repo, head: str) -> Change | None:
    """Return the event's change, or None if it has none. Missing commits are fetched."""
    if job.event_name == "pull_request_target":
        raise KmgenError(
            "pull_request_target checks out the base, not the change. Run this on pull_request."
        )
    if job.event_name == "merge_group":
        base = job.field("merge_group.base_sha")
        origin.deepen_to(repo, head, base)
        return Change.since(repo, base)
    return _pull_request(job, repo, head) if job.event_name == "pull_request" else None


def _pull_request(job: Job, repo: Repo, head: str) -> Change:
    branch = job.field("pull_request.base.ref")
    parents = origin.recorded_parents(repo, head)
    if len(parents) != 2 or head == job.field("pull_request.head.sha"):
        # The workflow checked out the branch, not the merge. The merge base needs full history.
        tip = origin.fetch_tip(repo, branch)
        origin.unshallow(repo, head, tip)
        return Change(repo, [refs.merge_base(repo, tip)], staged=False, tip=tip)
    # The event's base.sha can be older than the merge, so it could include unrelated commits.
    base = tip = parents[0]
    origin.deepen_to(repo, head, base)
    try:
        # A rerun gets the old merge commit, but the base may have used an ADR number since.
        tip = origin.fetch_tip(repo, branch)
    except GitError as error:
        log.warn(f"ADR numbers were not checked against the newest {branch}: {error}")
    return Change(repo, [base], staged=False, tip=tip)
