"""`me.md`, `chat-history/` or `inbox/` in the graph is staged or tracked.

They hold who you are, your transcripts and unreviewed drafts from outside the repo. `kmgen init`
has git ignore them.

## Example

`git add -f knowledge/me.md`

## Fix

`git rm --cached PATH` keeps the file on disk and out of the commit.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding


def check(context: CheckContext) -> Iterator[Finding]:
    graph = context.graph
    if graph.workspace.repo is None or graph.workspace.home.name == "personal":
        return
    for path in context.files:
        if graph.members.is_private(path) and path not in graph.snapshot.listing.untracked:
            import shlex

            fix = f"git rm --cached {shlex.quote(path)}"
            yield finding(
                "private-file", path, 1, f"This file is private. Keep it out of git: {fix}"
            )
