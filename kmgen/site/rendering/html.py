"""Render a note's body as HTML from the Markdown parser's events."""

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from kmgen.notes.document import Document
from kmgen.notes.markdown import PARSER, Heading
from kmgen.site.rendering.code import code_block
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
_EMPTY = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
_LITERAL_TAG = re.compile(r"(?i)<(/?)(?:a|code|pre|kbd)[\s>]")
_OWN_ANCHOR = re.compile(r"\s*\{#([\w-]+)\}\s*$")
_SLOT = re.compile(r'<pre data-block="([0-9]{1,9})"></pre>')


class Section(NamedTuple):
    level: int
    anchor: str
    title: str


def to_html(
    document: Document, targets: Targets, up: str, *, without: Heading | None = None
) -> tuple[str, tuple[Section, ...]]:
    """Return the HTML and its headings. `without` is the title, which the page already shows."""
    inline = Inline(targets, up)
    writer = _Writer(inline, document.headings, without)
    html = sanitize(writer.write(PARSER.events(document.written)), inline.address)
    # Highlighted code is already escaped, and the sanitizer would strip its classes.
    return _SLOT.sub(lambda slot: writer.code.pop(slot[1], ""), html), tuple(writer.sections)


class _Writer:
    def __init__(self, inline: Inline, headings: list[Heading], without: Heading | None) -> None:
        self.sections: list[Section] = []
        self.code: dict[str, str] = {}
        self._inline, self._headings, self._without = inline, iter(headings), without
        self._open: list[tuple[str, Any, list[str]]] = [("", None, [])]
        self._in_link = self._in_raw_literal = 0
        self._cited: dict[str, int] = {}
        self._footnotes: dict[str, str] = {}
        self._closers: dict[str, Callable[[Any, str], str]] = {
            "Link": inline.link,
            "Image": inline.image,
            "Heading": self._heading,
            "BlockQuote": _quote,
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
        return "".join(self._open[0][2]) + self._footnote_list()

    def _close(self) -> str:
        tag, detail, pieces = self._open.pop()
        self._in_link -= tag in ("Link", "Image")
        inner, closer = "".join(pieces), self._closers.get(tag)
        return closer(detail, inner) if closer else _PLAIN.get(tag, "{}").format(inner)

    def _leaf(self, name: str, value: Any) -> str:
        if name == "Text":
            if self._open[-1][0] == "CodeBlock":
                return str(value)
            if self._in_link or self._in_raw_literal:
                return escape(with_emoji(value))
            return self._inline.text(value)
        if name == "Code":
            return f"<code>{escape(value)}</code>"
        if name in ("Html", "InlineHtml"):
            if name == "InlineHtml" and (tag := _LITERAL_TAG.match(value)):
                self._in_raw_literal = max(self._in_raw_literal + (-1 if tag[1] else 1), 0)
            return escape_unsafe_tags(value)
        if name == "TaskListMarker":
            return "<input checked> " if value else "<input> "
        return self._citation(value) if name == "FootnoteReference" else _EMPTY.get(name, "")

    def _heading(self, detail: dict[str, Any], inner: str) -> str:
        level, heading = int(detail["level"][1]), next(self._headings, None)
        if heading is None or not heading.anchor:
            return f"<h{level}>{inner}</h{level}>\n"
        if heading == self._without:
            return ""
        inner = _OWN_ANCHOR.sub(r'<span id="\1"></span>', inner)
        self.sections.append(Section(level, heading.anchor, text_of(inner).strip()))
        anchor = escape(heading.anchor)
        link = f'<a class="headerlink" href="#{anchor}" aria-label="Link to this section">#</a>'
        return f'<h{level} id="{anchor}">{inner}{link}</h{level}>\n'

    def _code_block(self, kind: Any, source: str) -> str:
        slot = str(len(self.code))
        self.code[slot] = code_block(kind["Fenced"] if type(kind) is dict else "", source)
        return f'<pre data-block="{slot}"></pre>\n'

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


def _quote(alert: str | None, inner: str) -> str:
    if not alert:
        return f"<blockquote>{inner}</blockquote>\n"
    title = f'<p class="kg-alert__title">{alert}</p>'
    return f'<div class="kg-alert kg-alert--{alert.lower()}">{title}{inner}</div>\n'


def _list(start: int | None, inner: str) -> str:
    if start is None:
        return f"<ul>{inner}</ul>\n"
    return f"<ol>{inner}</ol>\n" if start == 1 else f'<ol start="{start}">{inner}</ol>\n'
