"""The `check` task: finds the base, then writes annotations, the summary, SARIF and the comment."""

import os

from kmgen.brief.briefing import brief
from kmgen.checks import engine
from kmgen.core.errors import KmgenError
from kmgen.core.files import write_atomically
from kmgen.core.finding import WARNING, Finding
from kmgen.git import origin, refs, remotes
from kmgen.git.change import Change
from kmgen.git.repo import GitError, Repo
from kmgen.github import formats, log, summary
from kmgen.github.comment import keep_comment
from kmgen.github.job import Job
from kmgen.github.summary import Writer
from kmgen.graph.graph import Graph
from kmgen.sources.fetch import fetch_earlier
from kmgen.workspace.earlier import SETTINGS, workspace_before
from kmgen.workspace.workspace import Workspace

_BUDGET = 8000
"""Tokens. The comment folds all but its first notes away, so it has room for more."""


def check(job: Job, workspace: Workspace, repo: Repo, head: str, sarif: str) -> int:
    change = proposed_change(job, repo, head)
    if change and not SETTINGS.isdisjoint(change.touched):
        # To tell whether a source's rules were weakened, its old commit is needed too.
        fetch_earlier(workspace_before(workspace, change, 0))
    findings = _findings(Graph.load(workspace), change)
    print(formats.as_annotations(findings), end="", flush=True)
    writer = Writer(
        f"{job.repository_url}/blob/{head}", workspace.config.patterns, _source_urls(workspace)
    )
    job.summarise(summary.of_findings(findings, writer, only_new=change is not None))
    if sarif:
        write_atomically(os.path.abspath(sarif), formats.as_sarif(findings).encode())
    if change:
        found = brief(workspace, since=change.parents[0], budget=_BUDGET, stated_only=True)
        lines = summary.of_brief(found, writer)
        job.summarise([*lines, *(f"\nNote: {writer.text(each)}" for each in found.unknown)])
        if job.event_name == "pull_request":
            keep_comment(job, job.field("pull_request.number"), lines)
    return int(engine.has_errors(findings))


def _source_urls(workspace: Workspace) -> dict[str, str]:
    hosts = {s.name: remotes.host_at(s.settings.url, s.commit) for s in workspace.sources()}
    return {name: host.file("").rstrip("/") if host else "" for name, host in hosts.items()}


def _findings(graph: Graph, change: Change | None) -> list[Finding]:
    if change is None:
        return engine.check_graph(graph)
    # GitHub merges without kmgen's driver, so blocks can go stale through no one's error.
    return [
        each._replace(severity=WARNING) if each.rule == "stale-generated" else each
        for each in engine.check_since(graph, change)
    ]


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
