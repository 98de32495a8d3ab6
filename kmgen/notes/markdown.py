"""The Markdown parser shared by checks, search and the site."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pyromark

from kmgen.notes.translation import ATTRIBUTES, END, Translation

_Options = pyromark.Options
PARSER = pyromark.Markdown(
    options=_Options.ENABLE_TABLES
    | _Options.ENABLE_FOOTNOTES
    | _Options.ENABLE_STRIKETHROUGH
    | _Options.ENABLE_TASKLISTS
    | _Options.ENABLE_GFM
    | _Options.ENABLE_WIKILINKS
)
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE = 256
# Most notes have none of these, and are parsed once, as they are.
_CONTAINER_SIGN = (
    r"\n[ \t]*+(?:!!!|\?\?\?|===[ !+]|:::|:   |/// |<[A-Z]|```+\{|(?:im|ex)port .*['\"{(])"
)
_INLINE_SIGNS = ("%%", "$", "==", "^", "{", ")=")

Span = tuple[int, int]


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str
    start: int
    end: int


class Reference(NamedTuple):
    """A link or an image as the parser saw it."""

    syntax: str
    """`Inline`, `WikiLink`, `Reference`, `Shortcut`, `Autolink` and so on."""
    is_image: bool
    url: str
    label: str
    """The name of its definition, for a reference link."""
    start: int
    end: int


class ParsedBody(NamedTuple):
    headings: list[Heading]
    references: list[Reference]
    paragraphs: list[Span]
    """Top-level paragraphs only, not those in lists and quotes."""
    code_blocks: list[Span]
    code_spans: list[Span]
    """Inline code and formulas."""
    html: list[Span]
    translation: Translation


class Slugger:
    """Generates GitHub-style anchors for the headings of one page, in order."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def __call__(self, heading: str) -> str:
        anchor = base = slug(heading)
        while anchor in self._seen:
            self._seen[base] += 1
            anchor = f"{base}-{self._seen[base]}"
        self._seen[anchor] = 0
        return anchor


def slug(heading: str) -> str:
    def keep_accents(match: re.Match[str]) -> str:
        return match[0] if unicodedata.category(match[0])[0] == "M" else ""

    return re.sub(r"[^\w -]", keep_accents, heading.lower()).replace(" ", "-")


def parse_body(text: str, start: int = 0) -> ParsedBody:
    """Parse `text[start:]`. Offsets in the result refer to `text`."""
    translation = Translation(text, start)
    if _has_container_sign(text[start:]):
        from kmgen.notes.extensions.containers import find_containers

        find_containers(translation)
    body, known = _parse(translation), len(translation.splices)
    # Only the parser knows what is code, so inline syntax is found after it has run.
    code = sorted([*body.code_blocks, *body.code_spans])
    if _has_inline_sign(text) and _has_inline_sign(_outside(text, start, code)):
        from kmgen.notes.extensions.inline import find_inline

        find_inline(translation, code, body.html)
    if len(translation.splices) > known:
        body = _parse(translation)
        body.code_spans.extend(translation.formulas)
        body.code_spans.sort()
    return body


def _has_container_sign(text: str) -> bool:
    return bool(re.search(_CONTAINER_SIGN, f"\n{text}"))


def _has_inline_sign(text: str) -> bool:
    return any(sign in text for sign in _INLINE_SIGNS)


def _outside(text: str, start: int, spans: list[Span]) -> str:
    edges = [start, *(edge for span in spans for edge in span), len(text)]
    return " ".join([text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])


def _parse(translation: Translation) -> ParsedBody:
    if translation.splices:
        source = translation.source()
        offset = _character_offsets(source, 0)
    else:
        source = translation.text[translation.start :]
        offset = _character_offsets(source, translation.start)
    reader = _BodyReader(offset, translation)
    events: Iterable[Any] = PARSER.events_with_range(source)
    for event, span in events:
        if type(event) is dict:
            if "Text" in event:
                if reader.words is not None:
                    reader.words.append(event["Text"])
            else:
                reader.take(event, span)
        elif reader.words is not None:
            reader.words.append(" ")
    return reader.body


