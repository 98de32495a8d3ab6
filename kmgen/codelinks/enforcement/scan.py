"""What breaks a rule in a file as it stands. Audits and changes are both judged with this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kmgen.codelinks.enforcement import regexes, syntax
from kmgen.codelinks.enforcement.languages import language_of
from kmgen.codelinks.enforcement.rules import NoteRule, is_named
from kmgen.codelinks.enforcement.syntax import Failure, Hit, Query, Source
from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core import patterns
from kmgen.core.paths import extension
from kmgen.core.terminal import join_some
from kmgen.core.text import text_or_empty
from kmgen.git.content import TOO_LARGE, Unreadable
from kmgen.git.snapshot import Snapshot
from kmgen.notes.allow import AllowComment, allow_comments
from kmgen.notes.code_rule import (
    FORBID,
    LINE_KINDS,
    MUST_BE_NAMED,
    MUST_CONTAIN,
    NO_IMPORT,
    SYNTAX_KINDS,
)

WHOLE_FILE = 0
"""The `last_line` of a hit that is about a file, and not about a place in it."""


class Violation(NamedTuple):
    rule: NoteRule
    path: str
    hit: Hit
    lacks_reason: bool = False
    """Whether it has an exception that does not count, as it gives no reason."""


class Texts:
    """The files of a snapshot as text, each read once. A binary file is empty."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._read: dict[str, str | Unreadable | None] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Read several files with one git process."""
        if new := set(paths).difference(self._read):
            self._read |= dict.fromkeys(new)
            for path, data in self._snapshot.read(new):
                self._read[path] = text_or_empty(data) if isinstance(data, bytes) else data

    def __getitem__(self, path: str) -> str:
        self.load([path])
        return text if isinstance(text := self._read[path], str) else ""

    def why_unread(self, path: str) -> str:
        self.load([path])
        if not isinstance(found := self._read[path], Unreadable):
            return ""
        if found == TOO_LARGE:
            return f"{path} is too large to read. Leave it out with `in`"
        return f"{path} can't be read. {found.reason.rstrip('.')}"


class Skipped:
    """Why rules were not checked, on some files or on all."""

    def __init__(self) -> None:
        self.reasons: dict[NoteRule, list[str]] = {}
        self.files: set[tuple[NoteRule, str]] = set()

    def add(self, rule: NoteRule, reason: str, files: Iterable[str] = ()) -> None:
        if reason not in self.reasons.setdefault(rule, []):
            self.reasons[rule].append(reason)
        self.files.update((rule, path) for path in files)


def scan(
    rules: Mapping[NoteRule, Sequence[str]], texts: Texts, skipped: Skipped
) -> list[Violation]:
    """Return all that breaks each rule in its files, with no regard to exceptions."""
    parsed = {
        rule: readable(rule, files, skipped)
        for rule, files in rules.items()
        if rule.entry.kind in SYNTAX_KINDS
    }
    read = {r: fs for r, fs in rules.items() if r.entry.kind in (*LINE_KINDS, MUST_CONTAIN)}
    texts.load(path for files in (parsed | read).values() for path in files)
    for rule, files in (parsed | read).items():
        for path in files:
            if (why := texts.why_unread(path)) and (is_own_code(path) or rule.names_type_of(path)):
                skipped.add(rule, why, [path])
    found = list(_scan_syntax(parsed, texts, skipped))
    for rule, files in rules.items():
        try:
            found += _scan_text(rule, files, texts)
        except patterns.PatternError as error:
            skipped.add(rule, str(error), files)
    return found


def readable(rule: NoteRule, files: Sequence[str], skipped: Skipped) -> list[str]:
    """Return the files that a syntax rule can parse, and report those that it should but can't."""
    languages = {path: language_of(rule, path) for path in files}
    if unknown := [path for path, language in languages.items() if language == ""]:
        endings = join_some(sorted({f".{extension(path)}" for path in unknown}))
        reason = f"`{rule.entry.kind}` can't read {endings} files. Use `no_text` for them"
        skipped.add(rule, f"{reason}, and leave them out with `in`", unknown)
    known = [path for path, language in languages.items() if language]
    if known and not syntax.has_parser():
        skipped.add(rule, syntax.NO_EXTRA, known)
        return []
    return known


