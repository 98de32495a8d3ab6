"""A change breaks an `enforce` entry of a note that governs its file.

Accepted ADRs and lessons enforce their rules; drafts, proposals and retired records do not. Only
what the change brings counts, and a file that is moved into a governed folder is new there. The
rule runs in a commit and with `--since`. An entry with `severity: warning` only warns, as does
`must_also_change` in a commit. `check --audit` lists what is already committed, as warnings.

## Example

```yaml
governs: ["src/domain/**"]
enforce: [{no_import: shop.infra, message: Go through a port}]
```

A commit adds `from ..infra import db` to a file in `src/domain`.

## Fix

Follow the note's message. For an exception, put `kmgen: allow violated-decision REASON` in a
comment on the line or the line before. For a rule on whole files, put it anywhere in the file.
An exception with no reason does not count.
"""

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> list[Finding]:
    return [each for each in context.enforced if each.rule in ("violated-decision", "unchecked")]
