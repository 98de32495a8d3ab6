"""The front matter fields that record where and when a note was first committed."""

from typing import NamedTuple

from kmgen.core.edit import Edit, modify
from kmgen.core.yaml_writer import Quoted, Value
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import set_fields
from kmgen.notes.note import Note
from kmgen.notes.reader import read_note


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
    notes = list(filter(needs_stamp, notes))
    if not (notes and repo and graph.config.stamp):
        return []
    name, date = refs.author(repo) or (None, None)
    stamp = Stamp(date, name, refs.current_branch(repo), next(iter(change.parents), None))
    return [stamp_edit(note, stamp) for note in notes]


def stamp_edit(note: Note, stamp: Stamp) -> Edit:
    def change(data: bytes) -> bytes:
        # The work tree's copy may state more than the staged one does.
        copies = (note, read_note(note.path, data))
        fields: dict[str, Value] = {}
        if stamp.created and not any(copy.states("date") for copy in copies):
            fields["created"] = stamp.created
        # Some people put their email address in git's user.name.
        author = "" if "@" in (stamp.author or "") else stamp.author
        if author and not any(copy.states("author") for copy in copies):
            fields["author"] = author
        # Quotes keep the hash a string in YAML. A short hash does not trigger secret scanners.
        git = {"branch": stamp.branch, "commit": stamp.commit and Quoted(stamp.commit[:8])}
        if any(git.values()):
            fields["git"] = {key: value for key, value in git.items() if value}
        return set_fields(data, fields, overwrite=False)

    return modify(note.path, change)
