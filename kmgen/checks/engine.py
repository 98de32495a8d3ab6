"""Running rules, and telling the findings that a change brings from those that were there."""

import importlib
from collections.abc import Iterable
from types import ModuleType

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.config import Config
from kmgen.core.finding import ERROR, RULES, Finding
from kmgen.git.change import Change, Difference
from kmgen.graph.graph import Graph

SCAN_RULES = ("secret", "personal-data", "unreadable-file", "private-file")
CHANGE_RULES = ("forbidden-code", "edited-decision")
"""These judge a change itself, so all that they find is new."""
_SLOW_DECAY = (
    "stale-index",
    "stale-generated",
    "cites-retired",
    "dead-path",
    "review-due",
    "drift",
)
COMMIT_RULES = tuple(rule for rule in RULES if rule not in _SLOW_DECAY)


def rule_module(rule: str) -> ModuleType:
    return importlib.import_module(f"kmgen.checks.rules.{rule.replace('-', '_')}")


def check_graph(graph: Graph, rules: Iterable[str] = RULES) -> list[Finding]:
    return run(CheckContext(graph), rules)


def check_since(graph: Graph, change: Change, rules: Iterable[str] = RULES) -> list[Finding]:
    """The findings, anywhere in the graph, that the change's parent does not have."""
    return _only_new(CheckContext(graph, change), change, rules, narrow=False)


def check_commit(
    graph: Graph, change: Change, rules: Iterable[str] = COMMIT_RULES
) -> list[Finding]:
    """The same, looking only where the change can have caused one."""
    written = frozenset.intersection(*(each.written for each in change.differences))
    context = CheckContext(graph, change, documents=_within_reach(graph, change), files=written)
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
    """Apply the configured severities, mask what messages quote, and put them in order."""
    finished = []
    for each in findings:
        from kmgen.sensitive.scanner import mask

        severity = config.rules.get(each.rule, RULES[each.rule])
        if severity == "off":
            continue
        if severity != RULES[each.rule]:
            each = each._replace(severity=severity)
        if each.rule not in SCAN_RULES:
            each = each._replace(message=mask(each.message, config.patterns, secrets_only=True))
        finished.append(each)
    return sorted(finished, key=lambda each: (each.path, each.line, each.rule, each.message))


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(each.severity == ERROR for each in findings)


def _within_reach(graph: Graph, change: Change) -> set[str]:
    """The documents that the change touched, and those whose links it may have broken."""
    touched = change.touched
    if any(each.gone for each in change.differences):
        return {path for path, note in graph.documents.items() if note.links} | touched
    modified = frozenset[str]().union(*(each.modified for each in change.differences))
    if not any(map(paths.is_markdown, modified)):
        return set(touched)
    return {edge.source for edge in graph.edges if edge.target in modified} | touched


def _only_new(
    context: CheckContext, change: Change, rules: Iterable[str], *, narrow: bool
) -> list[Finding]:
    findings = run(context, rules)
    for index, difference in enumerate(change.differences[: len(change.parents)]):
        # In a file that this parent lacks, nothing is old.
        doubtful = [
            f for f in findings if f.rule not in CHANGE_RULES and f.path not in difference.added
        ]
        if doubtful:
            old = _old_findings(context.parents[index], doubtful, difference, narrow=narrow)
            findings = [each for each in findings if each not in old]
    return findings


def _old_findings(
    parent: Graph, findings: list[Finding], difference: Difference, *, narrow: bool
) -> set[Finding]:
    """Those whose rule and subject the parent has in the same file, whatever its name was."""
    old_paths = {each.path: difference.renamed.get(each.path, each.path) for each in findings}
    wanted = set(old_paths.values())
    context = CheckContext(parent, documents=wanted if narrow else None, files=wanted)
    before = {(f.rule, f.path, f.subject) for f in run(context, {each.rule for each in findings})}
    return {each for each in findings if (each.rule, old_paths[each.path], each.subject) in before}
