"""Find the violations that a change brings. Those that a parent already had do not count."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from kmgen.codelinks.enforcement import scan
from kmgen.codelinks.enforcement.problems import find_problems
from kmgen.codelinks.enforcement.rules import NoteRule, enabled_rules, files_by_rule, matches_any
from kmgen.codelinks.enforcement.scan import Skipped, Texts, Violation
from kmgen.codelinks.enforcement.syntax import Hit
from kmgen.core import patterns
from kmgen.core.paths import name_of
from kmgen.git.change import Change, Difference
from kmgen.git.code_files import is_in_commit
from kmgen.git.invocation import is_amending
from kmgen.git.snapshot import Snapshot, StoredSnapshot
from kmgen.notes.allow import AllowComment, allow_comments
from kmgen.notes.code_rule import FORBID, FROZEN, LINE_KINDS, MUST_ALSO_CHANGE, MUST_BE_NAMED
from kmgen.workspace.workspace import Workspace

Files = Mapping[NoteRule, Sequence[str]]


class Verdict(NamedTuple):
    violations: list[Violation]
    unchecked: dict[NoteRule, list[str]]
    """Why each rule was not checked, on some of its files or on all."""


class _Parent(NamedTuple):
    difference: Difference
    snapshot: Snapshot
    texts: Texts

    def old_name(self, path: str) -> str:
        return self.difference.renamed.get(path, path)

    def had(self, rule: NoteRule, path: str) -> bool:
        """Return whether the rule applied to this file. One that was moved in is new to it."""
        return path not in self.difference.added and rule.covers(self.old_name(path))


def find_violations(
    workspace: Workspace,
    snapshot: Snapshot,
    change: Change,
    rules: Sequence[NoteRule],
    within: Iterable[str] | None = None,
) -> Verdict:
    """Check a change, or only its part `within` some files. `snapshot` shows its result."""
    touched = frozenset.intersection(*(each.touched for each in change.differences))
    touched = touched if within is None else touched.intersection(within)
    rules = enabled_rules(workspace.config, rules)
    files = {rule: own for rule, own in files_by_rule(workspace, rules, touched).items() if own}
    if not files:
        return Verdict([], {})
    finder = _ViolationFinder(workspace, snapshot, change)
    for rule, why in find_problems(workspace, snapshot, files).items():
        finder.skipped.add(rule, why)
        del files[rule]
    return Verdict(finder.violations(files), finder.skipped.reasons)


class _ViolationFinder:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, change: Change) -> None:
        self._workspace, self._snapshot, self._change = workspace, snapshot, change
        self._texts, self.skipped = Texts(snapshot), Skipped()
        self._spent: set[tuple[str, AllowComment]] = set()

    @cached_property
    def _parents(self) -> list[_Parent]:
        change, parents = self._change, []
        for commit, difference in zip(change.parents, change.differences, strict=False):
            snapshot = StoredSnapshot(change.repo, self._workspace.dirs, commit)
            parents.append(_Parent(difference, snapshot, Texts(snapshot)))
        return parents

    def violations(self, files: Files) -> list[Violation]:
        def of(*kinds: str) -> Files:
            return {rule: own for rule, own in files.items() if rule.entry.kind in kinds}

        on_changes = (FROZEN, MUST_ALSO_CHANGE)
        written = {
            rule: [path for path in own if path in self._change.written]
            for rule, own in files.items()
            if rule.entry.kind not in on_changes
        }
        by_line = {rule: written.pop(rule) for rule in of(*LINE_KINDS)}
        found = self._new_lines(by_line) + self._new_hits(written)
        standing, excepted = scan.apply_exceptions(found, scan.comments_in(found, self._texts))
        self._spent = {(each.path, comment) for each, comment in excepted}
        standing += self._without_new_exception(list(self._frozen(of(FROZEN))))
        for rule, own in of(MUST_ALSO_CHANGE).items():
            standing += self._unaccompanied(rule, own)
        return sorted(standing, key=lambda each: (each.path, each.hit.line))

    def _new_lines(self, rules: Files) -> list[Violation]:
        """Search only the added lines, which takes one git process and no file."""
        wanted = {path for own in rules.values() for path in own}
        added: dict[str, list[tuple[str, int, str]]] = {}
        for each in self._change.added_lines(wanted) if wanted else ():
            added.setdefault(each.path, []).append(each)
        found = []
        for rule, own in rules.items():
            # Git shows no lines for a file in UTF-16, which it takes to be binary.
            whole = {path for path in own if path not in added and rule.entry.kind != FORBID}
            whole.update(path for path in own if self._is_moved_in(rule, path))
            self._texts.load(whole)
            lines = [line for path in own if path not in whole for line in added.get(path, ())]
            try:
                found += scan.scan_lines(rule, lines + scan.all_lines(whole, self._texts))
            except patterns.PatternError as error:
                self.skipped.add(rule, str(error))
        paths = {each.path for each in found}
        self._texts.load(paths)
        now = {path: _line_counts(self._texts[path]) for path in paths}
        for parent in self._parents if found else ():
            # A line that was only moved or re-indented within its file is not new.
            parent.texts.load(map(parent.old_name, paths - parent.difference.added))
            kept = {each.path for each in found if parent.had(each.rule, each.path)}
            old = {path: _line_counts(parent.texts[parent.old_name(path)]) for path in kept}
            found = [
                each
                for each in found
                if not parent.had(each.rule, each.path)
                or not 0 < now[each.path][each.hit.code] <= old[each.path][each.hit.code]
            ]
        return found

    def _is_moved_in(self, rule: NoteRule, path: str) -> bool:
        is_moved = any(path in each.renamed for each in self._change.differences)
        return is_moved and not any(parent.had(rule, path) for parent in self._parents)

    def _new_hits(self, rules: Files) -> list[Violation]:
        now = _grouped(scan.scan(rules, self._texts, self.skipped))
        new = dict(now)
        for parent in self._parents:
            shared = [key for key, hits in new.items() if hits and parent.had(*key)]
            old_files: dict[NoteRule, list[str]] = {}
            for rule, path in shared:
                old_files.setdefault(rule, []).append(parent.old_name(path))
            old = _grouped(scan.scan(old_files, parent.texts, self.skipped))
            for rule, path in shared:
                name = parent.old_name(path)
                before = old.get((rule, name), [])
                if rule.entry.kind == MUST_BE_NAMED and name_of(name) != name_of(path):
                    continue
                # What can't be compared with its parent can't be called new.
                is_known = (rule, name) not in self.skipped.files
                fresh = self._unmatched(now[rule, path], before) if is_known else []
                new[rule, path] = [each for each in new[rule, path] if each in fresh]
        return [each for hits in new.values() for each in hits]

    def _unmatched(self, now: list[Violation], before: list[Violation]) -> set[Violation]:
        """Pair each hit with an old one that reads the same, or that is the same one edited."""
        codes = Counter(each.hit.code for each in before)
        if any(0 < codes[code] < n for code, n in Counter(v.hit.code for v in now).items()):
            # Of several that read the same, blame the one on an added line.
            added = {each.line for each in self._change.added_lines([now[0].path])}
            now = sorted(now, key=lambda each: each.hit.line in added)
        now, before = _unpaired(now, before, lambda hit: hit.code)
        with_outlines = [each for each in before if each.hit.outline]
        return set(_unpaired(now, with_outlines, lambda hit: hit.outline)[0])

    def _frozen(self, rules: Files) -> Iterator[Violation]:
        paths = {path for own in rules.values() for path in own}
        repo = self._change.repo
        if paths and self._change.staged and is_amending(repo):
            # The commit that added a file may still be corrected.
            paths = {path for path in paths if is_in_commit(repo, "HEAD^", path)}
        changed = self._changed_in_content(paths)
        for rule, own in rules.items():
            for path in paths.intersection(own):
                if any(
                    path in each.gone or (path in each.modified and path in changed)
                    for each in self._change.differences
                ):
                    yield scan.whole_file(rule, path)

    def _changed_in_content(self, paths: Set[str]) -> Set[str]:
        """Leave out the files of which only the mode or the name changed."""
        for parent in self._parents:
            kept = (paths & self._change.written) - parent.difference.added
            if kept:
                now = self._snapshot.contents(kept)
                old = parent.snapshot.contents(map(parent.old_name, kept))
                same = {
                    path for path, data in now.items() if data == old.get(parent.old_name(path))
                }
                paths = paths - same - set(map(parent.old_name, same))
        return paths

    def _unaccompanied(self, rule: NoteRule, own: Sequence[str]) -> list[Violation]:
        if any(matches_any(rule.entry.values, path) for path in self._change.touched):
            return []
        changed = self._changed_in_content(self._change.touched.intersection(own))
        found = [scan.whole_file(rule, path) for path in own if path in changed]
        found = self._without_new_exception(found)
        if found and self._branch:
            # An earlier commit of the branch may have the other change, or an exception.
            left = {each.path for each in self._branch._unaccompanied(rule, own)}
            found = [each for each in found if each.path in left]
        return found

    @cached_property
    def _branch(self) -> "_ViolationFinder | None":
        """A finder for the whole branch, if this one sees only its last step."""
        whole = self._change.with_its_branch()
        return _ViolationFinder(self._workspace, self._snapshot, whole) if whole else None

    def _without_new_exception(self, found: list[Violation]) -> list[Violation]:
        """An exception to a rule on changes covers the change that adds it, and no later one."""
        comments = scan.comments_in(found, self._texts)
        for path in [path for path, own in comments.items() if own]:
            texts = (parent.texts[parent.old_name(path)] for parent in self._parents)
            old = {each.reason for text in texts for each in allow_comments(text)}
            new = (each for each in comments[path] if each.reason not in old)
            comments[path] = [each for each in new if (path, each) not in self._spent]
        return scan.apply_exceptions(found, comments)[0]


def _unpaired(
    now: list[Violation], before: list[Violation], key: Callable[[Hit], str]
) -> tuple[list[Violation], list[Violation]]:
    """Pair new and old violations that have the same key, and return what is left of each."""
    spare: dict[str, list[Violation]] = {}
    for each in before:
        spare.setdefault(key(each.hit), []).append(each)
    new = []
    for each in now:
        if old := spare.get(key(each.hit)):
            old.pop()
        else:
            new.append(each)
    return new, [each for rest in spare.values() for each in rest]


def _grouped(violations: Iterable[Violation]) -> dict[tuple[NoteRule, str], list[Violation]]:
    groups: dict[tuple[NoteRule, str], list[Violation]] = {}
    for each in violations:
        groups.setdefault((each.rule, each.path), []).append(each)
    return groups


def _line_counts(text: str) -> Counter[str]:
    return Counter("".join(line.split()) for line in text.split("\n"))
