"""The hooks of .pre-commit-hooks.yaml.

They stage nothing: the framework has put unstaged work aside, and could fail to bring it back.
"""

import os
from collections.abc import Collection

from kmgen.hooks.commit import Commit, listed, report, say, warn


def run_framework_hook(name: str) -> bool:
    # Git sets this for a commit's hooks. `pre-commit run` has none, and judges everything.
    if "GIT_INDEX_FILE" not in os.environ:
        return _sync_everything() if name == "sync" else _check_everything(scan_only=name == "scan")
    commit = Commit(upkeep=name == "sync")
    if name == "sync":
        passed = not commit.needs_upkeep or sync_unstaged(commit)
    else:
        passed = commit.passes(scan_only=name == "scan")
    commit.remember()
    return passed


def sync_unstaged(commit: Commit) -> bool:
    from kmgen.generate import writer
    from kmgen.hooks.stage import hidden_by_lefthook, plan_index

    with writer.writing(commit.workspace):
        edits, _ = commit.notes.edits()
        planned = plan_index(commit.repo, edits)
        if hidden_by_lefthook(planned):
            return False
        stale = planned.changes
        writer.apply(commit.workspace, (edit for edit in edits if edit.path in stale), warn)
    if stale:
        _name_stale(stale)
        say("`git add` them and commit again. After `kmgen install`, the first try succeeds.")
    return not stale


def _check_everything(*, scan_only: bool) -> bool:
    from kmgen.checks import engine
    from kmgen.core.finding import RULES
    from kmgen.graph.graph import Graph
    from kmgen.workspace.project import project_workspace

    graph = Graph.load(project_workspace(start=os.getcwd()))
    untracked = graph.snapshot.listing.untracked
    rules = engine.SCAN_RULES if scan_only else RULES
    found = engine.check_graph(graph.without_untracked(), rules)
    return report([each for each in found if each.path not in untracked])


def _sync_everything() -> bool:
    from kmgen.generate import writer
    from kmgen.git.change import Change
    from kmgen.graph.graph import Graph
    from kmgen.sync import update
    from kmgen.workspace.project import project_workspace

    workspace = project_workspace(start=os.getcwd())
    with writer.writing(workspace):
        tree = workspace.work_tree()
        graph = Graph.load(workspace, tree).without_untracked()
        stamps = update.stamp_edits(graph, Change.uncommitted(workspace.require_repo("This")))
        edits = update.upkeep_edits(graph, stamps, rebuild=workspace.hooks_rebuild())
        stale = writer.apply(workspace, (e for e in edits if e.path not in tree.off_disk), warn)
    if stale:
        _name_stale(stale)
    return not stale


def _name_stale(stale: Collection[str]) -> None:
    say(f"Out of date, and now rewritten: {listed(sorted(stale))}")
