"""Find the violations and exceptions that the code already has."""

from collections.abc import Iterable
from typing import NamedTuple

from kmgen.codelinks.enforcement import scan
from kmgen.codelinks.enforcement.problems import find_problems
from kmgen.codelinks.enforcement.rules import (
    NoteRule,
    files_by_rule,
    rules_in_force,
    stated_rules,
)
from kmgen.codelinks.enforcement.scan import Skipped, Texts, Violation
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.notes.allow import AllowComment
from kmgen.notes.code_rule import FROZEN, MUST_ALSO_CHANGE
from kmgen.notes.note import RETIRED


class RuleAudit(NamedTuple):
    rule: NoteRule
    in_force: bool
    """False for a rule that is only being tried, as that of a proposal or a draft is."""
    files: int
    """How many files it applies to."""
    violations: list[Violation]
    exceptions: list[tuple[Violation, AllowComment]]
    unchecked: list[str]
    """Why some of its files, or all, were not checked."""

    @property
    def is_on_changes(self) -> bool:
        """Whether only a change can break the rule, so that an audit finds nothing."""
        return self.rule.entry.kind in (FROZEN, MUST_ALSO_CHANGE)


def audit(graph: Graph, rules: Iterable[NoteRule] | None = None) -> list[RuleAudit]:
    """Run rules on every file of the graph's snapshot.

    By default these are the rules in force, and those of records that may yet be accepted.
    """
    workspace, snapshot, in_force = graph.workspace, graph.snapshot, rules_in_force(graph)
    if rules is None:
        graph = with_sources(graph)
        undecided = [
            rule
            for note in graph.notes.values()
            if note.rules and graph.view(note).status not in RETIRED
            for rule in stated_rules(note)
        ]
        rules = dict.fromkeys([*in_force, *undecided])
    rules = [rule for rule in rules if workspace.config.rules.get(rule.entry.reported_as) != "off"]
    files = files_by_rule(workspace, rules, snapshot.all_paths if rules else ())
    skipped, texts = Skipped(), Texts(snapshot)
    for rule, why in find_problems(workspace, snapshot, files).items():
        skipped.add(rule, why)
    for rule in () if workspace.repo else files:
        skipped.add(rule, "the code is listed with git, and this is not a git repository")
    working = {rule: own for rule, own in files.items() if rule not in skipped.reasons}
    found = sorted(scan.scan(working, texts, skipped), key=lambda each: (each.path, each.hit.line))
    # One statement may import several names from a module.
    found = list({(each.rule, each.path, *each.hit[:3]): each for each in found}.values())
    standing, excepted = scan.apply_exceptions(found, scan.comments_in(found, texts))
    audits = {
        rule: RuleAudit(rule, rule in in_force, len(own), [], [], skipped.reasons.get(rule, []))
        for rule, own in files.items()
    }
    for each in standing:
        audits[each.rule].violations.append(each)
    for each, comment in excepted:
        audits[each.rule].exceptions.append((each, comment))
    return list(audits.values())
