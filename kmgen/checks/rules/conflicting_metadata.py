"""A note has one status in its front matter and another in its text or footer.

Readers and tools then disagree on whether the decision applies. kmgen uses a retired status from
the front matter or the text, and otherwise the status in the front matter.

## Example

```markdown
---
status: accepted
---
## Status

Rejected
```

## Fix

`kmgen mark NOTE STATUS` updates the status everywhere in the note.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("conflicting-metadata")
