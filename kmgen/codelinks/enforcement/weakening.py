"""Find the rules that a change removes, narrows or turns off."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kmgen.codelinks.enforcement.rules import NoteRule, enabled_rules, rules_in_force
from kmgen.codelinks.enforcement.strictness import Comparison, demands, has_all_names, same_kind
from kmgen.codelinks.validity import has_valid_front_matter
from kmgen.core.config import CONFIG_FILE, LOCK_FILE
from kmgen.core.finding import ERROR, WARNING
from kmgen.core.terminal import join_some, pluralize
from kmgen.git.change import Change, Difference
from kmgen.graph.derived import with_sources
from kmgen.graph.store import why_skipped
from kmgen.notes.code_rule import LINE_KINDS, MUST_CONTAIN, NO_CODE, CodeRule
from kmgen.notes.note import Note
from kmgen.workspace.folders import configured_dirs

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph


class Weakening(NamedTuple):
    path: str
    """The file whose change is the cause: the note, kmgen.toml or kmgen.lock."""
    line: int
    label: str
    """The note's title, as it was. Empty if the cause weakens the rules of all notes."""
    detail: str


class _Loss(NamedTuple):
    outcome: str
    files: tuple[str, ...] = ()
    """Where, if the rule still holds elsewhere."""


def weakenings(graph: "Graph", change: Change, parents: Sequence["Graph"]) -> list[Weakening]:
    """Return what was weakened against every parent, so that a merge is blamed for neither side."""
    first, *others = (
        list(dict.fromkeys(_WeakeningFinder(parent, graph, difference).find()))
        for parent, difference in zip(parents, change.differences, strict=True)
    )
    elsewhere = [{each.path for each in found} for found in others]
    return [each for each in first if all(each.path in paths for paths in elsewhere)]


