"""A note states one status in its header, and another in its text or footer.

Readers and tools then disagree on whether the decision holds. kmgen takes a retired status from
the header or the text, and otherwise the one in the header.

## Example

```markdown
---
status: accepted
---
## Status

Rejected
```

## Fix

`kmgen mark NOTE STATUS` sets every place at once.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("conflicting-metadata")
