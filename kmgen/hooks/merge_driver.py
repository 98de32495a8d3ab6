"""The merge driver: kmgen makes the generated blocks identical, then `git merge-file` merges.

If kmgen is missing or fails on a file, the result is git's ordinary merge.
"""

import os

from kmgen.core.config import Config
from kmgen.core.files import read_if_present, write_atomically
from kmgen.git.repo import find_repo
from kmgen.hooks.config import commit_workspace
from kmgen.sync.merge import with_merged_blocks


def merge_blocks(base: str, ours: str, theirs: str, path: str, folder: str) -> None:
    """Rewrite git's three temporary copies of `path`, which are named relative to `folder`."""
    files = [os.path.join(folder, name) for name in (base, ours, theirs)]
    versions = [read_if_present(file) or b"" for file in files]
    merged = with_merged_blocks(path, versions, lambda: _memory_budget(folder))
    for file, data in zip(files, merged, strict=True):
        write_atomically(file, data, durable=False)


def _memory_budget(folder: str) -> int:
    repo = find_repo(folder, inherit=True)
    return (commit_workspace(repo)[0].config if repo else Config()).memory_budget
