"""A note still contains a placeholder from its template.

The rule checks the title, the status, the date, and lines that contain only `{a placeholder}`.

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
