"""Working out which stamps and generated text a commit lacks. Nothing is written."""

from collections.abc import Sequence
from typing import NamedTuple

from kmgen.core.edit import Content, Edit, plan
from kmgen.generate.stamps import stamp_edits
from kmgen.git import staging
from kmgen.git.ignoring import ignored_paths
from kmgen.git.repo import Repo
from kmgen.git.snapshot import read_blobs
from kmgen.graph.graph import Graph
from kmgen.hooks.commit import Commit
from kmgen.hooks.output import warn
from kmgen.sync.generated import with_generated_edits


class IndexPlan(NamedTuple):
    """The effect of some edits on one git index."""

    repo: Repo
    entries: dict[str, staging.Entry]
    before: dict[str, bytes]
    after: dict[str, Content]
    """Only the files that change."""


class CommitPlan(NamedTuple):
    staged: IndexPlan
    edits: list[Edit]
    """The edits that change the index, to be repeated on other copies of their files."""
    stamped: set[str]


def plan_commit(commit: Commit, graph: Graph) -> CommitPlan:
    stamps = stamp_edits(graph, commit.change)
    edits = with_generated_edits(graph, stamps) if commit.workspace.hooks_rebuild() else stamps
    index = plan_index(commit.repo, edits)
    effective = [edit for edit in edits if edit.path in index.after]
    return CommitPlan(index, effective, {edit.path for edit in stamps} & index.after.keys())


def plan_index(repo: Repo, edits: Sequence[Edit]) -> IndexPlan:
    """Apply edits to the staged content, skipping symlinks, unreadable files and ignored paths."""
    paths = {edit.path for edit in edits}
    entries = staging.entries(repo, paths) if paths else {}
    blobs = read_blobs(repo, {path: entry.blob for path, entry in entries.items() if entry.is_file})
    before = {path: data for path, data in blobs if isinstance(data, bytes)}
    skipped = entries.keys() - before.keys()
    if new := paths - entries.keys():
        skipped |= ignored_paths(repo, new)
    after = plan((edit for edit in edits if edit.path not in skipped), before, warn)
    return IndexPlan(repo, entries, before, after)
