"""The rules that a change breaks, and the exceptions that it adds."""

from collections.abc import Iterator, Sequence

from kmgen.brief.render import BriefChange, BriefWarning
from kmgen.brief.subject import Subject
from kmgen.brief.warnings import CONTRADICTS
from kmgen.codelinks.enforcement.changes import find_violations
from kmgen.codelinks.enforcement.exceptions import new_exceptions
from kmgen.codelinks.enforcement.findings import explain
from kmgen.codelinks.enforcement.rules import NoteRule
from kmgen.core.terminal import join_some
from kmgen.git.snapshot import Snapshot


def exceptions(
    subject: Subject, snapshot: Snapshot, rules: Sequence[NoteRule]
) -> list[BriefChange]:
    if not (subject.is_change and subject.change):
        return []
    return [
        BriefChange(each.path, "exception", "", each.detail, line=each.line)
        for each in new_exceptions(subject.workspace, snapshot, subject.change, rules)
        if each.path in subject.touched
    ]


def contradictions(
    subject: Subject, snapshot: Snapshot, rules: Sequence[NoteRule], unknown: list[str]
) -> Iterator[BriefWarning]:
    """Warn of the rules that the change breaks. Those that can't be checked go into `unknown`."""
    if not (change := subject.change):
        return
    violations, skipped = find_violations(subject.workspace, snapshot, change, rules, subject.files)
    for rule, reasons in skipped.items():
        name = f"A `{rule.entry.kind}` in {rule.note}"
        unknown += [f"{name} was not checked: {why}." for why in reasons]
    groups: dict[tuple[str, str], list[tuple[str, int]]] = {}
    for each in violations:
        groups.setdefault((each.rule.note, explain(each)), []).append((each.path, each.hit.line))
    for (note, explanation), own in groups.items():
        places = join_some([f"{path}:{line}" for path, line in dict.fromkeys(own)])
        files = tuple(dict.fromkeys(path for path, _ in own))
        yield BriefWarning(CONTRADICTS, files, note, f"{places}: {explanation}")
