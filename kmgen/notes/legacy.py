"""Remove what can't be trusted from a note in an unknown encoding.

Only its ASCII is certain. Even valid UTF-8 may be an accident, as it often is in GBK.
"""

import re

from kmgen.core.finding import WARNING, finding
from kmgen.core.text import UNDECODED, DecodedText, line_finder
from kmgen.notes.document import Document
from kmgen.notes.note import Note

_MESSAGE = (
    "The file is not UTF-8, so its non-ASCII text can't be read. "
    "Convert it with `kmgen check --fix`."
)
_GARBLED_WORD = r"[A-Za-z][^\x00-\x7f]|[^\x00-\x7f][A-Za-z]"


def without_garbled_values(note: Note, text: DecodedText, document: Document) -> Note:
    """Drop the note's non-ASCII values and the findings they cause, and report the encoding."""
    first = re.search(UNDECODED, text.raw)
    before = re.sub(r"\r\n?", "\n", text.raw[: first.start() if first else 0])
    warning = finding("not-utf8", note.path, line_finder(before)(len(before)), _MESSAGE)
    findings = [each for each in note.findings if each.subject.isascii()]
    if not text.content[: document.front_matter.body_start].isascii():
        # In Shift JIS and GBK, a character's second byte can be a backslash or a bracket.
        findings = [
            each._replace(severity=WARNING) if each.rule == "invalid-frontmatter" else each
            for each in findings
        ]
    if note.status_text and not note.status_text.isascii():
        opening = " ".join(note.status_text.split()[:3])
        is_known = note.status != "other" and not re.search(_GARBLED_WORD, opening)
        status = note.status if is_known else None
        note = note._replace(
            status=status,
            status_text=status,
            status_word=status or "",
            format_1_status=status or "",
        )
    return note._replace(
        # Their labels may be in a script that can't be read.
        stated=f"{note.stated}\nstatus\ntitle",
        acceptance=note.acceptance if note.acceptance.isascii() else "",
        contract=note.contract if note.contract.isascii() else "",
        governs=note.governs and (tuple(filter(str.isascii, note.governs)) or None),
        links=tuple(
            link._replace(anchor=link.anchor if link.anchor.isascii() else "")
            for link in note.links
            if "\ufffd" not in link.target + link.relation
            and (link.target or link.anchor.isascii())
        ),
        rules=tuple(
            rule._replace(message=rule.message if rule.message.isascii() else "")
            for rule in note.rules
            if "".join(rule.values + rule.within + rule.examples).isascii()
        ),
        entries=tuple(entry for entry in note.entries if entry.title.isascii()),
        findings=(*findings, warning),
    )
