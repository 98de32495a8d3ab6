"""Format findings as text and as JSON."""

from collections.abc import Sequence
from typing import IO, Any

from kmgen.core.finding import ERROR, Finding
from kmgen.core.terminal import paint, plain, pluralize


def as_line(each: Finding, stream: IO[str]) -> str:
    severity = paint(each.severity, "red" if each.severity == ERROR else "yellow", stream)
    place = paint(f"{each.path}:{each.line}:", "bold", stream)
    return f"{place} {severity} [{each.rule}] {plain(each.message)}"


def tally(findings: Sequence[Finding]) -> str:
    errors = sum(each.severity == ERROR for each in findings)
    return f"{pluralize(errors, 'error')}, {pluralize(len(findings) - errors, 'warning')}"


def as_json(findings: Sequence[Finding]) -> dict[str, Any]:
    fields = ("rule", "severity", "path", "line", "message")
    return {"findings": [{name: getattr(each, name) for name in fields} for each in findings]}
