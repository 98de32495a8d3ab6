"""The part of the health page that shows how far the code keeps each decision's rules."""

from typing import NamedTuple

from kmgen.codelinks.enforcement.audit import RuleAudit, audit, rules_to_audit
from kmgen.core.terminal import pluralize
from kmgen.git import refs
from kmgen.notes import markup
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import Card
from kmgen.site.pages.page import PageRenderer
from kmgen.site.sources import without_sources


class ShownException(NamedTuple):
    location: str
    url: str
    reason: str


class DecisionAudit(NamedTuple):
    card: Card
    label: str
    rules: int
    violations: int
    exception_count: int
    exceptions: list[ShownException]
    """Without those in files that are private or encrypted."""
    remark: str


def decision_audits(renderer: PageRenderer) -> list[DecisionAudit]:
    """Audit the rules of the published notes, those with the most violations first."""
    catalog = renderer.catalog
    graph = without_sources(catalog.graph)
    rules = [rule for rule in rules_to_audit(graph) if rule.note in catalog.cards]
    if not rules:
        return []
    # An audit parses the code, so `serve` repeats it only for a new commit or a changed rule.
    repo, states = graph.workspace.repo, [catalog.graph.notes[each.note].status for each in rules]
    inputs = rules, states, graph.config, repo and refs.commit_of(repo)
    by_note: dict[str, list[RuleAudit]] = {}
    for each in renderer.rebuild_cache.get(audit, inputs, lambda: audit(graph, rules)):
        by_note.setdefault(each.rule.note, []).append(each)
    found = [_of_decision(renderer, own) for own in by_note.values()]
    return sorted(found, key=lambda each: -each.violations)


def _of_decision(renderer: PageRenderer, audits: list[RuleAudit]) -> DecisionAudit:
    catalog, host, rule = renderer.catalog, renderer.host, audits[0].rule
    graph = without_sources(catalog.graph)
    places = sorted({(v.path, c.line, c.reason) for each in audits for v, c in each.exceptions})
    encrypted = graph.snapshot.filters.encrypted({path for path, _, _ in places})
    exceptions = [
        ShownException(
            f"{path}:{line}",
            host.file(path, line) if host else "",
            mask(reason, graph.config.patterns) or "No reason is given.",
        )
        for path, line, reason in places
        if catalog.selection.may_link_to(path) and path not in encrypted
    ]
    remarks = {
        "not in force": not audits[0].in_force,
        "not fully checked": any(each.unchecked for each in audits),
        "only changes can break it": all(each.is_on_changes for each in audits),
    }
    return DecisionAudit(
        catalog.cards[rule.note],
        rule.label,
        len(audits),
        sum(len(each.violations) for each in audits),
        len(places),
        exceptions,
        ", ".join(text for text, applies in remarks.items() if applies),
    )


def as_markdown(audits: list[DecisionAudit]) -> str:
    lines = ["\n## Rules for the code\n\n"] if audits else []
    for each in audits:
        counts = {
            "rule": each.rules,
            "violation": each.violations,
            "exception": each.exception_count,
        }
        facts = [pluralize(count, noun) for noun, count in counts.items()] + [each.remark]
        lines.append(f"- {markup.escape(each.label)}: {', '.join(filter(None, facts))}\n")
        lines += [
            f"  - {markup.code(x.location)}: {markup.escape(x.reason)}\n" for x in each.exceptions
        ]
    return "".join(lines)
