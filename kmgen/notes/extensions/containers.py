"""Find call-outs, tabs and MDX components, line by line.

A container's opening and closing become one-line headings, and its body loses the indentation
that would make it code.
"""

import re
from typing import NamedTuple

from kmgen.core.text import find_or_end
from kmgen.notes import markup
from kmgen.notes.extensions import mdx
from kmgen.notes.translation import CALLOUT, END, GROUP, TAB, Mark, Translation

_INDENTED = re.compile(
    r"(?:(?P<sign>!!!|\?\?\?\+?) ?(?P<name>[A-Za-z][\w-]*+)(?:(?> [\w-]++)*+ ++(?=\")| ++|$)"
    r"|===[!+]{0,2} ++(?=\".*\" *$))(?P<title>.*?) *$"
)
_FENCED = re.compile(
    r"(?P<sign>:{3,}+|/{3,}+|`{3,}+(?=\{)) *+\{?\.?(?P<name>[A-Za-z][\w-]*+)\}?(?=[\[{ ]|$)"
    r"[ |]*+(?P<title>.*?)(?:\{[^{}]*\})? *$"
)
_FENCE = re.compile(r"(?>[-*+] +|\d+[.)] +)*+(`{3,}+(?!.*`)|~{3,}+)")
_LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)]|\[\^[^\]]+\]:)[ \t]")
# MyST writes code, figures and much else as it writes these.
_MYST_CALLOUTS = """admonition attention caution danger dropdown error hint important note seealso
    tab-item tab-set tip warning"""
_GROUPS = ("tabs", "tab-set", "code-group", "grid", "columns", "column", "div", "html", "caption")
_MAX_DEPTH, _MAX_OPENING = 32, 1000


class _Open(NamedTuple):
    closer: str
    """A fence or a component's name. Empty if the body is indented."""
    token: str
    indent: int
    """The opening line's indentation in the file."""
    base: int
    """Its indentation after translation."""
    removed: int | None
    """The columns taken from each line of the body. None until its first line."""
    tag: str = ""


def find_containers(translation: Translation) -> None:
    _Scanner(translation).scan()