class _WeakeningFinder:
    def __init__(self, before: "Graph", after: "Graph", difference: Difference) -> None:
        self._before, self._after, self._difference = before, after, difference
        self._comparison = Comparison(after.snapshot, difference)
        self._rules = rules_in_force(after)
        self._new_paths = {old: new for new, old in difference.renamed.items()}

    def find(self) -> Iterator[Weakening]:
        old = enabled_rules(self._before.config, rules_in_force(self._before))
        if not old:
            return
        yield from self._in_config(old)
        now = {_unplaced(rule) for rule in self._rules}
        yield from self._left_to_discovery([rule for rule in old if _unplaced(rule) in now])
        unfetched = {each.name for each in self._after.workspace.sources() if not each.manifest}
        by_note: dict[str, list[NoteRule]] = {}
        for rule in old:
            by_note.setdefault(rule.note, []).append(rule)
        for path, rules in by_note.items():
            note = self._note_now(path)
            # What this clone can't read is reported as `unchecked`.
            if not (self._source_of(path) in unfetched or (note and why_skipped(note))):
                yield from self._in_note(path, note, [r for r in rules if _unplaced(r) not in now])

    def _source_of(self, path: str) -> str:
        return self._before.workspace.source_of(path)

    def _note_now(self, path: str) -> Note | None:
        notes = with_sources(self._after).notes
        if note := notes.get(self._new_paths.get(path, path)):
            return note
        # Git sees no rename if most of the text changed too.
        label = with_sources(self._before).notes[path].label
        added = (notes[each] for each in sorted(self._difference.added) if each in notes)
        return next((each for each in added if each.label == label), None)

    def _in_config(self, old: Sequence[NoteRule]) -> Iterator[Weakening]:
        for name in sorted({rule.entry.reported_as for rule in old}):
            then, now = (g.config.rules.get(name, ERROR) for g in (self._before, self._after))
            own = [rule for rule in old if rule.entry.reported_as == name]
            own = [rule for rule in own if now == "off" or rule.entry.severity == ERROR]
            if own and now not in (then, ERROR):
                effect = "turns off" if now == "off" else "makes a warning of"
                yield Weakening(CONFIG_FILE, 1, "", f'`{name} = "{now}"` {effect} {_count(own)}.')

    def _left_to_discovery(self, kept: Sequence[NoteRule]) -> Iterator[Weakening]:
        """Report the rules that are now in force only in a folder that the hook can't find."""
        before = self._before.workspace
        if not (self._after.workspace.is_discovered and before.config.dirs):
            return
        named = before.with_dirs(*configured_dirs(before))
        if own := [rule for rule in kept if named.holds(rule.note)]:
            detail = f"With no `dir` in {CONFIG_FILE}, the hook no longer enforces {_count(own)}."
            yield Weakening(CONFIG_FILE, 1, "", detail)

    def _in_note(self, path: str, note: Note | None, rules: list[NoteRule]) -> Iterator[Weakening]:
        old = with_sources(self._before).notes[path]
        is_public = note and note.path in with_sources(self._after).shared
        place, line = (note.path, note.governs_line or 1) if note and is_public else (path, 1)
        if self._source_of(path):
            place, line = CONFIG_FILE if CONFIG_FILE in self._difference.touched else LOCK_FILE, 1
        own = [rule for rule in self._rules if note and rule.note == note.path]
        sentences = []
        if own and note and place == note.path and not has_all_names(note.repos, old.repos):
            then, now = (", ".join(each.repos) or "none" for each in (old, note))
            sentences.append(f"Its `repos` went from {then} to {now}.")
        successors = [note.path, *with_sources(self._after).view(note).current] if note else []
        losses = [
            (rule._replace(entry=demand), loss)
            for rule in rules
            for demand in demands(rule.entry)
            if (loss := self._loss(rule._replace(entry=demand), successors, old))
        ]
        if losses:
            sentences += ["" if own else self._why_not_in_force(path, note), *_describe(losses)]
        if sentences:
            yield Weakening(place, line, old.label, " ".join(filter(None, sentences)))

    def _loss(self, old: NoteRule, successors: Sequence[str], note: Note) -> _Loss | None:
        """Say what became of one demand, or None if the rules in force still make it.

        `successors` has the path of its note now, and those of the notes that replace it.
        """
        compare = self._comparison
        keeping = [
            rule
            for rule in self._rules
            if any(compare.implies(each, old.entry) for each in demands(rule.entry))
        ]
        # An unrelated note may have the same rule for other code.
        if not any(rule.note in successors for rule in keeping) and (
            compare.lost(old, keeping, elsewhere=True) == compare.lost(old, [], elsewhere=True)
        ):
            own = [rule for rule in self._rules if rule.note in successors]
            return _Loss(self._replacement(old.entry, own, note) or "no longer enforced")
        if lost := compare.lost(old, keeping, elsewhere=bool(note.repos)):
            return _Loss("no longer enforced", tuple(lost))
        blocking = [rule for rule in keeping if rule.entry.severity == ERROR]
        is_lowered = old.entry.severity != WARNING and (
            not blocking or compare.lost(old, blocking, elsewhere=bool(note.repos))
        )
        return _Loss("lowered to a warning") if is_lowered else None

    def _replacement(self, old: CodeRule, own: Sequence[NoteRule], note: Note) -> str:
        before = {each.values for entry in note.rules for each in demands(entry)}
        new = [
            f"“{each.demand()}”"
            for rule in own
            for each in demands(rule.entry)
            if same_kind(each, old) and each.values not in before
        ]
        # Which of two patterns matches more can't be told in general.
        doubt = ", which may allow more" if old.kind in (NO_CODE, MUST_CONTAIN, *LINE_KINDS) else ""
        return f"replaced by {join_some(new)}{doubt}" if new else ""

    def _why_not_in_force(self, path: str, note: Note | None) -> str:
        graph = with_sources(self._after)
        if source := self._source_of(path):
            return f"It is from the source `{source}`."
        if note is None:
            gone = path in self._difference.deleted
            return "It was deleted." if gone else "It is excluded, or outside the notes."
        view = graph.view(note)
        if not has_valid_front_matter(note):
            return "Its front matter is invalid."
        if not view.shared:
            return "It is now a draft, or private."
        if view.current:
            return f"It is superseded by {join_some(list(map(graph.short_name, view.current)))}."
        if note.rules and not note.governs:
            return "It governs nothing now."
        return f"It is now {view.status_word}." if note.rules or not view.in_force else ""


def _count(rules: Sequence[NoteRule]) -> str:
    labels = join_some(list(dict.fromkeys(rule.label for rule in rules)))
    return f"{pluralize(len(rules), 'rule')}, of {labels}"


def _describe(losses: Sequence[tuple[NoteRule, _Loss]]) -> Iterator[str]:
    """Yield a sentence for each outcome, so that a note with many rules stays short."""
    groups: dict[tuple[str, bool], list[tuple[NoteRule, _Loss]]] = {}
    for rule, loss in losses:
        groups.setdefault((loss.outcome, bool(loss.files)), []).append((rule, loss))
    for (outcome, _), own in groups.items():
        texts = list(dict.fromkeys(f"“{rule.entry.demand()}”" for rule, _ in own))
        files = sorted({path for _, loss in own for path in loss.files})
        verb, where = "is" if len(texts) == 1 else "are", f" on {join_some(files)}" if files else ""
        yield f"{join_some(texts, 2)} {verb} {outcome}{where}."


def _unplaced(rule: NoteRule) -> object:
    return rule.governs, rule.entry._replace(line=0)
