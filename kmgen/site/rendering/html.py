"""Render a note's body as HTML from the Markdown parser's events."""

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from kmgen.notes.document import Document
from kmgen.notes.markdown import PARSER, Heading
from kmgen.notes.translation import (
    ANCHOR,
    ATTRIBUTES,
    DISPLAY_MATH,
    MATH,
    TOKEN,
    TOKEN_START,
    Translation,
)
from kmgen.site.rendering.code import code_block
from kmgen.site.rendering.containers import Containers, quote_html
from kmgen.site.rendering.formulas import formula
from kmgen.site.rendering.inline import Inline, text_of, with_emoji
from kmgen.site.rendering.sanitize import escape_unsafe_tags, sanitize
from kmgen.site.rendering.targets import Targets

_PLAIN = {
    "Paragraph": "<p>{}</p>\n",
    "Item": "<li>{}</li>\n",
    "Emphasis": "<em>{}</em>",
    "Strong": "<strong>{}</strong>",
    "Strikethrough": "<del>{}</del>",
    "Table": "<table>{}</tbody></table>\n",
    "TableHead": "<thead><tr>{}</tr></thead><tbody>",
    "TableRow": "<tr>{}</tr>\n",
}
_MAX_DEPTH = 100
"""Deeper quotes and lists are flattened: the sanitizer's time grows with the depth squared."""
_EMPTY = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
_LITERAL_TAG = re.compile(r"(?i)<(/?)(?:a|code|pre|kbd)[\s>]")
_SLOT = re.compile(r'<(pre|span) data-block="([0-9]{1,9})"></\1>')


class Section(NamedTuple):
    level: int
    anchor: str
    title: str


def to_html(
    document: Document, targets: Targets, up: str, *, without: Heading | None = None
) -> tuple[str, tuple[Section, ...]]:
    """Return the HTML and its headings. `without` is the title, which the page already shows."""
    inline = Inline(targets, up)
    translation = document.body.translation
    writer = _Writer(inline, document.headings, without, translation)
    source = translation.source(*((block.start, block.end) for block in document.blocks))
    html = sanitize(writer.write(PARSER.events(source)), inline.address)
    # Code and formulas are already safe, and the sanitizer would strip their markup.
    return _SLOT.sub(lambda slot: writer.slots.pop(slot[2], ""), html), tuple(writer.sections)


