"""Run rules, and separate the findings that a change introduces from existing ones."""

import importlib
from collections.abc import Iterable
from types import ModuleType

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.config import Config
from kmgen.core.finding import ERROR, RULES, Finding
from kmgen.git.change import Change, Difference
from kmgen.graph.graph import Graph

SCAN_RULES = ("secret", "personal-data", "unreadable-file", "private-file", "unchecked")
CHANGE_RULES = ("forbidden-code", "violated-decision", "edited-decision", "weakened-decision")
"""These rules check the change itself, so all their findings are new."""
_MAINTENANCE_RULES = (
    "stale-index",
    "stale-generated",
    "cites-retired",
    "dead-path",
    "review-due",
    "drift",
)
_MAX_SUBJECTS = 6
COMMIT_RULES = tuple(rule for rule in RULES if rule not in _MAINTENANCE_RULES)


def rule_module(rule: str) -> ModuleType:
    return importlib.import_module(f"kmgen.checks.rules.{rule.replace('-', '_')}")


def check_graph(graph: Graph, rules: Iterable[str] = RULES) -> list[Finding]:
    return merge_by_cause(run(CheckContext(graph), rules), graph.config)


def check_since(graph: Graph, change: Change) -> list[Finding]:
    """Return the findings, in any file, that the change's parent does not have."""
    return _only_new(CheckContext(graph, change), change, RULES, narrow=False)


def check_commit(
    graph: Graph, change: Change, rules: Iterable[str] = COMMIT_RULES
) -> list[Finding]:
    """Return the new findings, checking only the files that the change can affect."""
    context = CheckContext(
        graph, change, documents=_affected_documents(graph, change), files=change.written
    )
    return _only_new(context, change, rules, narrow=True)


def run(context: CheckContext, rules: Iterable[str]) -> list[Finding]:
    graph = context.graph
    findings = []
    for rule in rules:
        if graph.config.rules.get(rule) != "off" and (context.change or rule not in CHANGE_RULES):
            findings += rule_module(rule).check(context)
    silenced = (
        each
        for each in findings
        if (note := graph.documents.get(each.path)) and (each.line, each.rule) in note.allowed
    )
    return finish(set(findings).difference(silenced), graph.config)


def finish(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """Apply the configured severities, mask secrets in messages, and sort the findings."""
    finished = []
    for each in findings:
        from kmgen.sensitive.scanner import mask

        severity = config.rules.get(each.rule, RULES[each.rule])
        if severity == "off":
            continue
        if severity != RULES[each.rule]:
            each = each._replace(severity=severity)
        if each.rule == "unchecked" or each.rule not in SCAN_RULES:
            each = each._replace(message=mask(each.message, config.patterns, secrets_only=True))
        finished.append(each)
    return _sorted(finished)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(each.severity == ERROR for each in findings)


def merge_by_cause(findings: list[Finding], config: Config) -> list[Finding]:
    """Replace the findings that share a cause with one.

    The findings of a change are never merged, or a new one could hide behind an old one.
    """
    groups: dict[str, list[Finding]] = {}
    for each in findings:
        if each.cause:
            groups.setdefault(each.cause, []).append(each)
    merged = []
    for cause, group in groups.items():
        *first, last = subjects = list(dict.fromkeys(each.subject for each in group))
        if len(subjects) > _MAX_SUBJECTS:
            first, last = first[: _MAX_SUBJECTS - 1], f"{len(subjects) - _MAX_SUBJECTS + 1} more"
        message = cause.replace("{subjects}", f"{', '.join(first)} and {last}" if first else last)
        merged.append(group[0]._replace(message=message) if len(group) > 1 else group[0])
    return _sorted([*(each for each in findings if not each.cause), *finish(merged, config)])


def _sorted(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (each.path, each.line, each.rule, each.message))


def _affected_documents(graph: Graph, change: Change) -> set[str]:
    """Return the documents that the change touched, and those whose links it may have broken."""
    touched = change.touched
    if any(each.gone for each in change.differences):
        return {path for path, note in graph.documents.items() if note.links} | touched
    modified = frozenset[str]().union(*(each.modified for each in change.differences))
    if not any(map(paths.is_document, modified)):
        return set(touched)
    return {edge.source for edge in graph.edges if edge.target in modified} | touched


def _only_new(
    context: CheckContext, change: Change, rules: Iterable[str], *, narrow: bool
) -> list[Finding]:
    findings = run(context, rules)
    for index, difference in enumerate(change.differences[: len(change.parents)]):
        # Findings in a file that this parent lacks are always new.
        maybe_old = [
            f for f in findings if f.rule not in CHANGE_RULES and f.path not in difference.added
        ]
        if maybe_old:
            old = _old_findings(context.parents[index], maybe_old, difference, narrow=narrow)
            findings = [each for each in findings if each not in old]
    return findings


def _old_findings(
    parent: Graph, findings: list[Finding], difference: Difference, *, narrow: bool
) -> set[Finding]:
    """Return the findings whose rule and subject the parent has too, following renames."""
    old_paths = {each.path: difference.renamed.get(each.path, each.path) for each in findings}
    wanted = set(old_paths.values())
    context = CheckContext(parent, documents=wanted if narrow else None, files=wanted)
    before = {(f.rule, f.path, f.subject) for f in run(context, {each.rule for each in findings})}
    return {each for each in findings if (each.rule, old_paths[each.path], each.subject) in before}
