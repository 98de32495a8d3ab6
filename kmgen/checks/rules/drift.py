"""Most of the code that an active note governs was rewritten after the note last changed.

The rule reports a note when later commits changed or removed over half of the lines that it
governed, and at least five. New code, whitespace, moved files, prose and lock files don't count.
Updating a generated block or a stamp does not count as changing the note. A note is
`unchecked` if a shallow or partial clone lacks its history.

## Example

An ADR on the queue dates from 2024, and the queue was rewritten in 2026.

## Fix

Check the note against the code. Any edit to the note, such as a new `review_by`, resets the count.
If it no longer applies, supersede or deprecate it.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.codelinks.drift import GoverningNote, drifted
from kmgen.core.finding import Finding, finding, unchecked
from kmgen.core.terminal import pluralize
from kmgen.git import refs


def check(context: CheckContext) -> Iterator[Finding]:
    graph, repo = context.graph, context.graph.workspace.repo
    notes = [note for note in context.notes if note.governs and graph.in_force(note)]
    if not (notes and repo):
        return
    parent = graph.snapshot.commit
    if head := parent or refs.commit_of(repo):
        governors = (GoverningNote(note.path, note.governs or (), note.digest) for note in notes)
        skipped: list[str] = []
        cache = "drift-before" if parent else "drift"
        found = drifted(graph.workspace, head, governors, cache, skipped.append)
        # A change is not the cause of this, so only a full `check` reports it.
        if skipped and not context.change:
            message = (
                f"Drift was not measured for {pluralize(len(skipped), 'note')}, because this "
                "clone lacks older commits or files. Check it in a full clone."
            )
            yield unchecked(skipped[0], message)
        for path, drift in found.items():
            message = f"{drift} Check that the note still applies, and update it."
            yield finding("drift", path, graph.notes[path].governs_line, message)
