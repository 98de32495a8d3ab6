"""Write given bytes to the index. Nothing is ever staged from the work tree."""

import contextlib
import os
import time
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from kmgen.core.edit import Content
from kmgen.git.filters import Filters
from kmgen.git.repo import GitError, Repo, as_lines, as_records, as_text

_LOCK_TRIES = 40


class Entry(NamedTuple):
    mode: str
    blob: str
    tag: str = "H"
    """As `ls-files -v` gives it: S for skip-worktree, lower case for assume-unchanged."""

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


def entries(repo: Repo, wanted: Collection[str]) -> dict[str, Entry]:
    # Many names make too long a command line on Windows, and are slower than none.
    pathspec = wanted if len(wanted) < 50 else ()
    rows = (row.split("\t", 1) for row in repo.records("ls-files", "-zsv", "--", *pathspec))
    found = ((path, info.split()) for info, path in rows if path in wanted)
    return {path: Entry(mode, blob, tag) for path, (tag, mode, blob, _) in found}


def real_index_during_partial_commit(repo: Repo) -> Repo | None:
    """Return the index that the user keeps after `git commit PATH`, which commits another."""
    real_index = os.path.join(repo.git_dir, "index.lock")
    if os.path.basename(_index_file(repo)).startswith("next-index-") and os.path.exists(real_index):
        return repo.with_variables({"GIT_INDEX_FILE": real_index})
    return None


def store(
    repo: Repo, files: Mapping[str, Content], scratch: str, filters: Filters
) -> dict[str, str | None]:
    """Write blobs and return their ids. Files in `scratch` let one git process write most."""
    kept = {path: data for path, data in files.items() if data is not None}
    filtered = {path: filters.store(path, kept.pop(path)) for path in filters.of(kept)}
    names = [os.path.join(scratch, f"blob-{number}") for number in range(len(kept))]
    try:
        for name, data in zip(names, kept.values(), strict=True):
            with open(name, "wb") as file:
                file.write(data)
        ids = repo.run("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=as_lines(names))
    finally:
        for name in names:
            with contextlib.suppress(OSError):
                os.unlink(name)
    return {
        **dict.fromkeys(files),
        **filtered,
        **dict(zip(kept, as_text(ids).split(), strict=True)),
    }


def as_checked_out(repo: Repo, path: str, blob: str) -> bytes:
    """Return a blob as a checkout would write it."""
    return repo.run("cat-file", "--filters", f"--path={path}", blob)


def update_entries(repo: Repo, blobs: Mapping[str, str | None], old: Mapping[str, Entry]) -> None:
    """Point index entries at blobs, or remove them for None. Modes and flags are kept."""
    rows = (
        f"{old[path].mode if path in old else '100644'} {blob}\t{path}"
        if blob
        else f"0 {old[path].blob}\t{path}"
        for path, blob in blobs.items()
    )
    _write_index(repo, ("update-index", "-z", "--index-info"), rows)
    _set_flags(repo, {path: entry.tag for path, entry in old.items() if blobs.get(path)})


def _set_flags(repo: Repo, tags: Mapping[str, str]) -> None:
    for flag, marks in (("--skip-worktree", "Ss"), ("--assume-unchanged", "hs")):
        if flagged := [path for path, tag in tags.items() if tag in marks]:
            _write_index(repo, ("update-index", flag, "-z", "--stdin"), flagged)


def refreshing(repo: Repo, wanted: Collection[str]) -> contextlib.AbstractContextManager[None]:
    """Refresh these entries' stat data, so that `git diff-files` does not list them."""
    if not wanted:
        return contextlib.nullcontext()
    # This stages nothing. Plumbing could only refresh every file of the repo.
    command = ("add", "--refresh", "--pathspec-from-file=-", "--pathspec-file-nul")
    return repo.run_in_background(*command, stdin=as_records(wanted))


def _write_index(repo: Repo, command: tuple[str, ...], records: Iterable[str]) -> None:
    request, index = as_records(records), _index_file(repo)
    if index.endswith(".lock"):
        # This index belongs to the running commit, so any lock on it is stale.
        with contextlib.suppress(OSError):
            os.unlink(f"{index}.lock")
    for tries_left in reversed(range(_LOCK_TRIES)):
        try:
            repo.run(*command, stdin=request, env={"LC_ALL": "C"})
            return
        except GitError as error:
            # An editor's `git status` holds the lock for a moment.
            if not tries_left or "File exists" not in str(error):
                raise
            time.sleep(0.05)


def _index_file(repo: Repo) -> str:
    return os.path.join(repo.root, repo.environment.get("GIT_INDEX_FILE", ""))


def stage_moves(repo: Repo, moves: Mapping[str, str]) -> None:
    """Rename index entries as `git mv` does, so that `commit -a` keeps a moved note."""
    lines, intended = [], _intent_to_add(repo).intersection(moves)
    tags = {}
    for row in repo.records("ls-files", "-svz"):
        entry, _, old = row[2:].partition("\t")
        if old in moves and entry.endswith(" 0"):
            lines.append(f"0 {'0' * len(entry.split()[1])}\t{old}")
            lines += [] if old in intended else [f"{entry}\t{moves[old]}"]
            tags[moves[old]] = row[0]
    _write_index(repo, ("update-index", "-z", "--index-info"), lines)
    if intended:
        add = ("add", "-N", "-f", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
        repo.run(*add, stdin=as_records(moves[old] for old in intended))
    _set_flags(repo, tags)


def unmerged(repo: Repo) -> set[str]:
    return {row.partition("\t")[2] for row in repo.records("ls-files", "-uz")}


def _intent_to_add(repo: Repo) -> set[str]:
    """Return the entries made by `git add -N`, whether or not their files still exist."""
    query = ("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=AM")
    visible = repo.records(*query, "--ita-visible-in-index")
    return set(visible).difference(repo.records(*query, "--ita-invisible-in-index"))
