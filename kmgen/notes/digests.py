"""Checksums of a note's content that ignore stamps and generated blocks."""

import re
import zlib

from kmgen.notes.dialects.statements import section_meaning
from kmgen.notes.document import Document
from kmgen.notes.markdown import plain_text
from kmgen.notes.references import MENTION

_STAMP_KEYS = ("git", "created", "author")


def note_digest(document: Document) -> int:
    fields = {
        k: node.plain() for k, node in document.front_matter.fields.items() if k not in _STAMP_KEYS
    }
    return zlib.crc32(f"{fields}{document.written.strip()}".encode("utf-8", "replace"))


def decision_digest(document: Document) -> tuple[int, int]:
    """Return a checksum of the words under `## Decision`, and the heading's line."""
    heading = next((h for h in document.headings if section_meaning(h) == "decision"), None)
    if heading is None:
        return 0, 0
    start, end = document.with_subsections(heading)
    # MADR keeps consequences and confirmation under its decision heading; they may grow.
    later = (h for h in document.headings if start <= h.start < end)
    end = next((h.start for h in later if re.search("(?i)consequence|confirmation", h.text)), end)
    end = min([end, *(block.start for block in document.blocks if block.start >= start)])
    source = re.sub(r"\[\[[^\[\]]*\]\]", "", document.text[start:end])
    if "adr" in source.lower():
        source = re.sub(MENTION, "ADR", source)
    words = " ".join(re.findall(r"\w+", plain_text(source)))
    return zlib.crc32(words.encode()) if words else 0, document.line_of(heading.start)
