"""The header is not valid YAML or TOML, is never closed, or repeats a key.

Other tools read such a header as nothing, or let the last key win. kmgen still lists the note
from the fields that it can read, and never edits the file. A header may hold 64 KB and nest 20
levels; its aliases may expand to 10,000 values.

## Example

```yaml
title: Cache: the sequel
```

## Fix

```yaml
title: "Cache: the sequel"
```
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("invalid-frontmatter")
