"""The pre-commit framework's hooks outside a commit, as in `pre-commit run --all-files`."""

from kmgen.checks import engine
from kmgen.core.finding import RULES
from kmgen.generate import writer
from kmgen.generate.stamps import stamp_edits
from kmgen.git.change import Change
from kmgen.graph.graph import Graph
from kmgen.hooks.commit import Steps
from kmgen.hooks.output import report, report_rewritten, warn
from kmgen.sync.generated import with_generated_edits
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace


def run_on_all_files(folder: str, steps: Steps) -> bool:
    """Check or update every tracked note. Return True if there is no error and no change."""
    workspace = project_workspace(start=folder)
    return _sync(workspace) if steps.update else _check(workspace, scan_only=steps.check == "scan")


def _check(workspace: Workspace, *, scan_only: bool) -> bool:
    graph = Graph.load(workspace)
    untracked = graph.snapshot.listing.untracked
    rules = engine.SCAN_RULES if scan_only else RULES
    findings = engine.check_graph(graph.without_untracked(), rules)
    return report([each for each in findings if each.path not in untracked])


def _sync(workspace: Workspace) -> bool:
    repo = workspace.require_repo("`kmgen hook sync`")
    with writer.writing(workspace):
        tree = workspace.work_tree()
        graph = Graph.load(workspace, tree).without_untracked()
        stamps = stamp_edits(graph, Change.uncommitted(repo))
        edits = with_generated_edits(graph, stamps) if workspace.hooks_rebuild() else stamps
        changed = writer.apply(
            workspace, (e for e in edits if e.path not in tree.sparse_paths), warn
        )
    if changed:
        report_rewritten(changed)
    return not changed