class _BodyReader:
    def __init__(self, offset: Callable[[int], int], translation: Translation) -> None:
        self.body = ParsedBody([], [], [], [], [], [], translation)
        self._translation = translation
        self._opened = 0
        """The end of a container's opening, until a paragraph follows it."""
        self.words: list[str] | None = None
        """The text so far, while inside a heading."""
        self._offset, self._slugger = offset, Slugger()
        self._depth = self._image_mark = 0

    def take(self, event: dict[str, Any], span: dict[str, int]) -> None:
        [(name, value)] = event.items()
        if name == "Start":
            self._depth += 1
            self._open(value, span)
        elif name == "End":
            self._depth -= 1
            if self.words is not None:
                self._close(value, self.words, span)
        elif name == "Code":
            self.body.code_spans.append(self._span(span))
            if self.words is not None:
                self.words.append(value)
        elif name == "InlineHtml":
            self.body.html.append(self._span(span))

    def _span(self, span: dict[str, int]) -> Span:
        found = self._offset(span["start"]), self._offset(span["end"])
        return self._translation.span(*found) if self._translation.splices else found

    def _is_top_level(self, start: int) -> bool:
        """Whether a paragraph is neither indented in a container nor joined to its opening."""
        if not self._translation.marks:
            return True
        text, opened, self._opened = self._translation.text, self._opened, 0
        is_joined = opened and text.find("\n\n", opened - 1, start) < 0
        return not (is_joined or text.endswith(("    ", "\t"), 0, start))

    def _open(self, tag: Any, span: dict[str, int]) -> None:
        if type(tag) is str:
            if tag == "Paragraph" and self._depth == 1:
                start, end = self._span(span)
                if self._is_top_level(start):
                    self.body.paragraphs.append((start, end))
            elif tag == "HtmlBlock":
                self.body.html.append(self._span(span))
        elif "Heading" in tag:
            self.words = []
        elif "CodeBlock" in tag:
            self.body.code_blocks.append(self._span(span))
        elif link := tag.get("Link") or tag.get("Image"):
            syntax = link["link_type"] if type(link["link_type"]) is str else "WikiLink"
            found = Reference(
                syntax, "Image" in tag, link["dest_url"], link["id"], *self._span(span)
            )
            self.body.references.append(found)
            self._image_mark = len(self.words or ())

    def _close(self, tag: Any, words: list[str], span: dict[str, int]) -> None:
        if tag == "Image":
            del words[self._image_mark :]
        elif type(tag) is dict and "Heading" in tag:
            text, translation, self.words = "".join(words), self._translation, None
            start, end = self._span(span)
            if mark := translation.container(text):
                self._opened = 0 if mark.kind == END else end
                return
            # GitHub knows no `{#id}`, and makes it a part of the anchor.
            written = translation.restore(text, ATTRIBUTES)
            anchor = self._slugger(written if written == text else written.strip())
            level = int(tag["Heading"][1])
            heading = Heading(level, translation.restore(text).strip(), anchor, start, end)
            self.body.headings.append(heading)


def _character_offsets(source: str, base: int) -> Callable[[int], int]:
    """Return a function that maps the parser's UTF-8 byte offsets to character offsets."""
    if source.isascii():
        return lambda offset: base + offset
    data = source.encode()

    def characters(start: int, end: int) -> int:
        return len(data[start:end].translate(None, _CONTINUATION_BYTES))

    counts = [base]
    for start in range(0, len(data), _STRIDE):
        counts.append(counts[-1] + characters(start, start + _STRIDE))
    return lambda offset: counts[offset // _STRIDE] + characters(offset - offset % _STRIDE, offset)


def plain_text(markdown: str, *, struck: bool = True) -> str:
    """Return the visible text on one line. Without `struck`, drop strikethrough text."""
    words: list[str] = []
    hidden = 0
    is_plain = not (_has_inline_sign(markdown) or _has_container_sign(markdown))
    translation = None if is_plain else parse_body(markdown).translation
    events: Iterable[Any] = PARSER.events(translation.source() if translation else markdown)
    for event in events:
        [(name, value)] = event.items() if type(event) is dict else [("Break", None)]
        if name in ("Text", "Code"):
            words.append("" if hidden else str(value))
        elif value == "Strikethrough":
            if not struck:
                hidden += 1 if name == "Start" else -1
        elif name == "Start" and type(value) is dict and "Image" in value:
            hidden += 1
        elif name == "End" and value == "Image":
            hidden -= 1
        elif name == "Break" or (name in ("Start", "End") and not _is_inline(value)):
            words.append(" ")
    text = "".join(words)
    return " ".join((translation.restore(text) if translation else text).split())


def _is_inline(tag: Any) -> bool:
    return (next(iter(tag)) if type(tag) is dict else tag) in ("Emphasis", "Strong", "Link")


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """Replace these spans with spaces, keeping offsets and line numbers."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        if end > start:
            blank = "\n".join([" " * len(line) for line in text[start:end].split("\n")])
            pieces += [text[position:start], blank]
            position = end
    return "".join([*pieces, text[position:]])
