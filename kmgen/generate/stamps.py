"""The front matter fields that record where and when a note was first committed."""

import functools
import re
from typing import NamedTuple

from kmgen.core.edit import Edit, modify
from kmgen.core.text import Splice
from kmgen.core.yaml_writer import Quoted, Value
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.git.invocation import is_amending, is_fixup
from kmgen.git.repo import Repo
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text, set_fields
from kmgen.notes.markup import without_controls
from kmgen.notes.note import Note
from kmgen.notes.reader import read_note
from kmgen.sensitive.scanner import Patterns, find_sensitive


class Stamp(NamedTuple):
    created: str | None
    author: str | None
    branch: str | None
    commit: str | None
    """The parent commit, because a commit can't contain its own hash."""


def needs_stamp(note: Note) -> bool:
    return not note.stamped and note.editable


def stamp_edits(graph: Graph, change: Change) -> list[Edit]:
    """Return edits that stamp the unstamped notes which a change adds."""
    repo = graph.workspace.repo
    notes = [graph.notes[path] for path in sorted(change.added) if path in graph.notes]
    if not (notes and repo and graph.config.stamp):
        return []
    head = next(iter(change.parents), None)
    base = _final_parent(repo, head) if change.staged else head
    edits = []
    if head and base != head:
        edits += [
            _rebase_edit(note, head, base) for note in notes if note.stamped and note.editable
        ]
    if unstamped := list(filter(needs_stamp, notes)):
        name, date = refs.author(repo) or (None, None)
        stamp = Stamp(date, name, refs.current_branch(repo), base)
        edits += [stamp_edit(note, stamp, graph.config.patterns) for note in unstamped]
    return edits


def _final_parent(repo: Repo, head: str | None) -> str | None:
    """Return the commit that will be the new one's parent, or None if a rebase will decide."""
    if head is None or is_fixup():
        return None
    return refs.commit_of(repo, f"{head}^") if is_amending(repo) else head


def _rebase_edit(note: Note, replaced: str, base: str | None) -> Edit:
    """Correct a stamp that `kmgen sync` made on top of a commit which is being replaced."""

    def change(data: bytes) -> bytes:
        text = editable_text(data)
        front_matter = text.content[: read_front_matter(text.content).body_start]
        found = re.search(rf'(?m)^ +commit: "({replaced[:8]})"\n', front_matter)
        if found is None:
            return data
        return text.splice(
            [Splice(*found.span(1), base[:8]) if base else Splice(*found.span(), "")]
        )

    return modify(note.path, change)


def _publishable(key: str, value: str | None, patterns: Patterns) -> str | None:
    """Return a name from git, unless it has an e-mail address or anything that `check` reports."""
    value = without_controls(value or "")
    is_safe = "@" not in value and not find_sensitive(f"{key}: {value}", patterns)
    return value if is_safe else None


def stamp_edit(note: Note, stamp: Stamp, patterns: Patterns = ()) -> Edit:
    author = _publishable("author", stamp.author, patterns)
    branch = _publishable("branch", stamp.branch, patterns)

    @functools.cache  # It is applied to each copy of the file, and most are the same.
    def change(data: bytes) -> bytes:
        # The work tree's copy may state more than the staged one does.
        copies = (note, read_note(note.path, data))
        fields: dict[str, Value] = {}
        if stamp.created and not any(copy.states("date") for copy in copies):
            fields["created"] = stamp.created
        if author and not any(copy.states("author") for copy in copies):
            fields["author"] = author
        # Quotes keep the hash a string in YAML. A short hash does not trigger secret scanners.
        git = {"branch": branch, "commit": stamp.commit and Quoted(stamp.commit[:8])}
        if any(git.values()):
            fields["git"] = {key: value for key, value in git.items() if value}
        return set_fields(data, fields, overwrite=False)

    return modify(note.path, change)
