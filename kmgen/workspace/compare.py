"""Compare two notes folders, to tell a copy or a worktree from one that has diverged."""

import hashlib
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.terminal import pluralize
from kmgen.git import history
from kmgen.git.code_files import tracked_files
from kmgen.git.repo import Repo, find_repo
from kmgen.git.worktree import WorkTree
from kmgen.notes.blocks import without_blocks
from kmgen.workspace import places

_DAYS = 30
_EXAMPLES = 5
_IGNORED_NAMES = (".DS_Store", "Thumbs.db", ".git")


class _Side(NamedTuple):
    folder: str
    digests: dict[str, bytes]
    """The hash of every file on disk, by its path in the notes folder."""
    tracked: set[str]
    activity: str
    repo: Repo | None


class _Difference(NamedTuple):
    edited: list[str]
    renamed: dict[str, str]
    only_a: list[str]
    only_b: list[str]


def compare(a: str, b: str) -> str:
    """Return a report on two folders, given as absolute paths: a verdict, then the differences."""
    one, other = _read_side(a), _read_side(b)
    difference = _difference(one, other)
    # With no git on either side, every file counts.
    counts = (one.tracked | other.tracked) or {*one.digests, *other.digests}
    same = bool(counts) and all(one.digests.get(p) == other.digests.get(p) for p in counts)
    changed = [*difference.edited, *(f"{old} -> {new}" for old, new in difference.renamed.items())]
    return "\n".join(
        [
            _verdict(one, other, difference, same_tracked=same),
            f"Files: A {len(one.digests):,}, B {len(other.digests):,}",
            f"Last activity: A {one.activity}; B {other.activity}",
            f"Changed in both: {len(changed):,}{_examples(changed)}",
            f"Only in A: {_unique(one, difference.only_a)}",
            f"Only in B: {_unique(other, difference.only_b)}",
            f"Worktree fingerprint: {'yes' if same else 'no'}",
        ]
    )


def _verdict(a: _Side, b: _Side, difference: _Difference, *, same_tracked: bool) -> str:
    linked = a.repo and b.repo and _is_one_repo(a.repo, b.repo)
    copy = "a worktree" if linked else "a copy"
    if not any(difference):
        return f"Identical: one is {copy} of the other."
    if same_tracked:
        return (
            f"The same tracked content: one is {copy} of the other. Only untracked files differ, "
            "and git cannot restore those."
        )
    remark = " They are worktrees of one repository." if linked else ""
    a_has_all = _history_contains(
        a, b, [*difference.edited, *difference.renamed.values(), *difference.only_b]
    )
    b_has_all = _history_contains(
        b, a, [*difference.edited, *difference.renamed, *difference.only_a]
    )
    if a_has_all and b_has_all:
        return f"Different, but each side's files are in the other's history.{remark}"
    if a_has_all or b_has_all:
        ahead, behind = ("A", "B") if a_has_all else ("B", "A")
        return f"{ahead} is ahead: all of {behind} is in it or in its history.{remark}"
    return f"Diverged: each has content that the other lacks.{remark}"


def _history_contains(side: _Side, other: _Side, files: list[str]) -> bool:
    """Return whether the history of `side` contains all these files of `other`."""
    if not files or side.repo is None:
        return not files
    known = history.blobs_ever_in(side.repo, _from_root(side.repo, side.folder))
    contents = (read_if_present(os.path.join(other.folder, path)) or b"" for path in files)
    return all(
        any(side.repo.blob_id(each) in known for each in {data, data.replace(b"\r\n", b"\n")})
        for data in contents
    )


def _from_root(repo: Repo, folder: str) -> str:
    return paths.join("", os.path.relpath(folder, repo.root).replace(os.sep, "/"))


def _is_one_repo(a: Repo, b: Repo) -> bool:
    return a.root != b.root and os.path.samefile(a.common_dir, b.common_dir)


def _difference(a: _Side, b: _Side) -> _Difference:
    edited = [path for path, digest in a.digests.items() if b.digests.get(path, digest) != digest]
    only_a = [path for path in a.digests if path not in b.digests]
    only_b = [path for path in b.digests if path not in a.digests]
    added: dict[bytes, list[str]] = {}
    for path in only_b:
        added.setdefault(b.digests[path], []).append(path)
    # Empty files are all identical, so they are never treated as renames.
    added.pop(hashlib.sha256().digest(), None)
    renamed = {path: found.pop(0) for path in only_a if (found := added.get(a.digests[path]))}
    new_names = set(renamed.values())
    return _Difference(
        edited,
        renamed,
        [path for path in only_a if path not in renamed],
        [path for path in only_b if path not in new_names],
    )


def _unique(side: _Side, files: list[str]) -> str:
    untracked = [path for path in files if path not in side.tracked]
    shown = [f"{path} (untracked)" for path in untracked] + sorted(side.tracked.intersection(files))
    split = f"{len(files) - len(untracked):,} tracked, {len(untracked):,} untracked"
    return f"{len(files):,} ({split}){_examples(shown)}"


def _examples(files: list[str]) -> str:
    more = [f"and {len(files) - _EXAMPLES:,} more"] if len(files) > _EXAMPLES else []
    return "".join(f"\n  {each}" for each in [*files[:_EXAMPLES], *more])


def _read_side(given: str) -> _Side:
    folder = os.path.realpath(given)
    if not os.path.isdir(folder) or places.is_home_or_root(folder):
        raise KmgenError(f"{given} is not a notes folder. Give the folder that has the notes.")
    is_personal = folder == places.kmgraph_folder()
    files = [
        path
        for path in sorted(WorkTree(folder, [""], None).listing.versions)
        if paths.name_of(path) not in _IGNORED_NAMES
        and not (is_personal and places.is_registry_or_index(path.partition("/")[0]))
    ]
    digests = {path: _digest(os.path.join(folder, path)) for path in files}
    repo = find_repo(folder)
    if repo:
        inner = _from_root(repo, folder)
        listed = tracked_files(repo, inner)
        if listed and (activity := history.folder_activity(repo, inner, _DAYS)):
            recent = pluralize(activity.recent_commits, "commit")
            tracked = {paths.below(path, inner) for path in listed}
            summary = f"{activity.last_date} ({recent} in {_DAYS} days)"
            return _Side(folder, digests, tracked, summary, repo)
    summary = _disk_activity(os.path.join(folder, path) for path in files)
    return _Side(folder, digests, set(), summary, None)


def _digest(path: str) -> bytes:
    """Hash a file, ignoring generated blocks and line endings, which a checkout may change."""
    digest = hashlib.sha256()
    with open(path, encoding="latin-1") as file:
        while text := file.read(MAX_FILE_BYTES):
            if paths.is_markdown(path):
                text = without_blocks(text).rstrip("\n")
            digest.update(text.encode())
    return digest.digest()


def _disk_activity(files: Iterable[str]) -> str:
    times = [os.stat(path).st_mtime for path in files]
    if not times:
        return "none"
    recent = pluralize(sum(each > time.time() - _DAYS * 86_400 for each in times), "file")
    last = time.strftime("%Y-%m-%d", time.localtime(max(times)))
    return f"{last} ({recent} modified in {_DAYS} days)"
