"""Parse a file into a Note. Problems become findings; nothing is raised."""

import re
from collections.abc import Iterable, Iterator

from kmgen.core import paths
from kmgen.core.config import NO_TEAM_WORDS, TeamWords
from kmgen.core.finding import SKIPPED, Finding, finding
from kmgen.core.text import DecodedText, NotTextError, decode
from kmgen.notes import names, titles, validation
from kmgen.notes.allow import allowed_lines
from kmgen.notes.blocks import checksum
from kmgen.notes.dialects.dating import read_date
from kmgen.notes.dialects.relations import read_links
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    Statement,
    read_statements,
)
from kmgen.notes.dialects.status import choose_status, read_statuses, visible_text, with_meanings
from kmgen.notes.dialects.team_words import first_clause, shown_word
from kmgen.notes.dialects.vocabulary import EMPTY_VALUES, PEOPLE, ROLES, fold
from kmgen.notes.digests import decision_digest, note_digest
from kmgen.notes.document import Document
from kmgen.notes.fields import FrontMatterFields
from kmgen.notes.format_1_summary import format_1_summary
from kmgen.notes.front_matter import key_name
from kmgen.notes.inline_tags import inline_tags
from kmgen.notes.legacy import without_garbled_values
from kmgen.notes.markup import without_controls
from kmgen.notes.note import (
    NOTE,
    NOTE_OR_GUIDE,
    RETIRED,
    SUPERSEDED_BY,
    TEMPLATE,
    ConceptEntry,
    Link,
    Note,
)
from kmgen.notes.roles import CONCEPT_FILES, FileClassifier, entry_headings
from kmgen.notes.summaries import read_summary
from kmgen.notes.translation import ANCHOR, ATTRIBUTES
from kmgen.sensitive.scanner import Patterns, find_sensitive, mask


def read_note(
    path: str,
    data: bytes,
    collection_dir: str = "",
    patterns: Patterns = (),
    words: TeamWords = NO_TEAM_WORDS,
) -> Note:
    try:
        text = decode(data)
    except NotTextError as error:
        return unreadable_note(
            path, f"It can't be read: {error}. Save it as UTF-8.", collection_dir
        )
    if name := paths.other_format(path):
        return _converted_note(path, name, text, collection_dir, patterns, words)
    document = Document(text.content, words)
    note = _Reader(path, document, collection_dir, patterns, ascii_only=text.is_legacy).note()
    return without_garbled_values(note, text, document) if text.is_legacy else note


def _converted_note(
    path: str, name: str, text: DecodedText, folder: str, patterns: Patterns, words: TeamWords
) -> Note:
    from kmgen.notes.formats import converted

    try:
        document = converted.ConvertedDocument(path, text.content, words)
    except ImportError:
        rest = "but only scanned for secrets. Install kmgen with its `formats` extra."
        skipped = finding("unreadable-file", path, 1, f"It was not read, {rest}", SKIPPED)
        problem = skipped._replace(cause=f"{{subjects}} were not read, {rest}")
    except converted.ConversionError as error:
        reason = f"It can't be read as {name}: {error}. Correct it, or add it to `exclude`."
        problem = finding("unreadable-file", path, 1, reason, as_warning=True)
    else:
        note = _Reader(path, document, folder, patterns, ascii_only=text.is_legacy).note()
        if text.is_legacy:
            legacy = finding("not-utf8", path, 1, "It is not UTF-8. Save it as UTF-8.")
            note = note._replace(findings=(*note.findings, legacy))
        return document.finish(note)._replace(allowed=allowed_lines(text.content))
    return unreadable_note(path, "", folder)._replace(findings=(problem,))


def unreadable_note(path: str, reason: str, collection_dir: str) -> Note:
    """Build a Note from the file name alone. It counts as a draft, so it is never published."""
    note = _Reader(path, Document(""), collection_dir, ()).note()
    return note._replace(draft=True, findings=(finding("unreadable-file", path, 1, reason),))


