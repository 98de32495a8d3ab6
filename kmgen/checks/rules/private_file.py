"""`me.md`, `chat-history/` or `inbox/` in the notes folder is staged or tracked.

They contain your personal details, transcripts and unreviewed drafts. `kmgen init` adds them to
`.gitignore`.

## Example

`git add -f knowledge/me.md`

## Fix

`git rm --cached PATH` keeps the file on disk and out of the commit.
"""

import shlex
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.workspace.collection import PERSONAL


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    if graph.workspace.repo is None:
        return
    for path in context.files:
        if graph.workspace.collection_of(path).name == PERSONAL:
            continue
        if graph.members.is_private(path) and path not in graph.snapshot.listing.untracked:
            fix = f"git rm --cached {shlex.quote(path)}"
            yield finding(
                "private-file", path, 1, f"This file is private. Keep it out of git: {fix}"
            )
