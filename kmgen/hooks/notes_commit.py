"""A commit that touches notes: check, plan, stage."""

from kmgen.checks import engine
from kmgen.codelinks.enforcement.rules import cache_rules
from kmgen.core.progress import Progress
from kmgen.core.regex_cache import REGEXES, cached_regexes
from kmgen.generate import writer
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import remember_stand_ins
from kmgen.graph.graph import Graph
from kmgen.hooks.commit import Outcome, StagedCommit, Steps
from kmgen.hooks.output import report
from kmgen.hooks.plan import plan_commit
from kmgen.hooks.stage import report_hidden_edits, stage, write_unstaged
from kmgen.workspace.workspace import Workspace

_RULES = {"rules": engine.COMMIT_RULES, "scan": engine.SCAN_RULES}


def run_steps(commit: StagedCommit, steps: Steps) -> Outcome:
    snapshot = commit.snapshot
    graph = Graph.load(commit.workspace, snapshot)

    if steps.check and not report(engine.check_commit(graph, commit.change, _RULES[steps.check])):
        return "errors"

    if steps.update:
        with writer.writing(commit.workspace):
            plan = plan_commit(commit, graph)
            if plan.staged.after:
                if report_hidden_edits(commit.repo, plan.staged.after):
                    return "unstaged"
                if steps.update == "work-tree":
                    write_unstaged(commit, plan)
                    return "unstaged"
                snapshot = snapshot.after_staging(stage(commit, plan))

    _remember(graph, snapshot)
    return "passed"


def warm_cache(workspace: Workspace, progress: Progress) -> None:
    """Read the staged notes now, so that the next commit need not."""
    snapshot = workspace.stored()
    with cached_regexes(workspace.cache(REGEXES)):
        _remember(Graph.load(workspace, snapshot, progress), snapshot)


def _remember(graph: Graph, snapshot: Snapshot) -> None:
    remember_stand_ins(graph, snapshot)
    cache_rules(graph, snapshot)
