"""Most of the code that a note in force governs was rewritten since the note last changed.

That is: over half of the lines that its `governs` took in then, and at least five, have been
changed or removed in later commits. New code, whitespace, moved files, prose and lock files don't
count. A change to a generated block or a stamp is no change to the note. Where a shallow clone
lacks the history, the rule is silent.

## Example

An ADR on the queue dates from 2024, and the queue was written anew in 2026.

## Fix

Read the note against the code. Any edit to it, such as a new `review_by`, starts the count again.
If it no longer holds, supersede or deprecate it.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.git import refs


def check(context: CheckContext) -> Iterator[Finding]:
    graph, repo = context.graph, context.graph.workspace.repo
    notes = [note for note in context.notes if note.governs and graph.in_force(note)]
    if not (notes and repo):
        return
    from kmgen.codelinks.citations import stored_commit
    from kmgen.codelinks.drift import Governor, drifted

    parent = stored_commit(graph.snapshot)
    if head := parent or refs.commit_of(repo):
        governors = (Governor(note.path, note.governs or (), note.digest) for note in notes)
        found = drifted(graph.workspace, head, governors, "drift-before" if parent else "drift")
        for path, drift in found.items():
            message = f"{drift} Check that the note still holds, and update it."
            yield finding("drift", path, graph.notes[path].governs_line, message)