class _Reader:
    def __init__(
        self,
        path: str,
        document: Document,
        collection_dir: str,
        patterns: Patterns,
        *,
        ascii_only: bool = False,
    ) -> None:
        self.ascii_only = ascii_only
        self.path, self.document = path, document
        self.collection_dir, self.patterns = collection_dir, patterns
        self.fields = FrontMatterFields(document, path)
        self.statements = read_statements(document)
        self.statuses = read_statuses(document, self.statements)
        self.heading = titles.title_heading(document)
        self.classifier = FileClassifier(
            path, collection_dir, document, self.statements, self.statuses
        )
        self.stem, self.name = self.classifier.stem, self.classifier.name
        self.kind = self.fields.kind or self.classifier.kind()
        self.statuses = with_meanings(self.statuses, document.words, self.kind)
        stated = without_controls(self.fields.title or (self.heading.text if self.heading else ""))
        self.stated_title = titles.without_number(stated, self.name, is_adr=self.kind == "adr")

    def note(self) -> Note:
        document = self.document
        role = self.classifier.role(self.kind, self.stated_title, bool(self.fields.kind))
        stated = self.stated_title if self._is_readable(self.stated_title) else ""
        title = without_controls(titles.choose_title(stated, self.name, self.stem))[:300]
        title_field = document.front_matter.root.get("title")
        title_start = (
            title_field.key_start if title_field else self.heading.start if self.heading else 0
        )
        note = Note(
            self.collection_dir,
            self.path,
            role,
            self.kind,
            title=mask(title, self.patterns, secrets_only=True),
            label=mask(title, self.patterns),
            line=document.line_of(title_start),
            has_front_matter=bool(document.front_matter.syntax),
            anchors="\n".join(self._anchors()),
            slugs=self._texts("slug", "id", "permalink", "url"),
            aliases=self._texts("aliases", "alias"),
            blocks=tuple(
                (b.name, checksum(document.text[b.inner_start : b.inner_end]))
                for b in document.blocks
            ),
            allowed=allowed_lines(document.text),
            links=self._links() if role != TEMPLATE else (),
            findings=tuple(validation.structure_problems(document, self.path)),
        )
        if role == TEMPLATE:
            return note._replace(findings=(), summary=self._prompt(self.stated_title))
        if role in (NOTE, NOTE_OR_GUIDE):
            return self._with_note_fields(note)
        return note._replace(draft=self.fields.values["draft"])

    def _prompt(self, title: str) -> str:
        """Return the summary of a record that was made from this template and not filled in."""
        # Some teams' template is the record that `adr init` writes, which does decide something.
        if title.lower().endswith("record architecture decisions"):
            return ""
        kind = "lesson" if self.kind == "lesson" or "lesson" in self.stem.lower() else "adr"
        return without_controls(read_summary(self.document, kind, title, self._is_safe))

    def _texts(self, *keys: str) -> tuple[str, ...]:
        nodes = filter(None, map(self.document.front_matter.root.get, keys))
        texts = (item.text for node in nodes for item in node.items)
        return tuple(each for each in texts if each and "://" not in each)

    def _links(self) -> tuple[Link, ...]:
        status = choose_status(self.statuses)
        value = status.value if status else names.status_of_folder(self.path, self.collection_dir)
        return read_links(self.document, self.path, self.statements, is_retired=value in RETIRED)

    def _holds_entries(self) -> bool:
        """Whether each section is an entry. A concept with its own `title` is a single note."""
        return self.kind == "concept" and (self.stem in CONCEPT_FILES or not self.fields.title)

    def _entries(self) -> tuple[ConceptEntry, ...]:
        return tuple(
            ConceptEntry(mask(h.text, self.patterns), h.anchor, self.document.line_of(h.start))
            for h in entry_headings(self.document)
        )

    def _anchors(self) -> Iterator[str]:
        yield from (heading.anchor for heading in self.document.body.headings)
        marks, prose = self.document.body.translation.marks, self.document.prose
        yield from (m.value.lower() for m in marks if m.kind in (ANCHOR, ATTRIBUTES) and m.value)
        if "{#" in prose or (self.document.body.html and re.search(r"(?:id|name)\s*=", prose)):
            explicit = r"""\b(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{#([\w-]+)\}"""
            yield from ((a or b).lower() for a, b in re.findall(explicit, prose))

    def _with_note_fields(self, note: Note) -> Note:
        """Add the fields that notes have but indexes and guides don't."""
        document, is_adr = self.document, self.kind == "adr"
        dating = read_date(self.statements, self.statuses, self.name.date)
        choices = dating.date.choices if dating.date else ()
        number, digits = self._number() if is_adr else (None, "")
        decision = decision_digest(document) if is_adr else (0, 0)
        values = self.fields.values
        for key in ("acceptance", "contract"):
            values[key] = values[key] and mask(values[key], self.patterns)
        note = note._replace(
            **values,
            label=f"{self.name.code}-{digits}: {note.label}" if digits else note.label,
            number=number,
            prefix=self.name.prefix if is_adr else "",
            date=choices[0] if len(choices) == 1 else None,
            date_choices=choices if len(choices) == 2 else (),
            moment=dating.date.moment if dating.date else "",
            date_order=dating.order,
            date_line=document.line_of(dating.statement.start) if dating.statement else 0,
            tags=(tags := self._words("tags")),
            inline_tags=tuple(filter(self._is_safe, inline_tags(document, tags))),
            authors=self._words("author"),
            roles=tuple((role, names) for role in ROLES if (names := self._words(role))),
            summary=without_controls(read_summary(document, self.kind, note.title, self._is_safe)),
            format_1_summary=without_controls(
                format_1_summary(document, self.kind, self.statements, self._is_safe)
            ),
            digest=note_digest(document),
            decision_digest=decision[0],
            decision_line=decision[1],
            entries=self._entries() if self._holds_entries() else (),
        )
        note = self._with_status(note)
        stated = "\n".join(sorted(self._stated(note, has_date=dating.date is not None)))
        return note._replace(stated=stated, findings=(*note.findings, *self._problems(note)))

    def _number(self) -> tuple[int | None, str]:
        """Return the number and its digits. The file name wins, as headings are often copied."""
        if self.name.number is not None:
            return self.name.number, self.stem[slice(*self.name.digits)]
        node = self.document.front_matter.root.get("number", "id")
        stated = [
            node.text if node else "",
            self.fields.title,
            self.heading.text if self.heading else "",
        ]
        patterns = [r"(?i)(?:adr[-_ ]*)?(\d{1,6})$", *[r"\W*ADR[-_ #]*(\d{1,6})(?![-.]?\d)"] * 2]
        for pattern, text in zip(patterns, stated, strict=True) if not self.name.date else ():
            if found := re.match(pattern, text):
                return int(found[1]), found[1]
        return None, ""

    def _with_status(self, note: Note) -> Note:
        status = choose_status(self.statuses)
        successor = next((link for link in note.links if link.relation == SUPERSEDED_BY), None)
        if status:
            text = mask(status.text, self.patterns)[:200]
            line = self.document.line_of(status.statement.start)
            note = note._replace(status=status.value, status_text=text, status_line=line)
        elif self.kind == "adr":
            note = note._replace(status=names.status_of_folder(self.path, self.collection_dir))
        # A record that names its replacement is retired, whatever its status line still says.
        if (
            successor
            and (successor.form != "name" or successor.definite)
            and note.status in (None, "accepted", "proposed")
        ):
            note = note._replace(
                status="superseded", status_line=note.status_line or successor.line
            )
        if not note.status:
            return note
        text = note.status_text or ""
        is_uncommon = status and status.is_uncommon and status.value == note.status
        return note._replace(
            status_word=shown_word(note.status, text, self.document.words),
            format_1_status=first_clause(text) if is_uncommon else note.status,
        )

    def _words(self, field: str) -> tuple[str, ...]:
        """Return tags or authors from the most trusted source, without markup or addresses."""
        stated = [s for s in self.statements if s.field == field and s.trust != ELSEWHERE]
        values = [
            without_controls(_clean(each)) for each in stated if each.trust == stated[0].trust
        ]
        parts = (part for value in values for part in re.split(r"[,;、]| #", value))
        parts = (part.lstrip(" #@[]").rstrip(" []") for part in parts)
        words = (part for part in parts if fold(part) and fold(part) not in EMPTY_VALUES)
        return tuple(dict.fromkeys(w for w in words if len(w) <= 60 and self._is_safe(w)))[:30]

    def _is_safe(self, text: str) -> bool:
        return self._is_readable(text) and not find_sensitive(without_controls(text), self.patterns)

    def _is_readable(self, text: str) -> bool:
        return not self.ascii_only or text.isascii()

    def _stated(self, note: Note, *, has_date: bool) -> set[str]:
        filled = {
            key_name(k) for k, node in self.document.front_matter.fields.items() if node.value
        }
        filled |= {
            key_name(key) for key, field in self.document.words.fields if key_name(field) in filled
        }
        facts = {
            "title": self.stated_title and not titles.is_placeholder(self.stated_title),
            "status": note.status,
            "number": note.number is not None,
            "tags": note.tags,
            "governs": note.governs is not None,
            "date": has_date,
            "author": any(
                s.field in PEOPLE and s.value and s.trust != ELSEWHERE for s in self.statements
            ),
        }
        filled |= {name for name, value in facts.items() if value}
        labels = re.findall(
            r"(?m)^[-*| ]*+([^\W\d][\w -]{1,30}?)\**(?::| +\|)\** *[^\s|]",
            self.document.prose[:3000],
        )
        sections = (h.text for h in self.document.headings if h.level == 2 and len(h.text) < 30)
        return filled | {key_name(each) for each in (*labels, *sections)} - {
            "status",
            "date",
            "title",
        }

    def _problems(self, note: Note) -> Iterable[Finding]:
        document, path = self.document, self.path
        if not document.front_matter.problem:
            yield from self.fields.findings
        yield from validation.date_problems(document, path, self.statements)
        yield from validation.status_problems(document, path, self.statements, self.statuses)
        yield from validation.leftover_placeholders(document, path)
        if titles.is_placeholder(self.stated_title):
            message = "The title is a template placeholder. Replace it."
            yield finding("placeholder", path, note.line, message, "title")


def _clean(statement: Statement) -> str:
    value = re.sub(
        r"[<(]?(?:mailto:)?[\w.+-]{1,64}@[\w-]+\.[\w.-]+[>)]?", "", statement.value[:500]
    )
    return (
        value
        if statement.trust == FRONT_MATTER
        else visible_text(re.sub(r"\]\([^)]*\)?", "]", value))
    )