class _Scanner:
    def __init__(self, translation: Translation) -> None:
        self._out, self._text = translation, translation.text
        self._open: list[_Open] = []
        self._fence, self._fence_column = "", 0
        self._in_list = False
        self._first = len(self._text) - len(self._text[translation.start :].lstrip())
        self._is_mdx = mdx.uses_components(self._text)
        # An opening counts only if something closes it later.
        closers = re.finditer(r"(?m)^[ \t]*+([:/`])\1\1+[ \t]*$|</([A-Z][\w.]*)>", self._text)
        self._last_closer = {each[1] or each[2]: each.start() for each in closers}

    def scan(self) -> None:
        position, text = self._out.start, self._text
        while position < len(text):
            end = find_or_end(text, "\n", position)
            content = text[position:end].lstrip(" \t")
            if content:
                line = content.rstrip() or content  # To Markdown, a no-break space is text.
                end = max(self._line(position, end - len(content), line), end)
            position = find_or_end(text, "\n", end) + 1
        while self._open:
            self._close(len(text), len(text))

    def _line(self, start: int, at: int, content: str) -> int:
        """Translate the line whose content is at `at`. Return how far it read."""
        indent = len(self._text[start:at].expandtabs(4))
        while self._open and not self._open[-1].closer and indent <= self._open[-1].indent + 1:
            self._close(start, start)
        column = self._dedent(start, at, indent)
        if self._fence:
            is_closer = content.startswith(self._fence) and not content.strip(self._fence[0])
            if is_closer and column < self._fence_column + 4:
                self._fence = ""
            return at
        top = self._open[-1] if self._open else None
        if top and content.startswith(top.closer[:3] or " ") and not content.strip(":/`"):
            self._close(at, at + len(content))
            return at
        if column - (top.base if top else 0) >= 4 and not self._in_list:
            return at
        self._in_list = bool(_LIST_ITEM.match(content)) or (self._in_list and column > 0)
        if len(self._open) < _MAX_DEPTH and (end := self._opening(at, content, indent, column)):
            return end
        if fence := _FENCE.match(content):
            self._fence, self._fence_column = fence[1], column + fence.start(1)
            return at
        return self._skip_comment(at, content)

    def _dedent(self, start: int, at: int, indent: int) -> int:
        """Remove the indentation that belongs to containers, and return what is left."""
        if not self._open:
            return indent
        top = self._open[-1]
        columns = max(indent - top.base, 0)
        if top.removed is None:
            self._open[-1] = top._replace(removed=columns)
        else:
            columns = min(top.removed, columns)
        if columns:
            end = start + 1
            while end < at and len(self._text[start:end].expandtabs(4)) < columns:
                end += 1
            self._out.replace(start, end)
        return indent - columns

    def _opening(self, at: int, content: str, indent: int, column: int) -> int:
        """Read what opens at `at`, and return its end, or 0."""
        text, end = self._text, at + len(content)
        if content.startswith(":   "):
            return self._definition(at, indent, column)
        if content[0] in "!?=:/`" and len(content) < _MAX_OPENING:
            if found := _INDENTED.match(text, at, end):
                fold = {"???": "-", "???+": "+"}.get(found["sign"], "")
                mark = Mark(CALLOUT, found["name"], fold=fold) if found["name"] else Mark(TAB)
                token = self._titled(found, mark, column)
                self._open.append(_Open("", token, indent, column, indent - column + 4))
                return end
            if (found := _FENCED.match(text, at, end)) and self._fenced(found, indent, column):
                return end
        starts_block = at == self._first or (self._is_mdx and text[at - 2 : at] == "\n\n")
        if starts_block and (last := mdx.statement_end(text, at)):
            self._out.hidden.append((at, last))
            self._out.replace(at, last)
            return last
        return self._components(at, end, indent, column) if "<" in content else 0

    def _definition(self, at: int, indent: int, column: int) -> int:
        """Read the `:   ` of a definition list, whose later paragraphs are indented."""
        token = self._out.token(Mark(GROUP))
        self._out.replace(at, at + 4, f"{_heading(token, column)}\n{' ' * column}")
        self._open.append(_Open("", token, indent, column, indent - column + 4))
        self._in_list = False
        # What follows is read as if it started a line.
        rest = self._text[at + 4 : find_or_end(self._text, "\n", at)]
        if rest[:1] in ("!", "?", "=") and (end := self._opening(at + 4, rest, indent + 4, column)):
            return end
        if fence := _FENCE.match(rest):
            self._fence, self._fence_column = fence[1], column
        return self._skip_comment(at + 4, rest)

    def _skip_comment(self, at: int, content: str) -> int:
        """Return the end of an HTML comment that opens on this line, or `at`."""
        comment = content.rfind("<!--")
        if comment < 0 or content.count("`", 0, comment) % 2:
            return at
        return find_or_end(self._text, "-->", at + comment)

    def _fenced(self, found: re.Match[str], indent: int, column: int) -> bool:
        sign, name = found["sign"], found["name"].lower()
        if self._last_closer.get(sign[0], 0) < found.end():
            return False
        if sign[0] == "`" and name not in _MYST_CALLOUTS.split():
            return False
        if name == "mermaid" and (end := self._text.find(sign, found.end())) > 0:
            # Azure DevOps writes a diagram so.
            self._out.replace(*found.span(), "```mermaid")
            self._out.replace(end, end + len(sign), "```")
            self._fence, self._fence_column = sign, column
            return True
        kind = TAB if name in ("tab", "tab-item") else GROUP if name in _GROUPS else CALLOUT
        mark = Mark(kind, name, fold="-" * (name in ("details", "dropdown")))
        token = self._titled(found, mark, column)
        self._open.append(_Open(sign, token, indent, column, None))
        return True

    def _titled(self, found: re.Match[str], mark: Mark, column: int) -> str:
        """Replace an opening line but for its title, whose links stay where they are."""
        start, end = found.span("title")
        title = found["title"].rstrip()
        if title[:1] + title[-1:] in ('""', "[]") and "](" not in title[-2:]:
            start, end = start + 1, start + len(title) - 1
        token = self._out.token(mark._replace(source=found[0]))
        self._out.replace(found.start(), start, _heading(token, column))
        self._out.replace(end, found.end())
        return token

    def _components(self, at: int, line_end: int, indent: int, column: int) -> int:
        """Read the components that start a line, and the closing tags that end it."""
        text, position = self._text, at
        while tag := mdx.COMPONENT.match(text, position):
            line_end = find_or_end(text, "\n", tag.end()) if "\n" in tag[0] else line_end
            position = re.compile(r"[ \t]*").match(text, tag.end()).end()  # type: ignore[union-attr]
            if not self._component(tag, position, position >= line_end, indent, column):
                position = tag.start()
                break
        if self._open and self._open[-1].tag:
            for tag in re.compile(r"</([A-Z][\w.]*)>(?!`)").finditer(text, position, line_end):
                if self._open and tag[1] == self._open[-1].closer:
                    self._close(*tag.span())
        return position if position > at else 0

    def _component(
        self, tag: re.Match[str], end: int, ends_line: bool, indent: int, column: int
    ) -> bool:
        top = self._open[-1] if self._open else None
        if tag["closes"]:
            if is_open := bool(top and top.closer == tag["name"]):
                self._close(tag.start(), end)
            return is_open
        mark, title = mdx.describe(tag, top.tag if top else "")
        if mark.kind == GROUP and not ends_line and tag["name"] != "Tabs":
            return False
        if tag["empty"]:
            self._out.replace(tag.start(), end, markup.escape(title))
            return True
        if self._last_closer.get(tag["name"], 0) < end or len(self._open) >= _MAX_DEPTH:
            return False
        base = top.base if top and top.tag and not self._in_list else column
        token = self._out.token(mark)
        heading = _heading(token, base) + markup.escape(title)
        self._out.replace(tag.start(), end, f"{heading}\n{' ' * base}")
        self._open.append(_Open(tag["name"], token, indent, base, None, tag[0]))
        return True

    def _close(self, start: int, end: int) -> None:
        top = self._open.pop()
        # A code block that its author left open ends with the container.
        fence = f"\n{' ' * self._fence_column}{self._fence}" if self._fence else ""
        heading = _heading(self._out.token(Mark(END, top.token)), top.base)
        self._out.replace(start, end, f"{fence}{heading}\n")
        self._fence = ""
        self._in_list = top.base > 0


def _heading(token: str, column: int) -> str:
    # The blank line ends any HTML block above.
    return f"\n{' ' * column}###### {token}"
