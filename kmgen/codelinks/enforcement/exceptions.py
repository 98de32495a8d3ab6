"""Find the exceptions that a change adds."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kmgen.codelinks.enforcement import scan
from kmgen.codelinks.enforcement.problems import find_problems
from kmgen.codelinks.enforcement.rules import NoteRule, enabled_rules, files_by_rule, matches_any
from kmgen.codelinks.enforcement.scan import Skipped, Texts
from kmgen.git.change import Change
from kmgen.git.snapshot import Snapshot
from kmgen.notes.allow import AllowComment, allow_comments
from kmgen.notes.code_rule import FROZEN, MUST_ALSO_CHANGE
from kmgen.workspace.workspace import Workspace

_Placed = tuple[str, AllowComment]


class NewException(NamedTuple):
    path: str
    line: int
    rule: NoteRule
    detail: str


def new_exceptions(
    workspace: Workspace, snapshot: Snapshot, change: Change, rules: Sequence[NoteRule]
) -> list[NewException]:
    """Return the new comments that lift a rule. One that only moved or was reworded is not new."""
    rules = enabled_rules(workspace.config, rules)
    covered = files_by_rule(workspace, rules, change.touched)
    paths, texts = {path for own in covered.values() for path in own}, Texts(snapshot)
    new = comments = _comments(paths, texts)
    for commit in change.parents:
        if new:
            old_texts = Texts(workspace.stored(commit))
            new = set(new).intersection(_unmatched(comments, texts, paths, old_texts))
    wanted = {path for path, _ in new}
    files = {rule: own for rule, all_ in covered.items() if (own := sorted(wanted & set(all_)))}
    if not files:
        return []
    broken = find_problems(workspace, snapshot, files)
    found = scan.scan({r: own for r, own in files.items() if r not in broken}, texts, Skipped())
    found += [
        scan.whole_file(rule, path)
        for rule, own in files.items()
        for path in own
        if _would_break(rule, path, change)
    ]
    by_file: dict[str, list[AllowComment]] = {}
    for path, comment in sorted(new):
        by_file.setdefault(path, []).append(comment)
    encrypted = snapshot.filters.encrypted(wanted)
    excepted = {
        NewException(
            each.path, comment.line, each.rule, _detail(each, comment, each.path in encrypted)
        ): None
        for each, comment in scan.apply_exceptions(found, by_file)[1]
    }
    return sorted(excepted, key=lambda each: each[:2])


def _would_break(rule: NoteRule, path: str, change: Change) -> bool:
    if rule.entry.kind == MUST_ALSO_CHANGE:
        return not any(matches_any(rule.entry.values, each) for each in change.touched)
    return rule.entry.kind == FROZEN and path not in change.added


def _detail(violation: scan.Violation, comment: AllowComment, is_encrypted: bool) -> str:
    rule, value = violation.rule, violation.hit.value
    reason = f"Reason: {comment.reason}" if comment.reason else "It gives no reason."
    reason = "Its file is encrypted." if is_encrypted else reason
    demand = rule.entry.demand((value,) if value else None)
    return f"New exception to “{demand}” ({rule.label}). {reason}"


def _comments(paths: set[str], texts: Texts) -> set[_Placed]:
    texts.load(paths)
    return {(path, comment) for path in paths for comment in allow_comments(texts[path])}


def _unmatched(now: set[_Placed], texts: Texts, paths: set[str], old: Texts) -> list[_Placed]:
    """Pair each comment with an old one that has its reason, or else is on the same code."""
    new, spare = sorted(now), sorted(_comments(paths, old))
    # Pairs within a file come first, so that a copy is blamed and not its original.
    for fields in (("path", "reason", "code"), ("path", "reason"), ("path", "code"), ("reason",)):
        old_keys = [_key(*each, old, fields) for each in spare]
        new_keys = [_key(*each, texts, fields) for each in new]
        shared = Counter(old_keys) & Counter(new_keys)
        new, spare = _without(new, new_keys, shared.copy()), _without(spare, old_keys, shared)
    return new


def _key(path: str, comment: AllowComment, texts: Texts, fields: tuple[str, ...]) -> object:
    line = texts[path].split("\n", comment.covers)[comment.covers - 1]
    code = "".join(re.findall(r"\w+", line.partition("kmgen:")[0]))
    values = {"path": path, "reason": comment.reason, "code": code}
    return comment.rule, *(values[each] for each in fields)


def _without(items: list[_Placed], keys: list[object], counts: Counter[object]) -> list[_Placed]:
    left = []
    for item, key in zip(items, keys, strict=True):
        counts[key] -= 1
        if counts[key] < 0:
            left.append(item)
    return left
