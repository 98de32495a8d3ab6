"""A Markdown file of the graph, as a value that depends on its path and bytes alone."""

from typing import Any, NamedTuple

from kmgen.core.finding import Finding

# Roles. Only a NOTE is listed, linked back to or published.
NOTE = "note"
INDEX = "index"
TEMPLATE = "template"
GUIDE = "guide"
"""Prose around the notes: `rules.md`, `MEMORY.md`, how to write an ADR."""
NOTE_OR_GUIDE = "note-or-guide"
"""Nothing in the file marks it as a record; the graph judges by its neighbours."""

# Forms of link.
PATH = "path"
IMAGE = "image"
WIKI = "wiki"
NUMBER = "number"
NAME = "name"
"""A stem, title or path given as a plain value, mostly in a header."""

# Relations that kmgen understands. Any other type is carried along as written.
RELATED = "related"
SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded-by"

RETIRED = ("rejected", "deprecated", "superseded")


class Link(NamedTuple):
    form: str
    target: str
    """As written, decoded, without its anchor. Empty for a link within the page."""
    anchor: str
    place: str
    """Where a PATH or IMAGE points, from the repo's root."""
    relation: str
    """Empty for a mention in the text."""
    line: int
    start: int
    end: int
    """The span of `target` in the file's text; both -1 when it can't be rewritten."""
    firm: bool = True
    """False when it may be mere text, so that leading nowhere is no fault."""


class Forbid(NamedTuple):
    pattern: str
    message: str
    line: int


class Entry(NamedTuple):
    """A `##` section of a concept file."""

    title: str
    anchor: str
    line: int


class Note(NamedTuple):
    collection: str
    """The folder of its collection. With `path`, the note's identity."""
    path: str
    role: str
    kind: str
    title: str
    """Without its number, and with any secret masked."""
    label: str = ""
    """What generated text calls it: `ADR-007: Title`, with all sensitive data masked."""
    line: int = 1
    """The title's line, where findings on the whole note point."""
    number: int | None = None
    prefix: str = ""
    """What sets its number sequence apart, such as `ACME-PAY`; mostly empty."""
    status: str | None = None
    status_text: str | None = None
    status_line: int = 0
    date: str | None = None
    moment: str = ""
    """The UTC time, when the date came with a time of day."""
    date_choices: tuple[str, ...] = ()
    """Day-first and month-first readings of an ambiguous date, until the graph settles it."""
    date_order: str = ""
    """`dmy` or `mdy`, when the note's dates show which it uses."""
    date_line: int = 0
    tags: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    summary: str = ""
    draft: bool = False
    stamped: bool = False
    has_front_matter: bool = False
    stated: str = ""
    """The names of the fields stated in any dialect, a line each."""
    anchors: str = ""
    """A line each."""
    governs: tuple[str, ...] | None = None
    """None when not stated; empty when the note says that it governs nothing."""
    governs_line: int = 0
    touch_budget: tuple[str, ...] | None = None
    acceptance: str = ""
    contract: str = ""
    review_by: str | None = None
    review_line: int = 0
    memory: str = ""
    source: str = ""
    digest: int = 0
    """Of what a person wrote: blocks, stamps and line ends don't count."""
    decision_digest: int = 0
    decision_line: int = 0
    blocks: tuple[tuple[str, int], ...] = ()
    """The name of each generated block, with the checksum of its content."""
    allowed: tuple[tuple[int, str], ...] = ()
    """Lines on which a comment silences a rule."""
    links: tuple[Link, ...] = ()
    forbid: tuple[Forbid, ...] = ()
    entries: tuple[Entry, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Faults that show in this file alone."""

    def states(self, field: str) -> bool:
        return field in self.stated.split("\n")

    def has_anchor(self, anchor: str) -> bool:
        """Whether the anchor exists, or may exist in text that can't be decoded."""
        return anchor in self.anchors.split("\n") or (self.is_legacy and not anchor.isascii())

    @property
    def is_legacy(self) -> bool:
        """Whether the file is in an encoding other than UTF-8 or UTF-16."""
        return any(each.rule == "not-utf8" for each in self.findings)

    @property
    def editable(self) -> bool:
        """A file that kmgen can't read whole stays as it is."""
        broken = ("invalid-frontmatter", "invalid-block", "unreadable-file")
        return not any(each.rule in broken for each in self.findings)

    @property
    def recency(self) -> tuple[str, str]:
        """Sorts older notes first; break ties by path."""
        return self.date or "", self.moment


_NESTED = (Link, Forbid, Entry, Finding)
_new: Any = tuple.__new__


def to_row(note: Note) -> tuple[Any, ...]:
    """The note as plain tuples, for a cache."""
    nested: Any = note[-4:]
    return (*note[:-4], *(tuple(map(tuple, values)) for values in nested))


def from_row(row: tuple[Any, ...]) -> Note:
    if row[-4:] != ((), (), (), ()):
        row = row[:-4] + tuple(
            [
                values and tuple([_new(cls, value) for value in values])
                for cls, values in zip(_NESTED, row[-4:], strict=True)
            ]
        )
    note: Note = _new(Note, row)
    return note
