"""Whether a note's globs and patterns can be taken at their word."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmgen.notes.note import Note


def has_valid_front_matter(note: "Note") -> bool:
    """Values salvaged from bad YAML may be fragments: `[{pattern: x}]` would match any `a`."""
    return not any(each.rule == "invalid-frontmatter" for each in note.findings)
