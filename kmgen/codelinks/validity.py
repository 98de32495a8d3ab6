"""Whether a note's globs and patterns can be trusted."""

from kmgen.notes.note import Note


def has_valid_front_matter(note: Note) -> bool:
    """Return False if the YAML is invalid, as values recovered from it may be fragments."""
    return not any(each.rule == "invalid-frontmatter" for each in note.findings)
