"""A note still holds a prompt from its template.

This covers the title, the status, the date, and a line that is nothing but `{a prompt}`.

## Example

```markdown
- Status: [proposed | accepted | rejected]
- Date: YYYY-MM-DD
```

## Fix

Fill it in, or delete the line.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("placeholder")
