"""Getting stamps and generated text into the commit, and beside it into the work tree.

Each edit is applied to every copy of its file separately, so unstaged work stays unstaged.
"""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.edit import Content, Edit, plan
from kmgen.core.errors import KmgenError
from kmgen.generate import writer
from kmgen.git import staging
from kmgen.git.ignoring import ignored_among
from kmgen.git.repo import Repo
from kmgen.git.snapshot import read_blobs
from kmgen.hooks.commit import Commit, listed, say, warn
from kmgen.workspace.workspace import Workspace

_LONGEST_HOOK_SECONDS = 600


class IndexPlan(NamedTuple):
    repo: Repo
    entries: dict[str, staging.Entry]
    before: dict[str, bytes]
    changes: dict[str, Content]


def add_upkeep(commit: Commit, meanwhile: ExitStack) -> bool:
    """Git is still at work on the index until `meanwhile` is closed."""
    workspace = commit.workspace
    with writer.writing(workspace):
        edits, stamped = commit.notes.edits()
        committed = plan_index(commit.repo, edits)
        if not committed.changes:
            return True
        if hidden_by_lefthook(committed):
            return False
        effective = [edit for edit in edits if edit.path in committed.changes]
        blobs = _write_everywhere(workspace, committed, effective, commit.change.touched, meanwhile)
    commit.notes.rewritten(committed.before, committed.changes, blobs)
    parts = {"stamped": stamped & committed.changes.keys()}
    parts["updated"] = {p for p, data in committed.changes.items() if data is not None} - stamped
    parts["removed"] = {p for p, data in committed.changes.items() if data is None}
    named = {
        verb: [_short(path, workspace) for path in sorted(each)] for verb, each in parts.items()
    }
    say("kmgen: " + "; ".join(f"{verb} {listed(names)}" for verb, names in named.items() if names))
    return True


def plan_index(repo: Repo, edits: Sequence[Edit]) -> IndexPlan:
    wanted = {edit.path for edit in edits}
    entries = staging.entries(repo, wanted) if wanted else {}
    blobs = read_blobs(repo, {path: entry.blob for path, entry in entries.items() if entry.is_file})
    before = {path: data for path, data in blobs if isinstance(data, bytes)}
    untouchable = entries.keys() - before.keys()
    if new := wanted - entries.keys():
        untouchable |= ignored_among(repo, new)
    usable = (edit for edit in edits if edit.path not in untouchable)
    return IndexPlan(repo, entries, before, plan(usable, before, warn))


def hidden_by_lefthook(stale: IndexPlan) -> bool:
    """It puts unstaged lines back by number, so a rewrite now would leave them misplaced."""
    patch = os.path.join(stale.repo.common_dir, "info", "lefthook-unstaged.patch")
    # A run that failed leaves its patch behind.
    if not os.path.exists(patch) or time.time() - os.path.getmtime(patch) > _LONGEST_HOOK_SECONDS:
        return False
    rows = stale.repo.records("apply", "--numstat", "-z", "--allow-empty", patch)
    hidden = sorted(stale.changes.keys() & {row.split("\t", 2)[-1] for row in rows})
    if hidden:
        say(f"kmgen must rewrite {listed(hidden)}, but lefthook is holding unstaged edits there.")
        say("Stage them too, or have lefthook run kmgen as its `rc`: see `kmgen install`.")
    return bool(hidden)


def _write_everywhere(
    workspace: Workspace,
    committed: IndexPlan,
    edits: list[Edit],
    touched: frozenset[str],
    meanwhile: ExitStack,
) -> dict[str, str | None]:
    """The commit's index comes last: whatever stops us before it, the next try does it all."""
    plans = [committed]
    if lasting := staging.real_index_during_partial_commit(committed.repo):
        other = plan_index(lasting, edits)
        # A deletion that is staged for a later commit stays one.
        for path in committed.entries.keys() - other.entries.keys():
            other.changes.pop(path, None)
        plans.insert(0, other)
    scratch = workspace.cache_folder() or committed.repo.git_dir
    stored = [(each, staging.store(each.repo, each.changes, scratch)) for each in plans]
    before, after = _plan_work_tree(workspace, committed, stored[-1][1], edits)
    as_in_head = {path for path in after if before[path] == committed.before.get(path)} - touched
    writer.write(workspace, before, after, replaceable=as_in_head)
    try:
        for each, blobs in stored:
            staging.point_at(each.repo, blobs, each.entries)
    except KmgenError:
        writer.write(workspace, after, {path: before[path] for path in after})
        raise
    kept, blobs = stored[0]
    meanwhile.enter_context(staging.refreshing(kept.repo, [p for p in before if blobs.get(p)]))
    return stored[-1][1]


def _plan_work_tree(
    workspace: Workspace, committed: IndexPlan, blobs: Mapping[str, str | None], edits: list[Edit]
) -> tuple[dict[str, Content], dict[str, Content]]:
    # A tracked file that is not on disk was deleted, or lies outside a sparse checkout.
    absent = {path for path in committed.entries if not os.path.lexists(workspace.absolute(path))}
    before, after = writer.prepare(workspace, (e for e in edits if e.path not in absent), warn)
    for path in after:
        if before[path] is None and (blob := blobs[path]):
            after[path] = staging.as_checked_out(committed.repo, path, blob)
    return before, after


def _short(path: str, workspace: Workspace) -> str:
    return (
        paths.below(path, workspace.home.dir) if paths.is_within(path, workspace.home.dir) else path
    )
