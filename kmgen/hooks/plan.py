"""Working out which stamps and generated text a commit lacks. Nothing is written."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kmgen.core.edit import Content, Edit, plan
from kmgen.core.files import read_if_present
from kmgen.generate.stamps import stamp_edits
from kmgen.git import staging
from kmgen.git.filters import UNCONVERTED, Conversion, Filters
from kmgen.git.ignoring import ignored_paths
from kmgen.git.repo import Repo
from kmgen.graph.graph import Graph
from kmgen.hooks.commit import StagedCommit
from kmgen.hooks.output import warn
from kmgen.sync.generated import warn_if_incomplete, with_generated_edits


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


def plan_commit(commit: StagedCommit, graph: Graph) -> CommitPlan:
    stamps = stamp_edits(graph, commit.change)
    edits = stamps
    if commit.workspace.hooks_rebuild():
        warn_if_incomplete(graph, warn)
        edits = with_generated_edits(graph, stamps)
    index = plan_index(commit.repo, edits, commit.snapshot.filters)
    for path in sorted(_untracked_by_choice(commit, index, edits)):
        del index.after[path]
        warn(f"{path} is untracked, so its block was not updated. `git add` it to share it.")
    effective = [edit for edit in edits if edit.path in index.after]
    return CommitPlan(index, effective, {edit.path for edit in stamps} & index.after.keys())


def _untracked_by_choice(
    commit: StagedCommit, index: IndexPlan, edits: Sequence[Edit]
) -> Iterator[str]:
    """Yield the files that the plan would start to track, although a person wrote in them."""
    by_path = {edit.path: edit for edit in edits}
    for path, generated in index.after.items():
        # `git add -N` leaves an empty entry, which is not committed.
        if index.before.get(path) or (path in index.before and commit.snapshot.exists(path)):
            continue
        file = commit.workspace.absolute(path)
        folder, name = os.path.split(file)
        siblings = os.listdir(folder) if os.path.isdir(folder) else []
        spellings = [each for each in siblings if each.casefold() == name.casefold()]
        if not spellings:
            continue
        if path in index.entries or spellings != [name] or not os.path.isfile(file):
            yield path
            continue
        conversion = commit.snapshot.filters.of([path]).get(path, UNCONVERTED)
        data = conversion.read(read_if_present(file) or b"")
        if isinstance(data, bytes):
            rebuilt = plan([by_path[path]], {path: data}, lambda _: None).get(path, data) or b""
            if rebuilt.replace(b"\r\n", b"\n") == generated:
                continue  # `kmgen new` or `kmgen sync` created it.
        yield path


def plan_index(repo: Repo, edits: Sequence[Edit], filters: Filters) -> IndexPlan:
    """Apply edits to the staged content, skipping symlinks, unreadable files and ignored paths."""
    paths = {edit.path for edit in edits}
    entries = staging.entries(repo, paths) if paths else {}
    converted = filters.of(entries)
    blobs = filters.read(
        {p: entry.blob for p, entry in entries.items() if entry.is_file}, converted
    )
    before = {path: data for path, data in blobs if isinstance(data, bytes)}
    skipped = entries.keys() - before.keys()
    if new := paths - entries.keys():
        skipped |= ignored_paths(repo, new)
    after = plan((edit for edit in edits if edit.path not in skipped), before, warn)
    for path, conversion in filters.of(after).items():
        if not _can_be_checked_out(repo, path, after[path], conversion):
            del after[path]
    return IndexPlan(repo, entries, before, after)


def _can_be_checked_out(repo: Repo, path: str, new: Content, conversion: Conversion) -> bool:
    """Return whether the working file can follow the index. A pointer or ciphertext can't."""
    edit = conversion.on_working_file(Edit(path, lambda _: new))
    refusals: list[str] = []
    plan([edit], {path: read_if_present(os.path.join(repo.root, path))}, refusals.append)
    for refusal in refusals:
        warn(refusal)
    return not refusals
