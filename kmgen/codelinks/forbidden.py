"""Adapters from the hook and the brief to `enforcement`."""

from typing import Any

from kmgen.codelinks.enforcement.findings import change_findings
from kmgen.codelinks.enforcement.rules import NoteRule, cached_rules_in_force, enforced_rules


class ForbidRule(NoteRule):
    _make = staticmethod(NoteRule.from_row)  # type: ignore[assignment]


def forbid_rules(graph: Any, note: Any) -> list[Any]:
    return [rule.to_row() for rule in enforced_rules(graph, note)]


def forbidden_in_commit(workspace: Any, snapshot: Any, change: Any) -> list[Any]:
    return change_findings(workspace, snapshot, change, cached_rules_in_force(workspace, snapshot))
