"""The decision text of an accepted ADR has changed.

An accepted record says what was decided at the time, and people rely on it. Only the words under
`## Decision` are compared, not layout or link targets. A record that the same change accepts is
skipped. The rule runs in a commit and with `--since`.

## Example

"We use Postgres" becomes "We use MySQL" in an accepted ADR.

## Fix

Write a new ADR and run `kmgen supersede OLD NEW`. For a typo, commit anyway: this is a warning.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding

_MESSAGE = (
    "The decision of this accepted ADR has changed. "
    "To change a decision, write a new ADR and run `kmgen supersede OLD NEW`."
)


def check(context: CheckContext) -> Iterator[Finding]:
    change = context.change
    if not change or not change.parents:
        return
    for note in context.notes:
        if note.kind != "adr" or note.path not in change.touched or note.path in change.added:
            continue
        pairs = zip(context.parents, change.differences, strict=True)
        before = [parent.notes.get(d.renamed.get(note.path, note.path)) for parent, d in pairs]
        edited = [
            old.status == "accepted" and old.decision_digest not in (0, note.decision_digest)
            for old in before
            if old
        ]
        if edited and all(edited):
            yield finding("edited-decision", note.path, note.decision_line or note.line, _MESSAGE)
