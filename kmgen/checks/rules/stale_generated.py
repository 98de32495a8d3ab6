"""A generated block no longer matches the notes.

This happens after a commit made without the hook, or a merge on the host. It is not reported for
a folder where `kmgen init` has not run, for a note that git does not track yet, or on a side
branch under `rebuild = "default-branch"`.

## Example

A lesson was added in the web editor, and its README does not list it.

## Fix

Run `kmgen sync`. The next commit that changes a note also updates the blocks.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.graph.graph import Graph


def check(context: CheckContext) -> Iterator[Finding]:
    graph, workspace = context.graph, context.graph.workspace
    if not graph.is_adopted:
        return
    stale = _stale(graph)
    if stale and graph.snapshot.listing.untracked:
        stale &= _stale(graph.without_untracked())
    for path in stale if stale and workspace.rebuilds_here() else ():
        yield finding("stale-generated", path, 1, "Generated text is outdated. Run `kmgen sync`.")


def _stale(graph: Graph) -> set[str]:
    from kmgen.sync.generated import generated_edits, outcome

    return set(outcome(graph, generated_edits(graph), on_refusal=lambda _: None))
