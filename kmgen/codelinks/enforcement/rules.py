"""Which rules are in force, and which files each applies to."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from kmgen.codelinks.file_kinds import quotes_notes
from kmgen.codelinks.glob_parts import fixed_start, positive
from kmgen.codelinks.validity import has_valid_front_matter
from kmgen.core.config import Config
from kmgen.core.globs import Globs
from kmgen.core.paths import name_of
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import derived, derived_cache, with_sources
from kmgen.notes.code_rule import LINE_KINDS, CodeRule
from kmgen.notes.note import Note
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_CACHE = "code-rules"


class NoteRule(NamedTuple):
    """An entry of `enforce` or `forbid`, with what is needed of its note."""

    note: str
    label: str
    governs: tuple[str, ...]
    entry: CodeRule

    def covers(self, path: str) -> bool:
        """Return whether the note governs a path, and `in` keeps it."""
        return _matches(self.governs, path) and matches_any(self.entry.within, path)

    def names_type_of(self, path: str) -> bool:
        """Return whether a glob asks for this type of file by its extension, as `*.json` does."""
        ending = "." + path.rpartition(".")[2]
        return any(glob.endswith(ending) for glob in positive(self.governs + self.entry.within))

    def to_row(self) -> tuple[Any, ...]:
        return (*self[:-1], tuple(self.entry))

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "NoteRule":
        return cls._make((*row[:-1], CodeRule(*row[-1])))


def stated_rules(note: Note) -> list[NoteRule]:
    """Return a note's rules, whatever its status."""
    if not (note.rules and has_valid_front_matter(note)):
        return []
    return [NoteRule(note.path, note.label, note.governs or (), each) for each in note.rules]


def enforced_rules(graph: "Graph", note: Note) -> list[NoteRule]:
    """Return a note's rules if it is in force."""
    if not (note.rules and note.governs and graph.in_force(note)):
        return []
    # An ADR whose status is, say, "On hold" has not been accepted.
    undecided = note.kind == "adr" and note.status == "other"
    return [] if undecided and not graph.succession.says_it_is_amended(note) else stated_rules(note)


def rules_in_force(graph: "Graph") -> list[NoteRule]:
    """Return every rule that applies in this repository, its sources' included."""
    graph = with_sources(graph)
    notes = (note for note in graph.notes.values() if note.rules)
    return [rule for note in notes for rule in enforced_rules(graph, note)]


def enabled_rules(config: Config, rules: Iterable[NoteRule]) -> list[NoteRule]:
    """Drop the rules whose findings `[rules]` turns off."""
    return [rule for rule in rules if config.rules.get(rule.entry.reported_as) != "off"]


def cached_rules_in_force(workspace: Workspace, snapshot: Snapshot) -> list[NoteRule]:
    """Like `rules_in_force`, but with a warm cache no note is loaded."""
    return list(map(NoteRule.from_row, derived(workspace, snapshot, _CACHE, _rows)))


def cache_rules(graph: "Graph", snapshot: Snapshot) -> None:
    """Save the rules in force, so that the next commit of code loads no note."""
    derived_cache(graph.workspace, snapshot, _CACHE).set(_rows(graph))


def _rows(graph: "Graph") -> list[tuple[Any, ...]]:
    return [rule.to_row() for rule in rules_in_force(graph)]


def files_by_rule(
    workspace: Workspace, rules: Iterable[NoteRule], files: Iterable[str]
) -> dict[NoteRule, list[str]]:
    """Return the files that each rule applies to, in order."""
    members, ordered = Membership(workspace), sorted(files)
    is_prose = functools.cache(lambda path: members.is_document(path) or quotes_notes(path))
    governed = functools.cache(lambda globs: [path for path in ordered if _matches(globs, path)])

    def applies(rule: NoteRule, path: str) -> bool:
        # Notes, and the files that repeat them, may quote what they forbid.
        return rule.covers(path) and (
            not is_prose(path) or (rule.entry.kind not in LINE_KINDS and rule.names_type_of(path))
        )

    return {rule: [p for p in governed(rule.governs) if applies(rule, p)] for rule in rules}


def is_named(entry: CodeRule, path: str) -> bool:
    """Return whether a file meets `must_be_named`. Only a glob with a `/` sees its folders."""
    has_folders = any("/" in glob for glob in entry.values)
    return matches_any(entry.values, path if has_folders else name_of(path))


def matches_any(globs: tuple[str, ...], path: str) -> bool:
    """Match the globs of an entry. With only `!` globs, or none, all other paths match."""
    return not globs or _matches(globs if _starts(globs) else ("**", *globs), path)


def _matches(globs: tuple[str, ...], path: str) -> bool:
    # Compiling a glob is slow, and its fixed start rules out most paths.
    return path.startswith(_starts(globs)) and _compiled(globs).matches(path)


@functools.cache
def _starts(globs: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(fixed_start, positive(globs)))


_compiled = functools.cache(Globs)
