"""Classify a file: its kind, and whether it is a note, an index, a template or a guide."""

import re

from kmgen.core import paths
from kmgen.notes import names, titles
from kmgen.notes.dialects.dating import DATE_FIELDS, date_in
from kmgen.notes.dialects.statements import ELSEWHERE, Statement, section_meaning
from kmgen.notes.dialects.status import StatedStatus, is_unfilled
from kmgen.notes.document import Document
from kmgen.notes.markdown import Heading
from kmgen.notes.note import GUIDE, INDEX, NOTE, NOTE_OR_GUIDE, TEMPLATE

CONCEPT_FILES = ("patterns", "gotchas", "concepts", "architecture", "workflows")
_NOT_AN_ENTRY = r"(?i).*\btemplate\b.*|instructions|add your .*|table of contents|usage"


def entry_headings(document: Document) -> list[Heading]:
    """Return the headings of a concept file's entries."""
    return [
        h for h in document.headings if h.level == 2 and not re.fullmatch(_NOT_AN_ENTRY, h.text)
    ]


class FileClassifier:
    """Determines a file's kind and role from its name and content."""

    def __init__(
        self,
        path: str,
        collection_dir: str,
        document: Document,
        statements: list[Statement],
        statuses: list[StatedStatus],
    ) -> None:
        self.stem = names.naming_stem(path)
        self.name = names.read_name(self.stem)
        self._path, self._collection_dir, self._document = path, collection_dir, document
        dates = (each for each in statements if each.field in DATE_FIELDS)
        self._dates = [each for each in dates if each.trust != ELSEWHERE or date_in(each)]
        self._statuses = statuses
        self._status_values = [each.value for each in statements if each.field == "status"]
        self._sections = {section_meaning(heading) for heading in document.headings}

    def kind(self) -> str:
        folder = paths.folder_of(paths.below(self._path, self._collection_dir))
        if kind := names.kind_of_folder(folder):
            return kind
        if self.stem.lower().startswith("lessons_learned"):
            return "lesson"
        # Older KMGraph graphs keep their concept files in a `knowledge` subfolder.
        if folder == "knowledge" and (self._collection_dir or self.stem in CONCEPT_FILES):
            return "concept"
        if kind := names.kind_of_folder(self._collection_dir):
            return kind
        digits = self.stem[slice(*self.name.digits)]
        padded = len(digits) > 2 and (digits[0] == "0" or bool(self._statuses))
        heading = titles.title_heading(self._document)
        named_adr = self.name.says_adr or (heading and re.match(r"ADR[-: ]*\d", heading.text))
        if not named_adr and self._is_among_lessons(folder) and not self._has_decision_sections():
            return "lesson"
        return "adr" if named_adr or padded or self._has_decision_sections() else "note"

    def role(self, kind: str, title: str, states_kind: bool) -> str:
        name = self.name
        is_record = bool(self._statuses) or self._has_decision_sections()
        if role := names.role_by_name(self._path, self._collection_dir):
            is_own = self._is_dated_page(kind) or (kind == "adr" and self._is_folder_record())
            return NOTE if role == INDEX and is_own else role
        if kind == "adr" and names.is_index_name(name) and not is_record:
            return INDEX
        if names.is_template_name(name):
            real_number = name.number not in (None, 0, 999, 9999)
            if not real_number or titles.is_placeholder(title) or not is_record:
                return TEMPLATE
        if kind == "adr" and not (name.number or name.date) and self._is_unfilled_template():
            return TEMPLATE
        if kind == "concept" and self._is_empty_scaffold():
            return TEMPLATE
        # `ADR - Use X` names a record, but `adr-process` may be about records.
        named = name.number is not None or name.date or (name.says_adr and " " in self.stem)
        stated = states_kind or is_record or self._dates or "decision" in self._sections
        if named or stated or kind not in ("adr", "note"):
            return NOTE
        return GUIDE if self._is_in_a_records_own_folder() else NOTE_OR_GUIDE

    def _is_among_lessons(self, folder: str) -> bool:
        return names.suggests_lessons(paths.join(paths.name_of(self._collection_dir), folder))

    def _is_unfilled_template(self) -> bool:
        """Whether a file named like `team-x-template` is a template, not a decision about one."""
        if names.is_sample_name(self.name):
            return not any(map(date_in, self._dates))
        return names.mentions_template(self.name) and any(map(is_unfilled, self._status_values))

    def _is_in_a_records_own_folder(self) -> bool:
        folder = paths.folder_of(paths.below(self._path, self._collection_dir))
        name = names.read_name(paths.name_of(folder))
        return name.says_adr and name.number is not None

    def _has_decision_sections(self) -> bool:
        others = {"context", "consequences", "status"} & self._sections
        return len(others) + bool(self._statuses) >= (1 if "decision" in self._sections else 4)

    def _is_dated_page(self, kind: str) -> bool:
        """Whether this README has text of its own in a folder like `2024-03-01-use-queues`."""
        name, document = self.name, self._document
        is_inner = "/" in paths.below(self._path, self._collection_dir)
        if kind == "session" or not (is_inner and name.date and re.search(r"[^\W\d]", name.slug)):
            return False
        has_index = any(block.name == "index" for block in document.blocks)
        return not has_index and bool(re.search(r"(?m)^[^\W\d]", document.prose))

    def _is_folder_record(self) -> bool:
        """Whether this README is itself a record. A vaguer folder name needs more evidence."""
        name, decides = self.name, "decision" in self._sections
        is_own = self.stem not in (paths.stem_of(self._path), paths.name_of(self._collection_dir))
        if not is_own or names.kind_of_folder(self.stem) or not (name.slug or name.says_adr):
            return False
        if name.number is not None or name.date:
            return bool(self._statuses or self._has_decision_sections() or (decides and name.date))
        has_status = any(each.value != "other" for each in self._statuses)
        return has_status and any(map(date_in, self._dates))

    def _is_empty_scaffold(self) -> bool:
        has_placeholder = any(
            h.text.lower().startswith("add your") for h in self._document.headings
        )
        return has_placeholder and not entry_headings(self._document)