def _scan_syntax(
    rules: Mapping[NoteRule, Sequence[str]], texts: Texts, skipped: Skipped
) -> Iterator[Violation]:
    asked = []
    wanted: dict[Source, list[Query]] = {}
    for rule, files in rules.items():
        for path in files:
            source = Source(path, language_of(rule, path) or "", texts[path])
            for query in syntax.queries(rule.entry):
                if source.text and syntax.may_match(query, source):
                    wanted.setdefault(source, []).append(query)
                    asked.append((rule, source, query))
    answers = syntax.search(wanted)
    for rule, source, query in asked:
        answer = answers[source, query]
        if not isinstance(answer, Failure):
            yield from (Violation(rule, source.path, hit) for hit in answer)
        # The rule's example matches, so a pattern that is invalid here is for another language.
        elif not (answer.is_invalid and rule.entry.examples and rule.entry.kind != NO_IMPORT):
            skipped.add(rule, answer.reason, [source.path])


def _scan_text(rule: NoteRule, files: Sequence[str], texts: Texts) -> list[Violation]:
    entry = rule.entry
    if entry.kind == MUST_BE_NAMED:
        return [whole_file(rule, path) for path in files if not is_named(entry, path)]
    if entry.kind == MUST_CONTAIN:
        written = [(path, texts[path]) for path in files if texts[path].strip()]
        return [
            whole_file(rule, path, value)
            for value in entry.values
            for path in regexes.lacking(value, written)
        ]
    if entry.kind in LINE_KINDS:
        return scan_lines(rule, all_lines(files, texts))
    return []


def all_lines(files: Iterable[str], texts: Texts) -> list[tuple[str, int, str]]:
    return [
        (path, number, line)
        for path in files
        if texts[path]
        for number, line in enumerate(texts[path].removesuffix("\n").split("\n"), 1)
    ]


def scan_lines(rule: NoteRule, lines: Sequence[tuple[str, int, str]]) -> list[Violation]:
    return [
        Violation(rule, path, Hit(number, number, value, "".join(line.split()), ""))
        for value in rule.entry.values
        for path, number, line in regexes.matching(value, lines)
    ]


def whole_file(rule: NoteRule, path: str, value: str = "") -> Violation:
    return Violation(rule, path, Hit(1, WHOLE_FILE, value, value, ""))


def apply_exceptions(
    violations: Sequence[Violation], comments: Mapping[str, Sequence[AllowComment]]
) -> tuple[list[Violation], list[tuple[Violation, AllowComment]]]:
    """Split violations into those that stand, and those with an exception.

    A comment that is about no line's violation is about its whole file.
    """
    standing, excepted = [], []
    on_lines: set[tuple[str, AllowComment]] = set()
    for each in sorted(violations, key=lambda each: each.hit.last_line == WHOLE_FILE):
        entry = each.rule.entry
        own = [one for one in comments.get(each.path, ()) if one.rule == entry.reported_as]
        if each.hit.last_line == WHOLE_FILE:
            own = [comment for comment in own if (each.path, comment) not in on_lines]
        else:
            own = [comment for comment in own if _covers(comment, each)]
            on_lines.update((each.path, comment) for comment in own)
        if valid := [comment for comment in own if comment.reason or entry.kind == FORBID]:
            excepted.append((each, valid[0]))
        else:
            standing.append(each._replace(lacks_reason=bool(own)))
    return standing, excepted


def comments_in(violations: Sequence[Violation], texts: Texts) -> dict[str, list[AllowComment]]:
    paths = {each.path for each in violations}
    texts.load(paths)
    return {path: allow_comments(texts[path]) for path in paths}


def _covers(comment: AllowComment, violation: Violation) -> bool:
    entry, hit = violation.rule.entry, violation.hit
    if entry.kind == NO_IMPORT:
        return hit.line <= comment.covers <= hit.last_line
    return comment.covers in (hit.line, hit.last_line) or comment.line == hit.line
