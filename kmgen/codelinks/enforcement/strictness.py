"""Compare two rules: does the new one ask for as much, and in as many files?"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import accumulate
from typing import Any

from kmgen.codelinks.enforcement.rules import NoteRule, matches_any
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.git.change import Difference
from kmgen.git.snapshot import Snapshot
from kmgen.notes.code_rule import (
    FROZEN,
    LINE_KINDS,
    MUST_ALSO_CHANGE,
    MUST_BE_NAMED,
    MUST_CONTAIN,
    NO_CODE,
    NO_IMPORT,
    CodeRule,
)

_REPEATS = (["*"], ["+"], ["?"], ["{"])
_ANY = "\ufffc"
"""Stands for a wildcard in a sample path. Only another wildcard matches it."""


def demands(entry: CodeRule) -> list[CodeRule]:
    """Split an entry into the smallest ones, so that it equals the same list in any grouping."""
    if entry.kind in (MUST_BE_NAMED, MUST_ALSO_CHANGE, FROZEN):
        return [entry]
    allowed = _allowed(entry) if entry.kind == NO_IMPORT else ()
    return [entry._replace(values=(v, *allowed)) for v in entry.values if v not in allowed]


def same_kind(one: CodeRule, other: CodeRule) -> bool:
    return one.kind == other.kind or (one.kind in LINE_KINDS and other.kind in LINE_KINDS)


def has_all_names(new: Sequence[str], old: Sequence[str]) -> bool:
    """Return whether the new patterns of `repos` match all that the old ones did."""
    return all(any(fnmatchcase(o.casefold(), n.casefold()) for n in new) for o in old)


class Comparison:
    """Compares rules across a change, following the files that it moved."""

    def __init__(self, snapshot: Snapshot, difference: Difference) -> None:
        self._snapshot, self._added, self._renamed = snapshot, difference.added, difference.renamed
        self._known: dict[object, list[str]] = {}

    @cached_property
    def _files(self) -> Mapping[str, str]:
        """Each file, with its name before the change."""
        return {path: self._renamed.get(path, path) for path in sorted(self._snapshot.all_paths)}

    def implies(self, new: CodeRule, old: CodeRule) -> bool:
        """Return whether one demand is sure to refuse all that another did."""
        if not same_kind(new, old):
            return False
        if new.values == old.values:
            return True
        if old.kind in (MUST_BE_NAMED, MUST_ALSO_CHANGE):
            return self._accepts_no_more(new.values, old.values)
        if old.kind == NO_IMPORT:
            return self._bans_module(new, old)
        if old.kind == NO_CODE:
            return _pattern(new) == _pattern(old)
        now, then = _alternatives(new.values[0]), _alternatives(old.values[0])
        return now <= then if old.kind == MUST_CONTAIN else now >= then

    def lost(self, old: NoteRule, new: Sequence[NoteRule], *, elsewhere: bool) -> list[str]:
        """Return the files that only the old rule covers, or else globs for files yet to come.

        `elsewhere` says that the globs are for other repositories, so none is dead.
        """
        scopes = frozenset(map(_scope, new))
        if _scope(old) in scopes:
            return []
        key = _scope(old), scopes, elsewhere
        if key not in self._known:
            self._known[key] = self._lost(old, new, elsewhere)
        return self._known[key]

    def _lost(self, old: NoteRule, new: Sequence[NoteRule], elsewhere: bool) -> list[str]:
        def is_kept(path: str) -> bool:
            return any(each.covers(path) for each in new)

        # A file that leaves a glob which stays as it was does not narrow the rule.
        files = [
            path
            for path, was in self._files.items()
            if old.covers(was) and not is_kept(path) and (old.covers(path) or not is_kept(was))
        ]
        if files:
            return files
        globs = [g for g in positive(old.governs + old.entry.within) if elsewhere or self._stays(g)]
        negated = {g[1:] for each in new for g in each.governs + each.entry.within if g[:1] == "!"}
        globs += [g for g in sorted(negated) if not any(matches_any((g,), p) for p in self._files)]
        folders = {"", *(f"{start}/" for g in positive(old.governs) if (start := fixed_start(g)))}
        return [
            f"some new files in `{glob}`"
            for glob in dict.fromkeys(globs)
            if any(
                old.covers(folder + path) and not is_kept(folder + path)
                for folder in (folders if "/" not in glob.rstrip("/") else [""])
                for path in _samples(glob)
            )
        ]

    def _stays(self, glob: str) -> bool:
        """Return False if the files of a glob have all moved or gone, so that it had to change."""
        return any(
            path == was and path not in self._added and matches_any((glob,), path)
            for path, was in self._files.items()
        )

    def _accepts_no_more(self, new: tuple[str, ...], old: tuple[str, ...]) -> bool:
        def follows_a_move(glob: str) -> bool:
            before = [was for path, was in self._files.items() if matches_any((glob,), path)]
            kept = set(before) - self._added
            return bool(kept) and all(matches_any(old, was) for was in kept)

        moved = {glob for glob in positive(new) if not self._stays(glob) and follows_a_move(glob)}
        globs = [glob.removeprefix("!") for glob in (*(positive(new) or ["**"]), *old)]
        samples = (path for glob in globs if glob not in moved for path in _samples(glob))
        return all(matches_any(old, path) for path in samples if matches_any(new, path))

    def _bans_module(self, new: CodeRule, old: CodeRule) -> bool:
        now, then = (_module(each.values[0]) for each in (new, old))
        if not _holds(now, then):
            if not self._is_moved(then, now):
                return False
            allowed = [_module(each).replace(now, then, 1) for each in _allowed(new)]
        else:
            allowed = list(map(_module, _allowed(new)))
        return all(
            any(_holds(_module(before), each) for before in _allowed(old))
            for each in allowed
            if _holds(then, each) or _holds(each, then)
        )

    def _is_moved(self, old: str, new: str) -> bool:
        """Return whether the change renames one module to another."""
        then, now = old.split("/"), new.split("/")
        while len(then) > 1 and len(now) > 1 and then[0] == now[0]:
            then, now = then[1:], now[1:]
        pattern, name = rf"(?<![^/]){re.escape('/'.join(then))}(?=[/.])", "/".join(now)
        return any(re.sub(pattern, lambda _: name, was) == p for p, was in self._renamed.items())


def _scope(rule: NoteRule) -> tuple[tuple[str, ...], ...]:
    return rule.governs, rule.entry.within


def _samples(glob: str) -> Iterator[str]:
    """Yield paths that a glob matches, and that no narrower glob does."""
    body = glob.removeprefix("./").strip("/")
    for folders in ("", f"{_ANY}/{_ANY}/"):
        path = body.replace("**/", folders) if "/" in glob.rstrip("/") else folders + body
        path = re.sub(r"\\(.)|\[(\w)[^\]]*\]|\*+|\?", lambda m: m[1] or m[2] or _ANY, path)
        # A glob that matches a path matches all below it, so `src` and `src/**` compare equal.
        yield f"{path}/{_ANY}"


def _allowed(entry: CodeRule) -> tuple[str, ...]:
    return tuple(value for value in entry.values if value.startswith("!"))


def _module(name: str) -> str:
    name = name.strip().removeprefix("!").removeprefix("node:")
    return name.strip("/") if "/" in name else re.sub(r"::|\.", "/", name)


def _holds(outer: str, inner: str) -> bool:
    return matches_any((f"/{outer.removesuffix('/**')}",), inner)


def _pattern(entry: CodeRule) -> object:
    if entry.is_whole_rule:
        rule = _unordered(json.loads(entry.values[0]))
        return rule["rule"] if list(rule) == ["rule"] else rule
    return {"pattern": _tokens(entry.values[0])}


def _unordered(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _unordered(value[name], name) for name in sorted(value)}
    if isinstance(value, list):
        return sorted(map(_unordered, value), key=repr)
    return _tokens(value) if key == "pattern" else value


def _tokens(pattern: object) -> list[str]:
    return re.findall(r"""'[^']*'|"[^"]*"|[\w$]+|\S""", str(pattern))


def _alternatives(regex: str) -> set[str]:
    """Return a regular expression's choices: those at its top, or else of its one plain group."""
    tokens = re.findall(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?[aimsux]+\)|\(\?:|.", regex)
    depths = list(accumulate((each in ("(", "(?:")) - (each == ")") for each in tokens))
    bars = [at for at, each in enumerate(tokens) if each == "|"]
    start, end = 0, len(tokens)
    if bars and all(depths[at] == 1 for at in bars):
        start = max(at for at in range(bars[0]) if at == 0 or depths[at - 1] == 0) + 1
        end = next((at for at in range(bars[0], end) if depths[at] == 0), end)
        # Choices in a lookaround or a repeated group don't simply add up.
        if bars[-1] > end or tokens[start] == "?" or tokens[end + 1 : end + 2] in _REPEATS:
            return {regex}
    else:
        bars = [at for at in bars if depths[at] == 0]
    before, after = "".join(tokens[: max(start - 1, 0)]), "".join(tokens[end + 1 :])
    spans = zip([start, *(at + 1 for at in bars)], [*bars, end], strict=True)
    return {before + "".join(tokens[first:last]) + after for first, last in spans}
