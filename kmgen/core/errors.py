"""Errors that a user can act on. Each message names the file, the cause and the fix."""

from collections.abc import Callable, Iterable, Sequence

from kmgen.core.finding import Finding

Warn = Callable[[str], None]
"""Reports a problem that does not stop the command."""


class KmgenError(Exception):
    """The command could not run."""

    exit_code = 2


class UnsafeEditError(KmgenError):
    """An edit might change more than it is meant to."""


class RejectedError(KmgenError):
    """The new content has errors, so nothing was written."""

    exit_code = 1

    def __init__(self, message: str, findings: Sequence[Finding]) -> None:
        super().__init__("\n".join([*map(str, findings), message]))
        self.findings = findings


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(word, list(choices), 1, cutoff)), None)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a suggestion to append to a message, or '' if no choice is close."""
    guess = nearest(word, choices)
    return f" Did you mean '{guess}'?" if guess else ""
