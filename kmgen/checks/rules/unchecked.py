"""A file, a folder or a rule was skipped.

No findings should mean that everything was checked, so kmgen reports whatever it could not check,
with the cause.

## Example

A note is encrypted with git-crypt, and this clone is locked.

## Fix

Follow the message. If the file need not be checked, add it to `exclude` in `kmgen.toml`. To fail
on anything skipped, set `unchecked = "error"` under `[rules]`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    yield from context.parse_findings("unchecked")
    yield from (each for each in context.scanned if each.rule == "unchecked")
