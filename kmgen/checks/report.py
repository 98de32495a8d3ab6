"""Format findings as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Any

from kmgen.core.finding import ERROR, Finding
from kmgen.core.terminal import paint, plain, pluralize

_MIN_GROUP = 3
_FIXED_BY_FLAG = "`kmgen check --fix`"


def as_line(each: Finding, stream: IO[str]) -> str:
    severity = paint(each.severity, "red" if each.severity == ERROR else "yellow", stream)
    place = paint(f"{each.path}:{each.line}:", "bold", stream)
    return f"{place} {severity} [{each.rule}] {plain(each.message)}"


def as_lines(findings: Sequence[Finding], stream: IO[str]) -> Iterator[str]:
    """Yield a line for each finding. One that keeps recurring is shown once, with its places."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for each in findings:
        groups.setdefault(_identity(each), []).append(each)
    for each in findings:
        group = groups[_identity(each)]
        if len(group) < _MIN_GROUP:
            yield as_line(each, stream)
        elif each is group[0]:
            yield as_line(each, stream)
            lines: dict[str, list[str]] = {}
            for other in group[1:]:
                lines.setdefault(other.path, []).append(str(other.line))
            yield from (f"  also at {plain(path)}:{', '.join(at)}" for path, at in lines.items())


def _identity(each: Finding) -> tuple[str, ...]:
    # Two secrets can have the same preview, so the subject counts too.
    return each.rule, each.severity, each.message, each.subject


def summary(findings: Sequence[Finding]) -> list[str]:
    """Return the counts by rule, errors first, and the next step."""
    if not findings:
        return []
    counts = Counter((each.severity, each.rule) for each in findings)
    ranked = sorted(counts, key=lambda key: (key[0] != ERROR, -counts[key], key[1]))
    width = max(len(rule) for _, rule in ranked) + 2
    rows = [f"  {rule:{width}}{pluralize(counts[level, rule], level)}" for level, rule in ranked]
    return [*rows, f"Next: {_next_step(findings, *ranked[0])}"]


def _next_step(findings: Sequence[Finding], severity: str, rule: str) -> str:
    if any(each.rule == "secret" for each in findings):
        return "remove and revoke each secret, or allow it if it is harmless."
    if fixable := sum(_FIXED_BY_FLAG in each.message for each in findings):
        return f"run {_FIXED_BY_FLAG}, which fixes {fixable} of these."
    if severity == ERROR:
        return f"fix the errors, starting with `{rule}`."
    return "review the warnings. To turn a rule off, use `[rules]` in kmgen.toml."


def tally(findings: Sequence[Finding]) -> str:
    errors = sum(each.severity == ERROR for each in findings)
    return f"{pluralize(errors, 'error')}, {pluralize(len(findings) - errors, 'warning')}"


def as_json(findings: Sequence[Finding]) -> dict[str, Any]:
    fields = ("rule", "severity", "path", "line", "message")
    return {"findings": [{name: getattr(each, name) for name in fields} for each in findings]}
