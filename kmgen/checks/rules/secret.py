"""A file in the notes folder contains a token, a private key or a password.

Once pushed, a secret stays in history, and the site would publish it. The finding never shows it
in full. Matches of `[scan.patterns]` in `kmgen.toml` count as secrets too.

## Example

A `curl` command pasted into a lesson with its bearer token.

## Fix

Remove the secret and revoke it. If it is harmless, put `<!-- kmgen: allow secret REASON -->` on
its line or the line before.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return (each for each in context.scanned if each.rule == "secret")
