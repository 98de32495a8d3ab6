"""Check the lines that a change adds against the notes' `forbid` patterns.

Every code-only commit imports this module, so it must not import the parsers or the scanner.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.file_kinds import quotes_notes
from kmgen.codelinks.forbid_patterns import find_problems, leading_text
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.codelinks.validity import has_valid_front_matter
from kmgen.core import patterns
from kmgen.core.finding import Finding, finding
from kmgen.core.globs import Globs
from kmgen.core.text import text_or_empty
from kmgen.git.change import AddedLine, Change
from kmgen.git.code_files import contents_at
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import derived, derived_cache
from kmgen.notes.allow import allowed_lines
from kmgen.notes.note import Note
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

RULE = "forbidden-code"
_CACHE = "forbid-rules"
_SECONDS_PER_LINE = 1e-4
_UNCHECKED = "unchecked"  # No parent commit has this subject, so the warning is always new.


class ForbidRule(NamedTuple):
    """One `forbid` entry of a note that is in force."""

    note: str
    label: str
    governs: tuple[str, ...]
    pattern: str
    message: str
    line: int


class Violation(NamedTuple):
    rule: ForbidRule
    path: str
    line: int


def forbid_rules(graph: "Graph", note: Note) -> list[ForbidRule]:
    # An ADR whose status is, say, "On hold" has not been accepted.
    undecided = note.kind == "adr" and note.status == "other"
    undecided = undecided and not graph.succession.says_it_is_amended(note)
    if not (note.rules and note.governs) or undecided or not graph.in_force(note):
        return []
    return [
        ForbidRule(note.path, note.label, note.governs, each.values[0], each.message, each.line)
        for each in note.rules
        if each.kind == "forbid" and has_valid_front_matter(note)
    ]


def all_forbid_rules(graph: "Graph") -> list[ForbidRule]:
    return [
        rule for note in graph.notes.values() if note.rules for rule in forbid_rules(graph, note)
    ]


def cache_forbid_rules(graph: "Graph", snapshot: Snapshot) -> None:
    """Save the `forbid` rules, so that the next commit of code loads no note."""
    derived_cache(graph.workspace, snapshot, _CACHE).set(_rule_rows(graph))


def _rule_rows(graph: "Graph") -> list[tuple[Any, ...]]:
    return list(map(tuple, all_forbid_rules(graph)))


def forbidden_in_commit(workspace: Workspace, snapshot: Snapshot, change: Change) -> list[Finding]:
    """Return the findings for a commit. With a warm cache, no note is loaded."""
    if workspace.config.rules.get(RULE) == "off":
        return []
    rows = derived(workspace, snapshot, _CACHE, _rule_rows)
    return forbidden(workspace, snapshot, change, [ForbidRule(*row) for row in rows])


def forbidden(
    workspace: Workspace, snapshot: Snapshot, change: Change, rules: Sequence[ForbidRule]
) -> list[Finding]:
    """Return the findings. A broken pattern only warns, as someone else may have written it."""
    violations, failures = find_violations(workspace, snapshot, change, rules)
    findings = [
        finding(
            "invalid-field", rule.note, rule.line, _unenforced(why), _UNCHECKED, as_warning=True
        )
        for rule, why in failures.items()
    ]
    for rule, path, line in violations:
        message = (
            f"{explain(rule)} See {workspace.display_path(rule.note)}. "
            f"For an exception, add the comment: kmgen: allow {RULE} REASON"
        )
        findings.append(finding(RULE, path, line, message, rule.pattern))
    return findings


def explain(rule: ForbidRule) -> str:
    advice = " ".join(rule.message.split())
    ending = "" if not advice or advice[-1] in ".!?。" else "."
    return f"{advice}{ending} `{rule.pattern}` is forbidden by {rule.label}.".lstrip()


def _unenforced(why: str) -> str:
    return f"This `forbid` is not enforced: {why}."


def find_violations(
    workspace: Workspace,
    snapshot: Snapshot,
    change: Change,
    rules: Sequence[ForbidRule],
    within: Iterable[str] | None = None,
) -> tuple[list[Violation], dict[ForbidRule, str]]:
    """Return the violations, optionally `within` some files, and the rules that failed to run."""
    if not rules:
        return [], {}
    members = Membership(workspace)
    touched = change.touched if within is None else change.touched.intersection(within)
    files = [path for path in touched if not (members.is_document(path) or quotes_notes(path))]
    governed = {globs: _governed(globs, files) for globs in {rule.governs for rule in rules}}
    wanted = set[str]().union(*governed.values())
    added = change.added_lines(wanted) if wanted else []
    lines = {
        globs: [a for a in added if a.path in found] for globs, found in governed.items() if found
    }
    rules = [rule for rule in rules if lines.get(rule.governs)]
    problems, hits = find_problems(workspace, (rule.pattern for rule in rules)), []
    for rule in rules:
        try:
            if rule.pattern not in problems:
                hits += [(rule, each) for each in _matching(rule.pattern, lines[rule.governs])]
        except patterns.PatternError as error:
            problems[rule.pattern] = str(error)
    failures = {rule: problems[rule.pattern] for rule in rules if rule.pattern in problems}
    exempt = _exempt_lines(snapshot, change, {line for _, line in hits}) if hits else set()
    return [Violation(rule, *line[:2]) for rule, line in hits if line not in exempt], failures


def _governed(globs: tuple[str, ...], files: list[str]) -> set[str]:
    starts = tuple(map(fixed_start, positive(globs)))
    near = [path for path in files if path.startswith(starts)]
    return set(filter(Globs(globs).matches, near)) if near else set()


def _matching(pattern: str, lines: list[AddedLine]) -> list[AddedLine]:
    start = leading_text(pattern)
    lines = [each for each in lines if start in each.text]
    limit = patterns.SECONDS_PER_SEARCH + _SECONDS_PER_LINE * len(lines)
    deadline, found = time.process_time() + limit, []
    for each in lines:
        if patterns.spans(pattern, each.text):
            found.append(each)
        if time.process_time() > deadline:
            raise patterns.PatternError(
                f"the pattern '{pattern}' is too slow; remove nested or overlapping repeats"
            )
    return found


def _exempt_lines(snapshot: Snapshot, change: Change, hits: set[AddedLine]) -> set[AddedLine]:
    """Return the lines with an allow comment, or only moved or re-indented within their file."""
    files = {each.path for each in hits}
    texts = {path: text_or_empty(data) for path, data in snapshot.contents(files).items()}
    allowed = {path: allowed_lines(text) for path, text in texts.items()}
    exempt = {each for each in hits if (each.line, RULE) in allowed.get(each.path, ())}
    now = {path: _line_counts(text) for path, text in texts.items()}
    for parent, difference in zip(change.parents, change.differences, strict=False):
        names = {path: difference.renamed.get(path, path) for path in texts}
        old = contents_at(change.repo, parent, names.values())
        before = {
            path: _line_counts(text_or_empty(old.get(name, b""))) for path, name in names.items()
        }
        for each in hits:
            bare = "".join(each.text.split())
            if each.path in texts and 0 < now[each.path][bare] <= before[each.path][bare]:
                exempt.add(each)
    return exempt


def _line_counts(text: str) -> Counter[str]:
    return Counter("".join(line.split()) for line in text.split("\n"))


def pattern_problems(workspace: Workspace, notes: Iterable[Note]) -> Iterator[Finding]:
    """Yield an `invalid-field` finding for each `forbid` that can't be enforced."""
    notes = [note for note in notes if note.rules and has_valid_front_matter(note)]
    problems = find_problems(
        workspace,
        (each.values[0] for note in notes for each in note.rules if each.kind == "forbid"),
    )
    for note in notes:
        for pattern, line in ((r.values[0], r.line) for r in note.rules if r.kind == "forbid"):
            if why := problems.get(pattern):
                yield finding("invalid-field", note.path, line, _unenforced(why), pattern)
        if not note.governs:
            message = _unenforced("the note governs no files. Run `kmgen govern NOTE GLOB`")
            line = note.rules[0].line
            yield finding("invalid-field", note.path, line, message, "forbid", as_warning=True)
