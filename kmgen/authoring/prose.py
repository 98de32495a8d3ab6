"""Clean up text from another program, and add it to a note."""

import re
from collections.abc import Iterable

from kmgen.core.terminal import plain
from kmgen.core.text import Splice
from kmgen.notes import markup
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import editable_text
from kmgen.sensitive.scanner import REDACTED, Patterns, find_sensitive

_CODE_SPAN = r"((?<!`)`[^`\n]+`(?!`))"
_COLOUR_CODE = r"\x1b\[[\d;]*m"
_OPENS_A_BLOCK = r"(?m)^(\d{1,9}(?=[.)](?: |$))|(?=[#>+=|-]))"


def writable(text: str) -> str:
    """Normalize line ends, and remove control characters and anything UTF-8 cannot encode."""
    text = re.sub(_COLOUR_CODE, "", re.sub(r"\r\n?", "\n", text))
    return plain(text).encode("utf-8", "replace").decode()


def without_addresses(text: str) -> str:
    """Redact e-mail addresses, which kmgen never writes into a note."""
    return _redacted(text, (), secrets=False) if "@" in text else text


def name_without_address(name: str) -> str:
    """Drop any e-mail address from a person's name. Some people use one as their git name."""
    return " ".join(word for word in name.split() if "@" not in word)


def without_secrets(text: str, patterns: Patterns) -> str:
    """Redact secrets and e-mail addresses. Other personal data is left for `check` to report."""
    return _redacted(text, patterns, secrets=True)


def _redacted(text: str, patterns: Patterns, *, secrets: bool) -> str:
    for match in reversed(find_sensitive(text, patterns)):
        if match.label == "e-mail address" or (secrets and match.rule == "secret"):
            text = text[: match.start] + REDACTED + text[match.end :]
    return text


def paragraph(text: str) -> str:
    """Escape plain text as one Markdown paragraph. Code spans are kept."""
    lines = "\n".join(filter(None, map(str.strip, writable(text).split("\n"))))
    pieces = re.split(_CODE_SPAN, lines)
    pieces[::2] = map(markup.escape, pieces[::2])
    escaped = "".join(pieces).replace(markup.escape(REDACTED), REDACTED)
    return re.sub(_OPENS_A_BLOCK, r"\1\\", escaped)


def bullet(text: str) -> str:
    return "- " + paragraph(text).replace("\n", "\n  ")


def add_notes(data: bytes, notes: Iterable[str]) -> bytes:
    """Append bullets to the `## Notes` section, skipping any that the file already has."""
    text = editable_text(data)
    bullets = dict.fromkeys(bullet(each) for each in notes if each.strip())
    new = "\n".join(each for each in bullets if f"\n{each}\n" not in f"{text.content}\n")
    if not new:
        return data
    document = Document(text.content)
    span = next((span for h, span in document.sections if h.text == "Notes"), None)
    if span is None:
        return append(data, f"## Notes\n\n{new}")
    end = end_of_user_text(document, *span)
    in_list = re.search(r"\n(?:- |  ).*\Z", text.content[:end])
    return text.splice([Splice(end, end, ("\n" if in_list else "\n\n") + new)])


def remove_note(data: bytes, note: str) -> bytes:
    """Remove a bullet that `add_notes` wrote, unless someone has added to it."""
    text = editable_text(data)
    found = re.search(rf"(?m)^{re.escape(bullet(note))}\n(?! )", text.content)
    return text.splice([Splice(*found.span(), "")]) if found else data


def append(data: bytes, markdown: str) -> bytes:
    """Append Markdown to a note, above any generated blocks at its end."""
    text = editable_text(data)
    end = end_of_user_text(Document(text.content), 0, len(text.content))
    ending = "" if text.content[end:].startswith("\n") else "\n"
    return text.splice([Splice(end, end, f"\n\n{markdown}{ending}")])


def end_of_user_text(document: Document, start: int, end: int) -> int:
    """Return the end of the last line in a span that is neither blank nor generated."""
    for block in reversed(document.blocks):
        if start <= block.start < end and not document.text[block.end : end].strip():
            end = block.start
    last = len(document.text[:end].rstrip())
    return last + len(document.text[last:end].partition("\n")[0])
