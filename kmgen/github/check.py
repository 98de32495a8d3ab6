"""The `check` task: annotations, the summary, SARIF and the comment."""

import os

from kmgen.brief.briefing import brief
from kmgen.checks import engine
from kmgen.core.files import write_atomically
from kmgen.core.finding import WARNING, Finding
from kmgen.git.change import Change
from kmgen.git.repo import Repo
from kmgen.github import formats, summary
from kmgen.github.base import proposed_change
from kmgen.github.comment import keep_comment
from kmgen.github.job import Job
from kmgen.github.markdown import Writer
from kmgen.graph.graph import Graph
from kmgen.workspace.workspace import Workspace


def check(job: Job, workspace: Workspace, repo: Repo, head: str, sarif: str) -> int:
    change = proposed_change(job, repo, head)
    findings = _findings(Graph.load(workspace), change)
    print(formats.as_annotations(findings), end="", flush=True)
    writer = Writer(f"{job.repository_url}/blob/{head}", workspace.config.patterns)
    job.summarise(summary.of_findings(findings, writer, only_new=change is not None))
    if sarif:
        write_atomically(os.path.abspath(sarif), formats.as_sarif(findings).encode())
    if change:
        found = brief(workspace, since=change.parents[0], stated_only=True)
        lines = summary.of_brief(found, writer)
        job.summarise([*lines, *(f"\nNote: {writer.text(each)}" for each in found.unknown)])
        if job.event_name == "pull_request":
            keep_comment(job, job.field("pull_request.number"), lines)
    return int(engine.has_errors(findings))


def _findings(graph: Graph, change: Change | None) -> list[Finding]:
    if change is None:
        return engine.check_graph(graph)
    # GitHub merges without kmgen's driver, so blocks can go stale through no one's error.
    return [
        each._replace(severity=WARNING) if each.rule == "stale-generated" else each
        for each in engine.check_since(graph, change)
    ]
