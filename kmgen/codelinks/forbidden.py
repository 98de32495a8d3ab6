"""Holding the lines that a change adds against the `forbid` patterns of notes."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.file_kinds import quotes_notes
from kmgen.codelinks.forbid_patterns import leading_text, problems_of
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.codelinks.soundness import has_valid_front_matter
from kmgen.core import patterns
from kmgen.core.finding import Finding, finding
from kmgen.core.globs import Globs
from kmgen.core.text import NotTextError, decode
from kmgen.git.change import AddedLine, Change
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import derived
from kmgen.notes.allow import allowed_lines
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph
    from kmgen.notes.note import Note

RULE = "forbidden-code"
_SECONDS_PER_LINE = 1e-4
_UNTRIED = "untried"  # A subject that no parent has, so that the warning is never an old one.


class Ban(NamedTuple):
    """One `forbid` entry of a note that enforces it."""

    note: str
    label: str
    governs: tuple[str, ...]
    pattern: str
    message: str
    line: int


class Breach(NamedTuple):
    ban: Ban
    path: str
    line: int


def bans_of(graph: "Graph", note: "Note") -> list[Ban]:
    # An ADR whose status is, say, "On hold" has not been accepted.
    undecided = note.kind == "adr" and note.status == "other"
    if not (note.forbid and note.governs) or undecided or not graph.in_force(note):
        return []
    return [
        Ban(note.path, note.label, note.governs, *each)
        for each in note.forbid
        if has_valid_front_matter(note)
    ]


def all_bans(graph: "Graph") -> list[Ban]:
    return [ban for note in graph.notes.values() if note.forbid for ban in bans_of(graph, note)]


def forbidden_in_commit(workspace: Workspace, snapshot: Snapshot, change: Change) -> list[Finding]:
    """While the cache is warm, no note is loaded."""
    if workspace.config.rules.get(RULE) == "off":
        return []
    rows: list[Any] = derived(workspace, snapshot, "bans", lambda g: list(map(tuple, all_bans(g))))
    return forbidden(workspace, snapshot, change, [Ban(*row) for row in rows])


def forbidden(
    workspace: Workspace, snapshot: Snapshot, change: Change, bans: Sequence[Ban]
) -> list[Finding]:
    """A pattern that fails is only a warning here, as whoever commits may not have written it."""
    breaches, failures = find_breaches(workspace, snapshot, change, bans)
    findings = [
        finding("invalid-field", ban.note, ban.line, _unenforced(why), _UNTRIED, mild=True)
        for ban, why in failures.items()
    ]
    for ban, path, line in breaches:
        message = (
            f"{explain(ban)} See {workspace.display_path(ban.note)}. "
            f"For an exception, add the comment: kmgen: allow {RULE} REASON"
        )
        findings.append(finding(RULE, path, line, message, ban.pattern))
    return findings


def explain(ban: Ban) -> str:
    advice = " ".join(ban.message.split())
    ending = "" if not advice or advice[-1] in ".!?。" else "."
    return f"{advice}{ending} `{ban.pattern}` is forbidden by {ban.label}.".lstrip()


def _unenforced(why: str) -> str:
    return f"This `forbid` is not enforced: {why}."


def find_breaches(
    workspace: Workspace,
    snapshot: Snapshot,
    change: Change,
    bans: Sequence[Ban],
    within: Iterable[str] | None = None,
) -> tuple[list[Breach], dict[Ban, str]]:
    """The breaches in the change, or in these files of it, and why any ban could not be tried."""
    if not bans:
        return [], {}
    members = Membership(workspace)
    touched = change.touched if within is None else change.touched.intersection(within)
    files = [path for path in touched if not (members.is_document(path) or quotes_notes(path))]
    governed = {globs: _governed(globs, files) for globs in {ban.governs for ban in bans}}
    wanted = set[str]().union(*governed.values())
    added = change.added_lines(wanted) if wanted else []
    lines = {
        globs: [a for a in added if a.path in found] for globs, found in governed.items() if found
    }
    bans = [ban for ban in bans if lines.get(ban.governs)]
    problems, hits = problems_of(workspace, (ban.pattern for ban in bans)), []
    for ban in bans:
        try:
            if ban.pattern not in problems:
                hits += [(ban, each) for each in _matching(ban.pattern, lines[ban.governs])]
        except patterns.PatternError as error:
            problems[ban.pattern] = str(error)
    failures = {ban: problems[ban.pattern] for ban in bans if ban.pattern in problems}
    excused = _excused(snapshot, change, {line for _, line in hits}) if hits else set()
    return [Breach(ban, *line[:2]) for ban, line in hits if line not in excused], failures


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


def _excused(snapshot: Snapshot, change: Change, hits: set[AddedLine]) -> set[AddedLine]:
    """Lines with an allow comment, and those that were only moved or indented in their file."""
    from kmgen.git.code_files import contents_at

    files = {each.path for each in hits}
    texts = {path: _text(data) for path, data in snapshot.contents(files).items()}
    allowed = {path: allowed_lines(text) for path, text in texts.items()}
    excused = {each for each in hits if (each.line, RULE) in allowed.get(each.path, ())}
    now = {path: _line_counts(text) for path, text in texts.items()}
    for parent, difference in zip(change.parents, change.differences, strict=False):
        names = {path: difference.renamed.get(path, path) for path in texts}
        old = contents_at(change.repo, parent, names.values())
        before = {path: _line_counts(_text(old.get(name, b""))) for path, name in names.items()}
        for each in hits:
            bare = "".join(each.text.split())
            if each.path in texts and 0 < now[each.path][bare] <= before[each.path][bare]:
                excused.add(each)
    return excused


def _line_counts(text: str) -> Counter[str]:
    return Counter("".join(line.split()) for line in text.split("\n"))


def _text(data: bytes) -> str:
    try:
        return decode(data).content
    except NotTextError:
        return ""


def pattern_problems(workspace: Workspace, notes: Iterable["Note"]) -> Iterator[Finding]:
    """`invalid-field` for each `forbid` that can enforce nothing."""
    notes = [note for note in notes if note.forbid and has_valid_front_matter(note)]
    problems = problems_of(workspace, (each.pattern for note in notes for each in note.forbid))
    for note in notes:
        for pattern, _, line in note.forbid:
            if why := problems.get(pattern):
                yield finding("invalid-field", note.path, line, _unenforced(why), pattern)
        if not note.governs:
            message = _unenforced("the note governs no files. Run `kmgen govern NOTE GLOB`")
            line = note.forbid[0].line
            yield finding("invalid-field", note.path, line, message, "forbid", mild=True)
