"""The merge driver: kmgen makes the blocks agree, then `git merge-file` does the merging.

So with kmgen gone, or unsure of a file, what is left is git's own merge.
"""

import os

from kmgen.core.config import Config
from kmgen.core.files import read_if_present, write_atomically
from kmgen.git.repo import find_repo
from kmgen.hooks.config import commit_workspace
from kmgen.sync.merge import with_joined_blocks


def settle_blocks(base: str, ours: str, theirs: str, path: str) -> None:
    """The first three are git's scratch copies of `path`."""
    names = [os.path.abspath(name) for name in (base, ours, theirs)]
    versions = [read_if_present(name) or b"" for name in names]
    for name, data in zip(names, with_joined_blocks(path, versions, _budget), strict=True):
        write_atomically(name, data, durable=False)


def _budget() -> int:
    repo = find_repo(os.getcwd(), inherit=True)
    return (commit_workspace(repo)[0].config if repo else Config()).memory_budget
