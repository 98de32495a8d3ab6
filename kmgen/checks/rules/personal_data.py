"""A file in the notes folder has a home path, an email address, a private IP or an internal host.

These reveal details of your people and your network, and are useless on another machine. Email
addresses in author fields are allowed.

## Example

A stack trace pasted with the full path of its checkout.

## Fix

Write `~/project` or `db.example.com` instead. To block such commits, set
`personal-data = "error"` under `[rules]` in `kmgen.toml`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return (each for each in context.scanned if each.rule == "personal-data")