class _Writer:
    def __init__(
        self,
        inline: Inline,
        headings: list[Heading],
        without: Heading | None,
        translation: Translation,
    ) -> None:
        self.sections: list[Section] = []
        self.slots: dict[str, str] = {}
        self._translation, self._containers = translation, Containers()
        self._inline, self._headings, self._without = inline, iter(headings), without
        self._open: list[tuple[str, Any, list[str]]] = [("", None, [])]
        self._in_link = self._in_raw_literal = 0
        self._cited: dict[str, int] = {}
        self._footnotes: dict[str, str] = {}
        self._closers: dict[str, Callable[[Any, str], str]] = {
            "Link": inline.link,
            "Image": inline.image,
            "Heading": self._heading,
            "BlockQuote": quote_html,
            "List": _list,
            "CodeBlock": self._code_block,
            "TableCell": self._cell,
            "FootnoteDefinition": self._footnote,
        }

    def write(self, events: Iterable[Any]) -> str:
        for event in events:
            [(name, value)] = event.items() if type(event) is dict else [(event, None)]
            if name == "Start":
                [(tag, detail)] = value.items() if type(value) is dict else [(value, None)]
                self._in_link += tag in ("Link", "Image")
                self._open.append((str(tag), detail, []))
                continue
            html = self._close() if name == "End" else self._leaf(name, value)
            self._open[-1][2].append(html)
        html = "".join(self._open[0][2]) + self._footnote_list()
        return re.sub(TOKEN, self._marked, html) if TOKEN_START in html else html

    def _marked(self, token: re.Match[str]) -> str:
        mark, html = self._translation.mark(token), token.string
        # Only text can stand in an attribute, such as an image's description.
        if re.compile(r"[^<>]{0,2000}>").match(html, token.end()):
            return escape(self._translation.restore(token[0]))
        if mark.kind in (MATH, DISPLAY_MATH):
            return self._slot("span", formula(mark.value, is_block=mark.kind == DISPLAY_MATH))
        is_anchor = mark.kind in (ANCHOR, ATTRIBUTES) and mark.value
        return f'<span id="{escape(mark.value)}"></span>' if is_anchor else ""

    def _slot(self, tag: str, html: str) -> str:
        self.slots[slot := str(len(self.slots))] = html
        return f'<{tag} data-block="{slot}"></{tag}>'

    def _as_written(self, code: str) -> str:
        return self._translation.restore(code, ANCHOR, ATTRIBUTES)

    def _close(self) -> str:
        tag, detail, pieces = self._open.pop()
        self._in_link -= tag in ("Link", "Image")
        inner, closer = "".join(pieces), self._closers.get(tag)
        if len(self._open) > _MAX_DEPTH and tag in ("BlockQuote", "List", "Item"):
            return inner
        return closer(detail, inner) if closer else _PLAIN.get(tag, "{}").format(inner)

    def _leaf(self, name: str, value: Any) -> str:
        if name == "Text":
            if self._open[-1][0] == "CodeBlock":
                return str(value)
            if self._in_link or self._in_raw_literal:
                return escape(with_emoji(value))
            return self._inline.text(value)
        if name == "Code":
            return f"<code>{escape(self._as_written(value))}</code>"
        if name in ("Html", "InlineHtml"):
            if name == "InlineHtml" and (tag := _LITERAL_TAG.match(value)):
                self._in_raw_literal = max(self._in_raw_literal + (-1 if tag[1] else 1), 0)
            return escape_unsafe_tags(value)
        if name == "TaskListMarker":
            return "<input checked> " if value else "<input> "
        return self._citation(value) if name == "FootnoteReference" else _EMPTY.get(name, "")

    def _heading(self, detail: dict[str, Any], inner: str) -> str:
        if mark := self._translation.container(inner):
            return self._containers.html(mark, inner)
        level, heading = int(detail["level"][1]), next(self._headings, None)
        if heading is None or not heading.anchor:
            return f"<h{level}>{inner}</h{level}>\n"
        if heading == self._without:
            marks = map(self._translation.mark, re.finditer(TOKEN, inner))
            named = (each.value for each in marks if each.kind in (ANCHOR, ATTRIBUTES))
            return "".join(f'<span id="{escape(each)}"></span>' for each in named if each)
        title = self._translation.restore(text_of(inner)).strip()
        self.sections.append(Section(level, heading.anchor, title))
        anchor = escape(heading.anchor)
        link = f'<a class="headerlink" href="#{anchor}" aria-label="Link to this section">#</a>'
        return f'<h{level} id="{anchor}">{inner}{link}</h{level}>\n'

    def _code_block(self, kind: Any, source: str) -> str:
        info, source = kind["Fenced"] if type(kind) is dict else "", self._as_written(source)
        if info in ("math", "{math}"):
            return f"<p>{self._slot('span', formula(source, is_block=True))}</p>\n"
        return self._slot("pre", code_block(info, source)) + "\n"

    def _cell(self, _: None, inner: str) -> str:
        (_table, alignments, _rows), (row, _detail, cells) = self._open[-2:]
        tag, side = "th" if row == "TableHead" else "td", alignments[len(cells)]
        align = "" if side in (None, "None") else f' align="{side.lower()}"'
        # Without a space, the search index would run the words of two cells together.
        return f"<{tag}{align}>{inner}</{tag}>\n"

    def _citation(self, label: str) -> str:
        name = _footnote_name(label)
        back = "" if name in self._cited else f' id="fnref-{name}"'
        number = self._cited.setdefault(name, len(self._cited) + 1)
        return f'<sup{back}><a href="#fn-{name}">{number}</a></sup>'

    def _footnote(self, label: str, inner: str) -> str:
        self._footnotes.setdefault(_footnote_name(label), inner)
        return ""

    def _footnote_list(self) -> str:
        """Return the footnotes in the order in which they are cited, as GitHub does."""
        items = []
        for name in self._cited:
            text = self._footnotes.get(name, "").removesuffix("</p>\n")
            back = f'<a href="#fnref-{name}" aria-label="Back to the text">↩</a>'
            items.append(f'<li id="fn-{name}">{text} {back}</li>')
        return f'<section class="kg-footnotes"><ol>{"".join(items)}</ol></section>' if items else ""


def _footnote_name(label: str) -> str:
    return quote(label.casefold(), safe="").replace("%", "-").lower()


def _list(start: int | None, inner: str) -> str:
    if start is None:
        return f"<ul>{inner}</ul>\n"
    return f"<ol>{inner}</ol>\n" if start == 1 else f'<ol start="{start}">{inner}</ol>\n'
