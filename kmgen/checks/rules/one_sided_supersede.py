"""One record supersedes another, but only one of the two says so.

Readers of the old record may think that it still applies. A proposed or rejected record does not
supersede anything, and is not reported.

## Example

`ADR-009` has `supersedes: [ADR-4]`, while `ADR-004` still says `status: Accepted`.

## Fix

`kmgen check --fix` adds the missing side, in that record's own format. `kmgen supersede OLD NEW`
writes both sides at once.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.graph.graph import Edge, Graph


def one_sided(graph: Graph) -> Iterator[tuple[str, str, Edge]]:
    """Yield the old record, the new one and the link, where only one of them states it."""
    for (old, new), edges in graph.replacements.items():
        stated_once = (
            len({edge.source for edge in edges}) == 1 and (new, old) not in graph.replacements
        )
        if stated_once and new in graph.superseded_by(graph.notes[old]):
            yield old, new, edges[0]


def check(context: CheckContext) -> Iterator[Finding]:
    checked = {note.path for note in context.notes}
    for old, new, (source, _, link) in one_sided(context.graph):
        if source in checked:
            claim = f"supersedes {old}" if source == new else f"is superseded by {new}"
            message = f"This record {claim}, which does not say so. Run `kmgen check --fix`."
            yield finding("one-sided-supersede", source, link.line, message, link.target)
