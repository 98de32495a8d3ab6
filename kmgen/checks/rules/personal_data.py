"""A file in the graph holds a home path, an e-mail address, a private address or an internal host.

These tell outsiders about your people and your network, and mean nothing on another machine.
Addresses in author fields are fine.

## Example

A stack trace pasted with the full path of its checkout.

## Fix

Write `~/project` or `db.example.com` instead. To refuse such commits, set
`personal-data = "error"` under `[rules]` in `kmgen.toml`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return (each for each in context.scanned if each.rule == "personal-data")
