"""The Note type: everything that can be read from one file's path and bytes."""

from typing import Any, NamedTuple

from kmgen.core import paths
from kmgen.core.finding import Finding
from kmgen.notes.code_rule import CodeRule

# Roles. Only a NOTE is listed, linked back to or published.
NOTE = "note"
INDEX = "index"
TEMPLATE = "template"
GUIDE = "guide"
"""Supporting documentation, such as `rules.md`, `MEMORY.md` or a guide to writing ADRs."""
NOTE_OR_GUIDE = "note-or-guide"
"""Undetermined from the file alone; the graph decides from the files around it."""

# Forms of link.
PATH = "path"
IMAGE = "image"
WIKI = "wiki"
NUMBER = "number"
NAME = "name"
"""A stem, title or path given as a plain value, usually in front matter."""

LABEL_PREFIX = ":label:"
"""Starts the target of a PATH link that names one of a note's `labels`, as `:ref:` does."""

# Relations that kmgen understands. Any other type is kept as written.
RELATED = "related"
SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded-by"
AMENDS = "amends"
AMENDED_BY = "amended-by"

# What a link's sentence can say of the linked record, besides AMENDS and AMENDED_BY.
KEEPS = "keeps"
"""Some of it still holds."""
TOUCHES = "touches"
"""Something in it is replaced, which may be all that it decided."""
DIVIDES = "divides"
"""It has parts that are treated differently."""

# What format 1 blocks make of an amendment that only a record's wording shows.
UNTYPED = "untyped"
LEFT_OUT = "left-out"

RETIRED = ("rejected", "deprecated", "superseded")


class Link(NamedTuple):
    form: str
    target: str
    """As written, decoded, without its anchor. Empty for a link within the page."""
    anchor: str
    place: str
    """The target of a PATH or IMAGE link, relative to the repository root."""
    relation: str
    """Empty for a mention in the text."""
    line: int
    start: int
    end: int
    """The span of `target` in the file's text; both -1 when it can't be rewritten."""
    definite: bool = True
    """False when it may be ordinary text, so a missing target is not an error."""
    scope: str = ""
    """AMENDS, AMENDED_BY, KEEPS, TOUCHES or DIVIDES, when its field or sentence says so."""
    qualifier: str | None = None
    """The other words in a field or label that says "supersedes". None if a sentence says it."""
    word_before: str = ""
    """For a NUMBER, the word that may name its collection."""
    quoted_title: str = ""
    """For a NUMBER, the title in `"ADR-7: Title"`."""
    at_format_1: str = ""
    """UNTYPED, or LEFT_OUT if only the amendment makes it a link. Older clones see no more."""


class ConceptEntry(NamedTuple):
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
    """Its name in generated text: `ADR-007: Title`, with all sensitive data masked."""
    line: int = 1
    """The title's line, where findings on the whole note point."""
    number: int | None = None
    prefix: str = ""
    """The prefix of its number sequence, such as `ACME-PAY`; usually empty."""
    status: str | None = None
    status_text: str | None = None
    status_word: str = ""
    """The status as a short label, in the team's own word. May be empty."""
    format_1_status: str = ""
    status_line: int = 0
    date: str | None = None
    moment: str = ""
    """The UTC time, when the date came with a time of day."""
    date_choices: tuple[str, ...] = ()
    """Day-first and month-first readings of an ambiguous date, until the graph picks one."""
    date_order: str = ""
    """`dmy` or `mdy`, when the note's dates show which it uses."""
    date_line: int = 0
    tags: tuple[str, ...] = ()
    inline_tags: tuple[str, ...] = ()
    """The other tags, from lines such as `#queue #ops`. Format 1 has none."""
    authors: tuple[str, ...] = ()
    roles: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Its deciders, approvers and owners, each with their names."""
    summary: str = ""
    """What was decided or learned. Empty if no sentence says so."""
    format_1_summary: str = ""
    draft: bool = False
    stamped: bool = False
    has_front_matter: bool = False
    stated: str = ""
    """The names of the fields that the note has in any dialect, one per line."""
    anchors: str = ""
    """One per line."""
    labels: str = ""
    """The names by which reStructuredText or AsciiDoc refers to it from any file, one per line."""
    slugs: tuple[str, ...] = ()
    """The addresses that its front matter gives it on the team's own site."""
    aliases: tuple[str, ...] = ()
    """Its other names in Obsidian and Foam."""
    governs: tuple[str, ...] | None = None
    """None when not stated; empty when the note says that it governs nothing."""
    governs_line: int = 0
    repos: tuple[str, ...] = ()
    """The other repositories in which its `governs` and rules apply."""
    touch_budget: tuple[str, ...] | None = None
    acceptance: str = ""
    contract: str = ""
    review_by: str | None = None
    review_line: int = 0
    memory: str = ""
    source: str = ""
    digest: int = 0
    """A checksum of the content, ignoring blocks, stamps and line endings."""
    decision_digest: int = 0
    decision_line: int = 0
    blocks: tuple[tuple[str, int], ...] = ()
    """The name of each generated block, with the checksum of its content."""
    allowed: tuple[tuple[int, str], ...] = ()
    """Lines on which a comment silences a rule."""
    links: tuple[Link, ...] = ()
    rules: tuple[CodeRule, ...] = ()
    """The entries of `forbid`, then those of `enforce`."""
    entries: tuple[ConceptEntry, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Problems that can be found from this file alone."""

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
        """Whether the file is Markdown and parsed without errors, so that it is safe to edit."""
        return self.is_parsed and not paths.other_format(self.path)

    @property
    def is_parsed(self) -> bool:
        """Whether the file parsed without errors."""
        broken = ("invalid-frontmatter", "invalid-block", "unreadable-file")
        return not any(each.rule in broken for each in self.findings)

    @property
    def recency(self) -> tuple[str, str]:
        """A sort key that puts older notes first."""
        return self.date or "", self.moment


_new: Any = tuple.__new__


def to_row(note: Note) -> tuple[Any, ...]:
    """Convert a note to plain tuples, for the cache."""
    nested: Any = note[-4:]
    return (*note[:-4], *(tuple(map(tuple, values)) for values in nested))


def from_row(row: tuple[Any, ...]) -> Note:
    links, rules, entries, findings = row[-4:]
    if links or rules or entries or findings:
        row = row[:-4] + (  # noqa: RUF005
            links and tuple([_new(Link, each) for each in links]),
            rules and tuple([_new(CodeRule, each) for each in rules]),
            entries and tuple([_new(ConceptEntry, each) for each in entries]),
            findings and tuple([_new(Finding, each) for each in findings]),
        )
    note: Note = _new(Note, row)
    return note
