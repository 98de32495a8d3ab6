"""What the hooks print. It all goes to stdout: stderr is kept for why a hook could not run."""

import sys
from collections.abc import Collection, Sequence

from kmgen.checks.report import as_line
from kmgen.core.finding import ERROR, Finding
from kmgen.core.terminal import join_some, plain


def say(text: str) -> None:
    print(plain(text))


def warn(text: str) -> None:
    say(f"kmgen: warning: {text}")


def report(findings: Sequence[Finding]) -> bool:
    """Print findings, errors last. Return True if there are no errors."""
    for each in sorted(findings, key=lambda each: each.severity == ERROR):
        print(as_line(each, sys.stdout))
    return all(each.severity != ERROR for each in findings)


def report_rewritten(paths: Collection[str]) -> None:
    say(f"Out of date, and now rewritten: {join_some(sorted(paths))}")
