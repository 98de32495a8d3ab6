"""The summary that blocks hold at format 1. It must not change; `summaries` is for format 2."""

import re
from collections.abc import Callable, Iterator

from kmgen.core.text import truncate
from kmgen.notes.dialects.statements import Statement, section_meaning
from kmgen.notes.document import Document
from kmgen.notes.markdown import Span, plain_text

_LENGTH = 140


def format_1_summary(
    document: Document, kind: str, statements: list[Statement], is_safe: Callable[[str], bool]
) -> str:
    """Return the first sentence or two, skipping text that `is_safe` rejects."""
    stated = document.front_matter.root.get("summary", "description")
    if stated and stated.text and is_safe(stated.text):
        return _shorten(" ".join(stated.text.split()))
    fields = {document.line_of(each.start) for each in statements if each.field != "changelog"}
    for start, end in _candidates(document, kind):
        source = document.prose[start : min(end, start + 2000)]
        if document.line_of(start) in fields or re.match(
            r"\s*(\*\*[^*\n]+(:\*\*|\*\*:|\*\*\s*$)|:::|[{\[!<])", source
        ):
            continue
        text = plain_text(source, struck=False)
        if len(text) >= 12 and is_safe(document.text[start:end]):
            return _shorten(text)
    return ""


def _candidates(document: Document, kind: str) -> Iterator[Span]:
    paragraphs = document.body.paragraphs
    for wanted in ("summary", "decision" if kind == "adr" else "problem"):
        for heading, (start, end) in document.sections:
            if section_meaning(heading) == wanted:
                yield from [span for span in paragraphs if start <= span[0] < end][:2]
                break
    yield from paragraphs[:12]


def _shorten(text: str) -> str:
    if len(text) > _LENGTH:
        head = text[:_LENGTH]
        sentences = re.match(
            r".{30,}(?:(?<!\b[a-z]\.[a-z])(?<!\bie|\beg|\bvs|\bcf)[.!?](?= )|[。！？])", head
        )
        if sentences:
            return sentences[0]
        return truncate(text, _LENGTH - 1)[:-1].rstrip(",;:") + "…"
    # A trailing colon introduces a list, which the summary omits.
    return re.sub(r"(?: ?:|,? because:?)$", "…", text)
