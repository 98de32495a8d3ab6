"""A note's `review_by` date has passed, in UTC.

Drafts and retired records are never due. An overdue review does not block a commit, and `--since`
does not report it as new.

## Example

```yaml
review_by: 2024-03-01
```

## Fix

Review the note. If it still applies, update or remove the date. If not, supersede or deprecate it.
"""

import time
from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding, finding


def check(context: CheckContext) -> Iterator[Finding]:
    graph, today = context.graph, time.strftime("%Y-%m-%d", time.gmtime())
    for note in context.notes:
        due = note.review_by
        if (
            due
            and due < today
            and not (note.draft or graph.is_retired(note) or graph.is_claimed(note))
        ):
            message = f"A review was due by {due}. If the note still applies, update `review_by`."
            yield finding("review-due", note.path, note.review_line, message, due)
