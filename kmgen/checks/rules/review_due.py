"""The date in a note's `review_by` has passed, in UTC.

Drafts and retired records are never due. A date that passes blocks no commit, and is not new to
`--since`.

## Example

```yaml
review_by: 2024-03-01
```

## Fix

Read the note. If it still holds, move the date or remove it. If not, supersede or deprecate it.
"""

import time
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding


def check(context: CheckContext) -> Iterator[Finding]:
    graph, today = context.graph, time.strftime("%Y-%m-%d", time.gmtime())
    for note in context.notes:
        due = note.review_by
        if due and due < today and not (note.draft or graph.is_retired(note)):
            message = f"A review was due by {due}. If the note still holds, move `review_by` on."
            yield finding("review-due", note.path, note.review_line, message, due)
