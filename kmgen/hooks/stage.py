"""Writing a plan to the index and the work tree.

Each edit is applied to every copy of its file separately, so unstaged work stays unstaged.
"""

import os
import time
from collections.abc import Iterable, Mapping

from kmgen.core.edit import Content
from kmgen.core.errors import KmgenError
from kmgen.core.terminal import join_some
from kmgen.generate import writer
from kmgen.git import staging
from kmgen.git.filters import Filters
from kmgen.git.repo import Repo
from kmgen.hooks.commit import StagedCommit
from kmgen.hooks.output import report_rewritten, say, warn
from kmgen.hooks.plan import CommitPlan, IndexPlan, plan_index
from kmgen.workspace.collection import Collection

_MAX_PATCH_AGE_SECONDS = 600


def stage(commit: StagedCommit, plan: CommitPlan) -> dict[str, str | None]:
    """Carry out a plan. Return the blob staged for each path, or None for a removed one.

    The commit's own index is written last, so that a retry after an interruption redoes it all.
    """
    workspace = commit.workspace
    scratch = workspace.cache_folder() or commit.repo.git_dir
    filters = commit.snapshot.filters
    indexes = [*_plan_real_index(plan, filters), plan.staged]
    blobs = [staging.store(index.repo, index.after, scratch, filters) for index in indexes]

    before, after = _plan_work_tree(commit, plan, blobs[-1])
    as_staged = {path for path in after if before[path] == plan.staged.before.get(path)}
    writer.write(workspace, before, after, recoverable=as_staged - commit.change.touched)
    try:
        for index, new_blobs in zip(indexes, blobs, strict=True):
            staging.update_entries(index.repo, new_blobs, index.entries)
    except KmgenError:
        writer.write(workspace, after, {path: before[path] for path in after})
        raise
    with staging.refreshing(indexes[0].repo, [path for path in before if blobs[0].get(path)]):
        say(f"kmgen: {_summary(plan, workspace.home)}")
    return blobs[-1]


def write_unstaged(commit: StagedCommit, plan: CommitPlan) -> None:
    """Carry out a plan in the work tree only, and ask the user to stage it.

    The pre-commit framework has stashed unstaged work, and may fail to restore it over a new index.
    """
    writer.apply(commit.workspace, plan.edits, warn)
    report_rewritten(plan.staged.after)
    say("`git add` them and commit again. After `kmgen install`, the first try succeeds.")


def _plan_real_index(plan: CommitPlan, filters: Filters) -> list[IndexPlan]:
    """`git commit PATH` commits a temporary index, so the real one needs the edits too."""
    repo = staging.real_index_during_partial_commit(plan.staged.repo)
    if repo is None:
        return []
    real = plan_index(repo, plan.edits, filters)
    # A deletion that is staged for a later commit stays staged.
    for path in plan.staged.entries.keys() - real.entries.keys():
        real.after.pop(path, None)
    return [real]


def _plan_work_tree(
    commit: StagedCommit, plan: CommitPlan, blobs: Mapping[str, str | None]
) -> tuple[dict[str, Content], dict[str, Content]]:
    workspace = commit.workspace
    # A tracked file that is not on disk was deleted, or lies outside a sparse checkout.
    absent = {path for path in plan.staged.entries if not os.path.lexists(workspace.absolute(path))}
    on_disk = (edit for edit in plan.edits if edit.path not in absent)
    before, after = writer.prepare(workspace, on_disk, warn, commit.snapshot.filters)
    for path in after:
        if before[path] is None and (blob := blobs[path]):
            after[path] = staging.as_checked_out(commit.repo, path, blob)
    return before, after


def _summary(plan: CommitPlan, home: Collection) -> str:
    """Name the changed files. Those in the home collection are shown without its folder."""
    removed = {path for path, data in plan.staged.after.items() if data is None}
    updated = plan.staged.after.keys() - plan.stamped - removed
    return "; ".join(
        f"{verb} {join_some([home.relative(p) if home.contains(p) else p for p in sorted(paths)])}"
        for verb, paths in (("stamped", plan.stamped), ("updated", updated), ("removed", removed))
        if paths
    )


def report_hidden_edits(repo: Repo, paths: Iterable[str]) -> bool:
    """Return True, and say so, if lefthook has hidden unstaged edits to any of these files.

    It restores them by line number, so they would be misplaced if the file were rewritten.
    """
    patch = os.path.join(repo.common_dir, "info", "lefthook-unstaged.patch")
    # A failed run leaves its patch behind.
    if not os.path.exists(patch) or time.time() - os.path.getmtime(patch) > _MAX_PATCH_AGE_SECONDS:
        return False
    rows = repo.records("apply", "--numstat", "-z", patch) if os.path.getsize(patch) else []
    hidden = {row.split("\t", 2)[-1] for row in rows}.intersection(paths)
    if hidden:
        names = join_some(sorted(hidden))
        say(f"kmgen must rewrite {names}, but lefthook is holding unstaged edits there.")
        say("Stage them too, or have lefthook run kmgen as its `rc`: see `kmgen install`.")
    return bool(hidden)
