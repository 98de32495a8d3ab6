"""Split a free-form file, such as `rules.md` or an assistant's memory, into top-level blocks."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kmgen.notes.document import Document
from kmgen.notes.markdown import PARSER, blank_out, plain_text

HEADING, ITEM, PARAGRAPH, OTHER = "Heading", "Item", "Paragraph", "other"


class Passage(NamedTuple):
    kind: str
    level: int
    """The heading level, or 0."""
    source: str
    line: int

    @property
    def last_line(self) -> int:
        return self.line + self.source.count("\n")

    @property
    def words(self) -> str:
        return plain_text(self.source, struck=False)

    @property
    def introduces_next(self) -> bool:
        """Whether it ends with a colon, introducing the next passage."""
        return self.kind == PARAGRAPH and self.words.endswith((":", "："))


class PassageGroup(NamedTuple):
    heading: Passage | None
    passages: list[Passage]


def read_sections(document: Document) -> list[PassageGroup]:
    """Group passages by heading, skipping comments, horizontal rules and generated blocks."""
    sections = [PassageGroup(None, [])]
    for passage in _passages(document):
        if passage.kind == HEADING:
            sections.append(PassageGroup(passage, []))
        elif re.sub(r"(?s)<!--.*?-->|[-*_\s]", "", passage.source):
            sections[-1].passages.append(passage)
    return sections if sections[0].passages else sections[1:]


def _passages(document: Document) -> Iterator[Passage]:
    """Yield passages. Each extends to the next, so that link definitions are kept."""
    hidden = [(0, document.front_matter.body_start), *((b.start, b.end) for b in document.blocks)]
    text = blank_out(document.text, hidden)
    data, starts = text.encode(), list(_starts(text))
    line, counted = 1, 0
    ends = [start for start, _, _ in starts[1:]] + [len(data)]
    for (start, kind, level), end in zip(starts, ends, strict=False):
        line, counted = line + data.count(b"\n", counted, start), start
        yield Passage(kind, level, data[start:end].decode().rstrip(), line)


def _starts(text: str) -> Iterator[tuple[int, str, int]]:
    """Yield the byte offset, kind and level of each top-level block and list item."""
    depth = 0
    events: Iterable[Any] = PARSER.events_with_range(text)
    for event, span in events:
        tag: Any
        edge, tag = next(iter(event.items())) if type(event) is dict else (event, "")
        name = next(iter(tag)) if type(tag) is dict else tag
        if edge == "Start":
            if (depth == 0 and name != "List") or (depth == 1 and name == ITEM):
                level = int(tag[HEADING]["level"][1]) if name == HEADING else 0
                yield span["start"], name if name in (HEADING, ITEM, PARAGRAPH) else OTHER, level
            depth += 1
        elif edge == "End":
            depth -= 1
        elif edge == "Rule" and depth == 0:
            yield span["start"], OTHER, 0
