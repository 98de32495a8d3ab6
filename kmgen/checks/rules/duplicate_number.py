"""Two ADRs in one sequence have the same number.

`ADR-7` is then ambiguous. Two branches that each add the next number merge without a conflict, so
`--since REF` also checks new numbers against the tip of REF. Folders that restart the numbering,
and records with different prefixes, are separate sequences. A translation such as `0007-x.de.md`
is the same record, and `ADR-007a` or `0007.1` shares its number on purpose.

## Example

```text
decisions/0004-queue.md
decisions/0004-cache.md
```

## Fix

`kmgen renumber decisions/0004-cache.md` takes the next free number and repairs the links.
"""

import shlex
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding
from kmgen.graph.sequences import Sequences
from kmgen.notes.note import Note


def check(context: CheckContext) -> Iterator[Finding]:
    numbered = [note for note in context.notes if note.number is not None]
    for note in numbered:
        if duplicates := context.graph.sequences.duplicates(note):
            added = context.change.added if context.change else frozenset()
            latest = max([note, *duplicates], key=lambda n: (n.path in added, n.recency, n.path))
            yield _report(note, duplicates, latest, "")
    yield from _against_tip(context, numbered)


def _against_tip(context: CheckContext, numbered: list[Note]) -> Iterator[Finding]:
    change, graph = context.change, context.graph
    if not change or not change.tip or change.tip in change.parents:
        return
    base, renamed = context.parents[0].notes, change.differences[0].renamed
    at_tip = graph.at(change.tip).notes
    theirs = [at_tip[path] for path in sorted(at_tip.keys() - graph.notes.keys() - base.keys())]
    sequences = Sequences([*graph.notes.values(), *theirs])
    for note in numbered:
        before = base.get(renamed.get(note.path, note.path))
        duplicates = [
            duplicate
            for duplicate in sequences.duplicates(note)
            if duplicate.path not in graph.notes
        ]
        if duplicates and not (before and before.number == note.number):
            yield _report(note, duplicates, note, " on the base branch")


def _report(note: Note, duplicates: list[Note], latest: Note, where: str) -> Finding:
    others = ", ".join(duplicate.path for duplicate in duplicates[:5])
    message = (
        f"{note.path} has the same number ({note.number}) as {others}{where}. "
        f"Renumber one: kmgen renumber {shlex.quote(latest.path)}"
    )
    return finding("duplicate-number", note.path, note.line, message, f"{note.number}{where}")
