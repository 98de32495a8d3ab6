"""Find a record's number in its title, or in the label of a link to it."""

import re
from typing import NamedTuple

from kmgen.core.text import Splice
from kmgen.notes import names
from kmgen.notes.document import Document
from kmgen.notes.links import rewriter
from kmgen.notes.note import Note
from kmgen.notes.titles import title_heading

_AFTER_ADR = r"(?i:(?<![^\W_])m?adr(?:-[a-z]+)*)[-‑_ #:]*"
_SEPARATOR = r"[\W_]*$|[*_`\]]*(?:[.:)|：]| [-–—·|])\s*[^\d\s]"


class Renumbering(NamedTuple):
    note: Note
    new: int

    def digits(self, written: str) -> str:
        """Return the new number, zero-padded like the old one."""
        return str(self.new).zfill(len(written) if written[0] == "0" else 0)

    def in_label(self, label: str) -> str:
        return rewriter.rewrite(label, self._splices(label, 0))

    def in_record(self, document: Document) -> list[Splice]:
        """Return the splices for the record's own heading and front matter."""
        spans = [
            (node.start, node.end)
            for key in ("title", "number", "id")
            if (node := document.front_matter.root.get(key)) and node.start >= 0
        ]
        if heading := title_heading(document):
            spans.append((heading.start, heading.end))
        return [each for a, b in spans for each in self._splices(document.text[a:b], a)]

    def _splices(self, text: str, offset: int) -> list[Splice]:
        number = rf"(?P<number>0*{self.note.number})(?!\d|\.\d)"
        name = names.read_name(names.naming_stem(self.note.path))
        codes = "|".join(map(re.escape, filter(None, (name.code, name.prefix, "No", "Nr"))))
        found = re.match(rf"[\W_]*(?P<code>(?i:{codes})[-_. ]*)?{number}", text)
        if found and not (found["code"] or self._is_own_number(found, name.slug)):
            found = None
        if found := found or re.search(_AFTER_ADR + number, text):
            start, end = found.span("number")
            return [Splice(offset + start, offset + end, self.digits(found["number"]))]
        return []

    def _is_own_number(self, found: re.Match[str], slug: str) -> bool:
        """Tell `7. Queues` and `007 Queues` from `7 reasons`."""
        rest = found.string[found.end() :]
        if found["number"][0] == "0" or re.match(_SEPARATOR, rest):
            return True
        title = self.note.title
        is_counted = title[:1].islower() or re.match(rf"{self.note.number}\b", slug)
        return not is_counted and rest.strip(" \n\"'*_=#") == title
