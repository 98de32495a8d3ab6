"""The front matter is not valid YAML or TOML, is not closed, or repeats a key.

Other tools ignore such front matter, or use the last of the repeated keys. kmgen still lists the
note with the fields that it can read, and never edits the file. Front matter is limited to 64 KB
and 20 levels of nesting, and its aliases may expand to 10,000 values.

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
