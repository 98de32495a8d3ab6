"""Format an audit: as text, by decision, and as findings."""

from collections.abc import Iterator, Sequence

from kmgen.codelinks.enforcement.audit import RuleAudit, audit
from kmgen.codelinks.enforcement.findings import explain, unchecked_findings
from kmgen.core.finding import Finding, finding
from kmgen.core.terminal import pluralize
from kmgen.core.text import truncate
from kmgen.graph.graph import Graph
from kmgen.sensitive.scanner import mask
from kmgen.workspace.workspace import Workspace

_RULES = ("violated-decision", "forbidden-code", "unchecked", "invalid-field")
_EXCERPT_LENGTH = 160
_ADVICE = (
    "Before you accept a rule, read what it found. If any of that code keeps the decision, "
    "narrow the rule, or it will refuse good commits."
)


def audit_report(graph: Graph, found: Sequence[Finding]) -> tuple[list[Finding], list[str]]:
    """Return what an audit adds to these findings, and its report by decision."""
    audits = audit(graph)
    known = {(each.path, each.line) for each in found if each.rule in _RULES}
    new = _as_findings(graph.workspace, audits)
    new = [each for each in new if (each.path, each.line) not in known]
    return new, _as_lines(graph.workspace, audits)


def _as_findings(workspace: Workspace, audits: Sequence[RuleAudit]) -> list[Finding]:
    """Return warnings, since only what a change brings is an error."""
    findings = list(unchecked_findings({each.rule: each.unchecked for each in audits}, ""))
    for each in audits:
        trial = "" if each.in_force else " It is not in force yet."
        note, name = workspace.display_path(each.rule.note), each.rule.entry.reported_as
        for found in each.violations:
            message = f"{explain(found)} See {note}.{trial}"
            findings.append(finding(name, found.path, found.hit.line, message, as_warning=True))
    return [
        each._replace(message=mask(each.message, workspace.config.patterns, secrets_only=True))
        for each in findings
    ]


def _as_lines(workspace: Workspace, audits: Sequence[RuleAudit]) -> list[str]:
    lines, note = [], None
    for each in audits:
        if each.rule.note != note:
            note = each.rule.note
            trial = "" if each.in_force else ", not in force"
            lines.append(f"{each.rule.label} ({workspace.display_path(note)}{trial})")
        lines += _rule_lines(workspace, each)
    violations = pluralize(sum(len(each.violations) for each in audits), "violation")
    exceptions = pluralize(sum(len(each.exceptions) for each in audits), "exception")
    lines.append(f"Audited {pluralize(len(audits), 'rule')}: {violations}, {exceptions}.")
    if any(each.violations and not each.in_force for each in audits):
        lines.append(_ADVICE)
    return mask("\n".join(lines), workspace.config.patterns, secrets_only=True).split("\n")


def _rule_lines(workspace: Workspace, audit: RuleAudit) -> Iterator[str]:
    shown, files = workspace.display_path, pluralize(audit.files, "file")
    if audit.is_on_changes:
        result = f"applies to changes of {files}"
    elif audit.unchecked and not audit.violations:
        result = "not fully checked"
    else:
        result = f"{pluralize(len(audit.violations), 'violation')} in {files}"
    yield f"  {audit.rule.entry.demand()}: {result}"
    for each in audit.violations:
        remark = ": its exception needs a reason" if each.lacks_reason else ""
        yield f"    {shown(each.path)}:{each.hit.line}{remark}"
        if excerpt := audit.excerpts.get(each):
            masked = mask(excerpt, workspace.config.patterns, secrets_only=True)
            yield f"      {truncate(' '.join(masked.split()), _EXCERPT_LENGTH)}"
    for each, comment in audit.exceptions:
        yield f"    {shown(each.path)}:{each.hit.line}: exception: {comment.reason or 'no reason'}"
    yield from (f"    Not checked: {why}." for why in audit.unchecked)
