"""Find link reference definitions, such as `[label]: address`. The parser does not report them."""

import bisect
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from kmgen.notes.document import Document
from kmgen.notes.markdown import PARSER, Span
from kmgen.notes.translation import Translation

_TITLE_TEXT = r"(?>\\.|\n(?![ \t>]*\n)|[^\\\n{}])*+"
_TITLES = "|".join(
    f"[{opening}]{_TITLE_TEXT.format(opening + closing)}[{closing}]"
    for opening, closing in ('""', "''", "()")
)
_DEFINITION = (
    r"(?m)^(?>[ \t>]|[-*+] |\d+[.)] )*+(?P<whole>\[(?!\^)(?P<label>(?>\\.|[^\\\[\]]){1,999}+)\]:"
    r"[ \t]*+(?:\n[ \t>]*+)?(?:<(?P<angled>[^<>\n]*)>|(?P<bare>\S++))"
    rf"(?:(?:[ \t]*+\n[ \t>]*+|[ \t]++)(?:{_TITLES}))?)[ \t]*$"
)
_CONTENT_EVENTS = ("Text", "Code", "Html", "InlineHtml")


class Definition(NamedTuple):
    key: str
    """The label, normalized as references match it."""
    label: Span
    address: Span
    span: Span


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def find_definitions(document: Document) -> list[Definition]:
    """Return every definition, used or not. Of two with one key, the first counts."""
    prose = document.prose
    candidates = list(re.finditer(_DEFINITION, prose)) if "]:" in prose else []
    content = _content_spans(document.body.translation) if candidates else []

    def is_content(offset: int) -> bool:
        after = bisect.bisect(content, offset, key=lambda span: span[0])
        return after > 0 and offset < content[after - 1][1]

    return [
        Definition(
            label_key(found["label"]),
            found.span("label"),
            found.span("bare" if found["bare"] else "angled"),
            found.span("whole"),
        )
        for found in candidates
        if not is_content(found.end("label") + 1)
    ]


def _content_spans(translation: Translation) -> list[Span]:
    """Return the spans that a reader sees. A definition is never among them."""
    # In ASCII, the parser's byte offsets are character offsets.
    source = translation.source().encode("ascii", "replace").decode()
    events: Iterable[Any] = PARSER.events_with_range(source)
    return sorted(
        translation.span(span["start"], span["end"])
        for event, span in events
        if type(event) is dict and next(iter(event)) in _CONTENT_EVENTS
    )
