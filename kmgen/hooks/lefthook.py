"""Protecting the unstaged edits that lefthook hides while its jobs run."""

import os
import time
from collections.abc import Iterable

from kmgen.core.terminal import join_some
from kmgen.git.repo import Repo
from kmgen.hooks.output import say

_MAX_PATCH_AGE_SECONDS = 600


def report_hidden_edits(repo: Repo, paths: Iterable[str]) -> bool:
    """Return True, and say so, if lefthook has hidden unstaged edits to any of these files.

    It restores them by line number, so they would be misplaced if the file were rewritten.
    """
    patch = os.path.join(repo.common_dir, "info", "lefthook-unstaged.patch")
    # A failed run leaves its patch behind.
    if not os.path.exists(patch) or time.time() - os.path.getmtime(patch) > _MAX_PATCH_AGE_SECONDS:
        return False
    rows = repo.records("apply", "--numstat", "-z", "--allow-empty", patch)
    hidden = {row.split("\t", 2)[-1] for row in rows}.intersection(paths)
    if hidden:
        names = join_some(sorted(hidden))
        say(f"kmgen must rewrite {names}, but lefthook is holding unstaged edits there.")
        say("Stage them too, or have lefthook run kmgen as its `rc`: see `kmgen install`.")
    return bool(hidden)
