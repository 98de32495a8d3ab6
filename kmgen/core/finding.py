"""The Finding type, and the names and default severities of all rules."""

from typing import NamedTuple

ERROR = "error"
WARNING = "warning"
SKIPPED = "skipped"
"""The subject of a finding about a file that other clones can read, but this one can't."""

# Each rule with its default severity. A rule added after a release starts as a warning, unless
# a team must opt in to it.
RULES = {
    "invalid-frontmatter": ERROR,
    "missing-field": ERROR,
    "invalid-field": ERROR,
    "duplicate-number": ERROR,
    "broken-link": ERROR,
    "invalid-block": ERROR,
    "private-file": ERROR,
    "secret": ERROR,
    "unreadable-file": ERROR,
    "forbidden-code": ERROR,
    "violated-decision": ERROR,
    "personal-data": WARNING,
    "broken-anchor": WARNING,
    "one-sided-supersede": WARNING,
    "conflicting-metadata": WARNING,
    "placeholder": WARNING,
    "stale-index": WARNING,
    "stale-generated": WARNING,
    "edited-decision": WARNING,
    "weakened-decision": WARNING,
    "cites-retired": WARNING,
    "dead-path": WARNING,
    "review-due": WARNING,
    "drift": WARNING,
    "not-utf8": WARNING,
    "unchecked": WARNING,
}


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    message: str
    subject: str
    """Identifies the finding among those of its rule and file, even after lines move."""
    cause: str = ""
    """One message for all the warnings that share it. `{subjects}` stands for their subjects."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity} [{self.rule}] {self.message}"

    @property
    def without_severity(self) -> str:
        """The finding as a line, for a logger that adds its own level."""
        return f"{self.path}:{self.line}: [{self.rule}] {self.message}"


def finding(
    rule: str, path: str, line: int, message: str, subject: str = "", *, as_warning: bool = False
) -> Finding:
    """Create a finding with its rule's default severity, or as a warning."""
    return Finding(rule, WARNING if as_warning else RULES[rule], path, line, message, subject)


def unchecked(path: str, message: str, line: int = 1, subject: str = "") -> Finding:
    """Report a skipped file, folder or rule. The message gives the cause and the fix.

    Any rule may yield this among its own findings, and a reader may add it to `Note.findings`.
    """
    return finding("unchecked", path, line, message, subject)
