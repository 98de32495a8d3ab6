"""A copy of a note's text in which other tools' syntax is replaced, with a map back to the file.

The parser knows no call-outs, tabs, MDX or Obsidian syntax. `extensions/` finds them, and each is
removed or becomes a token: a short run of plain text that stands for a `Mark`.
"""

import bisect
import re
from typing import NamedTuple

from kmgen.core.text import Splice

CALLOUT, TAB, GROUP, END = "callout", "tab", "group", "end"
MATH, DISPLAY_MATH, ANCHOR, ATTRIBUTES = "math", "display-math", "anchor", "attributes"
CONTAINERS = (CALLOUT, TAB, GROUP, END)
"""Their tokens start a heading, which is one line long and may hold a title."""

# Unicode reserves these two for a program's internal use.
TOKEN_START, _TOKEN_END = "\ufdd0", "\ufdd1"
TOKEN = f"{TOKEN_START}([0-9]{{1,9}}){_TOKEN_END}"


class Mark(NamedTuple):
    kind: str
    value: str = ""
    """A call-out's type, a formula or an anchor. For an END, the token that it closes."""
    source: str = ""
    """As written."""
    fold: str = ""
    """`+` or `-` for a call-out that starts open or closed."""


class Translation:
    def __init__(self, text: str, start: int) -> None:
        self.text, self.start = text, start
        self.splices: list[Splice] = []
        self.marks: list[Mark] = []
        self.hidden: list[tuple[int, int]] = []
        """Comments and MDX's imports and exports, which no reader sees."""
        self.formulas: list[tuple[int, int]] = []
        self._starts, self._spans = [0], [(start, len(text))]

    def token(self, mark: Mark) -> str:
        self.marks.append(mark)
        return f"{TOKEN_START}{len(self.marks) - 1}{_TOKEN_END}"

    def replace(self, start: int, end: int, new: str = "") -> None:
        self.splices.append(Splice(start, end, new))

    def mark(self, token: re.Match[str]) -> Mark:
        number = int(token[1])
        return self.marks[number] if number < len(self.marks) else Mark("")

    def container(self, text: str) -> Mark | None:
        """Return the container that a heading with this text opens or closes."""
        found = re.match(TOKEN, text) if self.marks else None
        return mark if found and (mark := self.mark(found)).kind in CONTAINERS else None

    def restore(self, text: str, *kinds: str) -> str:
        """Put back the source of formulas and of these kinds, and remove the other tokens."""
        if TOKEN_START not in text:
            return text
        kept = (MATH, DISPLAY_MATH, *kinds)
        return re.sub(TOKEN, lambda t: m.source if (m := self.mark(t)).kind in kept else "", text)

    def source(self, *without: tuple[int, int]) -> str:
        """Return the text to parse. `span` then maps offsets in it."""
        splices = [*self.splices, *(Splice(*span, "") for span in without)]
        pieces, position, length = [], self.start, 0
        self._starts, self._spans = [], []
        ordered = sorted(splices, key=lambda each: (each.start, each.end > each.start, -each.end))
        for start, end, new in [*ordered, Splice(len(self.text), len(self.text), "")]:
            if start < position:
                continue
            for piece, span in (
                (self.text[position:start], (position, start)),
                (new, (start, end)),
            ):
                if piece:
                    pieces.append(piece)
                    self._starts.append(length)
                    self._spans.append(span)
                    length += len(piece)
            position = end
        self._starts.append(length)
        return "".join(pieces)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of the last `source` to the file's text."""
        starts, spans = self._starts, self._spans
        first = min(bisect.bisect_right(starts, start), len(spans)) - 1
        last = max(bisect.bisect_left(starts, end) - 1, first)
        is_whole = end == starts[last + 1]
        return (
            min(spans[first][0] + start - starts[first], spans[first][1]),
            spans[last][1]
            if is_whole
            else min(spans[last][0] + end - starts[last], spans[last][1]),
        )
