"""The markers of a generated block do not pair up, or a file has the same block twice.

kmgen can no longer tell its own text from yours, so it leaves the file alone. Markers inside code
are ignored.

## Example

```markdown
<!-- kmgen:backlinks -->
The closing marker was deleted.
```

## Fix

Put the missing marker back, or delete the block with its markers. The next commit rebuilds it.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("invalid-block")
