"""Turn violations, and rules that can't be checked, into findings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from kmgen.codelinks.enforcement import scan
from kmgen.codelinks.enforcement.changes import find_violations
from kmgen.codelinks.enforcement.exceptions import new_exceptions
from kmgen.codelinks.enforcement.problems import find_problems
from kmgen.codelinks.enforcement.rules import NoteRule, files_by_rule, matches_any, stated_rules
from kmgen.codelinks.enforcement.scan import WHOLE_FILE, Skipped, Violation
from kmgen.core.finding import WARNING, Finding, finding, unchecked
from kmgen.git.change import Change
from kmgen.git.snapshot import Snapshot
from kmgen.notes.code_rule import FORBID, MUST_ALSO_CHANGE, SYNTAX_KINDS
from kmgen.notes.note import RETIRED, Note
from kmgen.workspace.workspace import Workspace

_CHANGED = "changed"  # No parent commit has this subject, so the warning is always new.


def change_findings(
    workspace: Workspace, snapshot: Snapshot, change: Change, rules: Sequence[NoteRule]
) -> list[Finding]:
    """Return the findings. A broken rule only warns, as someone else may have written it."""
    violations, reasons = find_violations(workspace, snapshot, change, rules)
    findings = list(unchecked_findings(reasons, _CHANGED))
    for each in violations:
        entry = each.rule.entry
        # The other change may still come in a later commit of the branch.
        is_early = entry.kind == MUST_ALSO_CHANGE and change.staged
        note = workspace.display_path(each.rule.note)
        message = f"{explain(each)} See {note}. {_exception_advice(each)}"
        as_warning = is_early or entry.severity == WARNING
        place = (each.path, each.hit.line)
        subject = each.hit.value or entry.kind
        findings.append(finding(entry.reported_as, *place, message, subject, as_warning=as_warning))
    for path, line, _, detail in new_exceptions(workspace, snapshot, change, rules):
        findings.append(finding("weakened-decision", path, line, detail, detail))
    return list(dict.fromkeys(findings))


def explain(violation: Violation) -> str:
    """Say what a decision asks for, with its title and its message."""
    rule, value = violation.rule, violation.hit.value
    advice = " ".join(rule.entry.message.split())
    advice += "" if not advice or advice[-1] in ".!?。" else "."
    if rule.entry.kind == FORBID:
        return f"{advice} `{value}` is forbidden by {rule.label}.".lstrip()
    return f"{rule.entry.demand((value,) if value else None)} ({rule.label}). {advice}".rstrip()


def _exception_advice(violation: Violation) -> str:
    entry = violation.rule.entry
    comment = f"kmgen: allow {entry.reported_as} REASON"
    if violation.lacks_reason:
        return f"Its exception needs a reason: {comment}"
    if violation.hit.last_line != WHOLE_FILE:
        return f"For an exception, add the comment: {comment}"
    return f"For an exception, leave the file out with `in`, or give it the comment: {comment}"


def unchecked_findings(reasons: Mapping[NoteRule, list[str]], subject: str) -> Iterator[Finding]:
    """Yield one warning for each note and cause."""
    seen = set()
    for rule, own in reasons.items():
        line = rule.entry.line
        for why in own:
            if rule.entry.kind == FORBID:
                message = _not_enforced(rule, why)
                yield finding("invalid-field", rule.note, line, message, subject, as_warning=True)
            elif (rule.note, why) not in seen:
                seen.add((rule.note, why))
                message = f"A rule of {rule.label} was not checked: {why}."
                yield unchecked(rule.note, message, line, subject or why)


def uncheckable_rules(
    workspace: Workspace, snapshot: Snapshot, rules: Iterable[NoteRule]
) -> Iterator[Finding]:
    """Report the syntax rules for which the extra or a language is missing. Nothing is parsed."""
    if parsed := [rule for rule in rules if rule.entry.kind in SYNTAX_KINDS]:
        skipped = Skipped()
        for rule, files in files_by_rule(workspace, parsed, snapshot.all_paths).items():
            scan.readable(rule, files, skipped)
        yield from unchecked_findings(skipped.reasons, "")


def broken_rules(
    workspace: Workspace, snapshot: Snapshot, notes: Iterable[Note]
) -> Iterator[Finding]:
    """Yield an `invalid-field` finding for each rule that can't work."""
    # The code that a retired record's examples are read against may be long gone.
    rules = [
        rule
        for note in notes
        for rule in stated_rules(note)
        if rule.entry.kind == FORBID or note.status not in RETIRED
    ]
    for rule, why in find_problems(workspace, snapshot, dict.fromkeys(rules, ())).items():
        subject = " ".join(rule.entry.values + rule.entry.examples)
        yield finding(
            "invalid-field", rule.note, rule.entry.line, _not_enforced(rule, why), subject
        )
    reported = set()
    for rule in rules:
        field = FORBID if rule.entry.kind == FORBID else "enforce"
        place = ("invalid-field", rule.note, rule.entry.line)
        if not rule.governs and (rule.note, field) not in reported:
            reported.add((rule.note, field))
            why = "the note governs no files. Run `kmgen govern NOTE GLOB`"
            yield finding(*place, _not_enforced(rule, why), field, as_warning=field == FORBID)
        elif rule.governs and _is_outside_governs(rule, snapshot):
            why = "`in` narrows `governs`, and names only files outside it. Add them to `governs`"
            yield finding(*place, _not_enforced(rule, why), str(rule.entry.within), as_warning=True)


def _is_outside_governs(rule: NoteRule, snapshot: Snapshot) -> bool:
    if not rule.entry.within or any(map(rule.covers, snapshot.all_paths)):
        return False
    return any(matches_any(rule.entry.within, path) for path in snapshot.all_paths)


def _not_enforced(rule: NoteRule, why: str) -> str:
    return f"This `{rule.entry.kind}` is not enforced: {why}."
