"""The header fields that record where and when a note was first committed."""

from typing import NamedTuple

from kmgen.core.edit import Edit, modify
from kmgen.notes.note import Note


class Stamp(NamedTuple):
    created: str | None
    author: str | None
    branch: str | None
    commit: str | None
    """The commit that the note was written on top of; a commit can't hold its own hash."""


def needs_stamp(note: Note) -> bool:
    return not note.stamped and note.editable


def stamp_edit(note: Note, stamp: Stamp) -> Edit:
    def change(data: bytes) -> bytes:
        from kmgen.core.yaml_writer import Quoted, Value
        from kmgen.notes.front_matter_edit import set_fields
        from kmgen.notes.reader import read_note

        # The work tree's copy may state more than the staged one does.
        copies = (note, read_note(note.path, data))
        fields: dict[str, Value] = {}
        if stamp.created and not any(copy.states("date") for copy in copies):
            fields["created"] = stamp.created
        # Some people put their address in git's user.name.
        author = "" if "@" in (stamp.author or "") else stamp.author
        if author and not any(copy.states("author") for copy in copies):
            fields["author"] = author
        # Eight digits in quotes stay text to YAML, and leave secret scanners quiet.
        git = {"branch": stamp.branch, "commit": stamp.commit and Quoted(stamp.commit[:8])}
        if any(git.values()):
            fields["git"] = {key: value for key, value in git.items() if value}
        return set_fields(data, fields, overwrite=False)

    return modify(note.path, change)
