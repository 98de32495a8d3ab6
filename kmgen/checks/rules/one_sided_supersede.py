"""One record supersedes another, but only one of the two says so.

Only a record's own status retires it, so the old record stays in force, with the other's claim
shown beside it. A proposed or rejected record does not supersede anything, and is not reported.
Nor is one that replaces only a part: that is an amendment.

## Example

`ADR-009` has `supersedes: [ADR-4]`, while `ADR-004` still says `status: Accepted`.

## Fix

If all of the old record is replaced, run `kmgen supersede OLD NEW`. If only a part is, run
`kmgen link NEW OLD --as amends`.

`kmgen check --fix` adds the missing side, in that record's own format. It changes a status only
when an accepted record makes the claim in a field or a label, and neither text qualifies it.
"""

import shlex
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.graph.graph import Edge, Graph
from kmgen.graph.store import why_skipped
from kmgen.notes.dialects.vocabulary import FIRST_CJK, fold
from kmgen.notes.note import AMENDED_BY, AMENDS


def one_sided(graph: Graph) -> Iterator[tuple[str, str, Edge]]:
    """Yield the old record, the new one and the link, where only one of them states it."""
    succession = graph.succession
    for (old, new), edges in succession.replacements.items():
        if len({edge.source for edge in edges}) > 1 or (new, old) in succession.replacements:
            continue
        # The record that can't be read may well say so.
        if why_skipped(graph.notes[old]) or why_skipped(graph.notes[new]):
            continue
        # One of several successors may say that it replaces just a part.
        is_answered = not succession.scopes.get((old, new), set()).isdisjoint((AMENDS, AMENDED_BY))
        named = (*succession.superseded_by.get(old, ()), *succession.claimed_by.get(old, ()))
        if new in named and not is_answered:
            yield old, new, edges[0]


def is_fixable(graph: Graph, old: str, new: str) -> bool:
    """Whether the missing side can be written without a person's judgement."""
    succession, notes = graph.succession, graph.notes
    edges = succession.replacements[old, new]
    to_edit = new if edges[0].source == old else old
    if succession.scopes.get((old, new)) or paths.other_format(to_edit):
        return False
    if edges[0].source == old:
        return notes[old].status == "superseded"
    if notes[new].status != "accepted" or notes[old].status in ("rejected", "other"):
        return False
    # A remark that only repeats a title does not qualify the claim. A link to a section does.
    titles = fold(" ".join(notes[path].title for path in succession.supersedes[new]))
    remarks = [edge.link.qualifier for edge in edges if edge.link.qualifier is not None]
    words = " ".join(remarks).split()
    is_plain = all(word in (titles if word[0] >= FIRST_CJK else titles.split()) for word in words)
    return bool(remarks) and is_plain and not any(edge.link.anchor for edge in edges)


def check(context: CheckContext) -> Iterator[Finding]:
    graph, checked = context.graph, {note.path for note in context.notes}
    for old, new, (source, _, link) in one_sided(graph):
        if source in checked:
            claim = f"supersedes {old}" if source == new else f"is superseded by {new}"
            # The old record's prose may say so, but prose retires nothing.
            silent = "whose status" if source == new else "which"
            message = f"This record {claim}, {silent} does not say so. {advice(graph, old, new)}"
            yield finding("one-sided-supersede", source, link.line, message, link.target)


def advice(graph: Graph, old: str, new: str) -> str:
    """Return the command that completes a one-sided supersede."""
    if is_fixable(graph, old, new):
        return "Run `kmgen check --fix`."
    if any(map(paths.other_format, (old, new))):
        return "If all of it is replaced, say so in the status of both records."
    old, new = (shlex.quote(graph.workspace.display_path(path)) for path in (old, new))
    return (
        f"If all of it is replaced, run `kmgen supersede {old} {new}`; "
        f"if a part, `kmgen link {new} {old} --as amends`."
    )
