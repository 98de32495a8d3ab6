"""The merge driver: kmgen makes the generated blocks identical, then `git merge-file` merges.

If kmgen is missing or fails on a file, the result is git's ordinary merge.
"""

import contextlib
import os

from kmgen.core.config import Config
from kmgen.core.errors import UnsafeEditError
from kmgen.core.files import read_if_present, write_atomically
from kmgen.core.text import NotTextError
from kmgen.generate.provenance import Provenance
from kmgen.git import merging
from kmgen.git.invocation import favored_side
from kmgen.git.repo import Repo, find_repo
from kmgen.hooks.config import commit_workspace
from kmgen.sync.merge import with_merged_blocks

_NO_DRIVER = ("unspecified", "set", "text", "union", "kmgen")


def merge_blocks(base: str, ours: str, theirs: str, path: str, folder: str) -> None:
    """Rewrite git's three temporary copies of `path`, which are named relative to `folder`."""
    files = [os.path.join(folder, name) for name in (base, ours, theirs)]
    repo = find_repo(folder, inherit=True)
    if repo is None:
        _equalize_blocks(None, files, path)
        return
    attribute, side = merging.project_merge_attribute(repo, path), favored_side(repo)
    if attribute in ("unset", "binary"):
        _conclude(files, files[2 if side == "theirs" else 1], clean=bool(side))
    elif attribute not in _NO_DRIVER and (command := merging.custom_driver(repo, attribute)):
        _conclude(files, files[1], clean=merging.run_driver(repo, command, files, path))
    else:
        _equalize_blocks(repo, files, path)
        if side := "union" if attribute == "union" else side:
            _conclude(files, files[1], clean=merging.merge_favoring(repo, side, files))


def _equalize_blocks(repo: Repo | None, files: list[str], path: str) -> None:
    versions = [read_if_present(file) or b"" for file in files]
    if not any(b"kmgen:" in data.replace(b"\0", b"") for data in versions):
        return
    workspace = commit_workspace(repo)[0] if repo else None
    budget = (workspace.config if workspace else Config()).memory_budget
    with contextlib.suppress(NotTextError, UnsafeEditError):  # Then git merges them as they are.
        provenance = Provenance(workspace) if workspace else None
        merged = with_merged_blocks(path, versions, lambda: budget, provenance)
        for file, data in zip(files, merged, strict=True):
            write_atomically(file, data, durable=False)


def _conclude(files: list[str], result: str, *, clean: bool) -> None:
    """Leave the `git merge-file` that follows nothing to merge.

    Three equal files give that result. Without a base it fails, which git takes for a conflict.
    """
    data = read_if_present(result) or b""
    for file in files:
        write_atomically(file, data, durable=False)
    if not clean:
        os.unlink(files[0])
