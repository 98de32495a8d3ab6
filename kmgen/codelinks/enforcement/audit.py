"""Find the violations and exceptions that the code already has."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.codelinks.enforcement import scan
from kmgen.codelinks.enforcement.problems import find_problems
from kmgen.codelinks.enforcement.rules import (
    NoteRule,
    enabled_rules,
    files_by_rule,
    rules_in_force,
    stated_rules,
)
from kmgen.codelinks.enforcement.scan import Skipped, Texts, Violation
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.notes.allow import AllowComment
from kmgen.notes.code_rule import FROZEN, MUST_ALSO_CHANGE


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
    excerpts: dict[Violation, str]
    """For a rule that is being tried, the code of each violation. It is not masked."""

    @property
    def is_on_changes(self) -> bool:
        """Whether only a change can break the rule, so that an audit finds nothing."""
        return self.rule.entry.kind in (FROZEN, MUST_ALSO_CHANGE)


def rules_to_audit(graph: Graph) -> list[NoteRule]:
    """Return the rules in force, and those of records that may yet be accepted."""
    graph = with_sources(graph)
    undecided = [
        rule
        for note in graph.notes.values()
        if note.rules and not graph.is_retired(note)
        for rule in stated_rules(note)
    ]
    return list(dict.fromkeys([*rules_in_force(graph), *undecided]))


def audit(graph: Graph, rules: Iterable[NoteRule] | None = None) -> list[RuleAudit]:
    """Run rules on every file of the graph's snapshot: by default, `rules_to_audit`."""
    workspace, snapshot, in_force = graph.workspace, graph.snapshot, rules_in_force(graph)
    rules = rules_to_audit(graph) if rules is None else rules
    rules = enabled_rules(workspace.config, rules)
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
        rule: RuleAudit(rule, rule in in_force, len(own), [], [], skipped.reasons.get(rule, []), {})
        for rule, own in files.items()
    }
    lines = functools.lru_cache(1)(lambda path: texts[path].split("\n"))
    for each in standing:
        audits[each.rule].violations.append(each)
        if not audits[each.rule].in_force:
            audits[each.rule].excerpts[each] = "\n".join(
                lines(each.path)[each.hit.line - 1 : each.hit.last_line]
            )
    for each, comment in excepted:
        audits[each.rule].exceptions.append((each, comment))
    return list(audits.values())
