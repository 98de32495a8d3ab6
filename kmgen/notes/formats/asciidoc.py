"""Convert AsciiDoc, with Antora's references, from the syntax tree that pandoc gives."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from importlib.metadata import distribution
from itertools import groupby
from typing import Any

from kmgen.core import paths
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.vocabulary import LABELS, fold
from kmgen.notes.formats import writing as md
from kmgen.notes.formats.asciidoc_source import INCLUDED, Source
from kmgen.notes.markdown import slug

# Only this copy of pandoc is used: its version is in the cache key, and older ones lack AsciiDoc.
_PANDOC = os.fspath(distribution("pypandoc-binary").locate_file("pypandoc/files/pandoc"))  # type: ignore[call-overload]
_SECONDS = 10
_ANTORA_PAGE = re.compile(r"((?:.*/)?modules)/([^/]+)/(?:pages|partials)/")
_WEB = re.compile(r"(?i)[a-z]+://|mailto:|data:")
_MARKS = {"Emph": "*", "Strong": "**", "Strikeout": "~~"}
_SPACES = {"SoftBreak": "\n", "LineBreak": "\\\n", "HorizontalRule": "***"}
_ADMONITIONS = ("note", "tip", "important", "warning", "caution")


def convert(path: str, text: str) -> md.Converted:
    source = Source(text)
    title, *bylines = source.header or [""]
    # As a section, the title has its inline markup read like any other text.
    blocks = _parse(f"== {title}\n\n{source.body}" if title else source.body)
    if title and blocks and blocks[0]["t"] == "Header":
        blocks[0]["c"][0] = 0
    writer = _Writer(path, source)
    body = writer.blocks(blocks)
    markdown = md.page(_fields(source.attributes, bylines, body), [body, *writer.footnotes])
    return md.Converted(markdown, frozenset(writer.labels), frozenset(writer.uncertain))


def _parse(source: str) -> Any:
    # The sandbox denies pandoc all files and the network.
    command = [_PANDOC, "+RTS", "-M1G", "-RTS", "--sandbox", "--from=asciidoc", "--to=json"]
    try:
        done = subprocess.run(command, input=source.encode(), capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise md.ConversionError(f"pandoc took over {_SECONDS} seconds") from None
    except OSError as error:
        raise md.ConversionError(f"pandoc did not start ({error.strerror})") from None
    if done.returncode:
        raise md.ConversionError("pandoc could not parse it")
    return json.loads(done.stdout)["blocks"]


def _fields(attributes: dict[str, str], bylines: list[str], body: str) -> dict[str, str]:
    """Return the header's metadata, except for what the text states itself."""
    fields = {}
    if bylines and not re.match(r"v?\d", bylines[0]):
        fields["author"] = re.sub(r"<[^<>]*>", "", bylines[0]).strip()
    for line in [*bylines, attributes.get("revdate", "")]:
        if date := find_date(line):
            fields["date"] = line[date.start : date.end]
    for attribute, value in attributes.items():
        # Teams add a prefix, and Antora needs `page-` to show an attribute.
        name = re.sub(r"^(?:page-)?(?:adr[-_])?", "", attribute)
        if name in ("governs", "draft") or (value and fold(name) in LABELS):
            fields[name] = value
    labels = re.findall(r"(?m)^[-*#| ]*(\w[\w ]{1,30})(?:[*:|]|$)", body[:3000])
    stated = {LABELS.get(fold(label)) for label in labels} & {"status", "date"}
    return {name: value for name, value in fields.items() if LABELS.get(fold(name)) not in stated}


class _Writer:
    """Each `_NAME_node` method writes the content of the pandoc element of that name."""

    def __init__(self, path: str, source: Source) -> None:
        self._path, self._attributes = path, source.attributes
        self._antora = _ANTORA_PAGE.match(path)
        self.labels = {slug(each) for each in re.findall(r"\[[\[#]([\w:.-]+)[\],]", source.body)}
        self.uncertain: set[str] = set()
        self.footnotes: list[str] = []

    def blocks(self, elements: Any) -> str:
        return md.blocks(map(self._write, elements))

    def inline(self, elements: Any) -> str:
        runs = groupby(elements, lambda each: each["t"] in ("Str", "Space"))
        return "".join(
            md.text("".join(each.get("c", " ") for each in run))
            if is_text
            else "".join(map(self._write, run))
            for is_text, run in runs
        )

    def _write(self, element: Any) -> str:
        kind, content = element["t"], element.get("c")
        if kind in _MARKS:
            return md.emphasis(self.inline(content), _MARKS[kind])
        method: Callable[[Any], str] | None = getattr(self, f"_{kind.lower()}_node", None)
        return method(content) if method else _SPACES.get(kind, "")

    _para_node = _plain_node = _underline_node = _smallcaps_node = inline

    def _superscript_node(self, content: Any) -> str:
        return f"<sup>{self.inline(content)}</sup>"

    def _subscript_node(self, content: Any) -> str:
        return f"<sub>{self.inline(content)}</sub>"

    def _quoted_node(self, content: Any) -> str:
        return f"“{self.inline(content[1])}”"

    def _code_node(self, content: Any) -> str:
        return md.code(content[1])

    _math_node = _code_node

    def _span_node(self, content: Any) -> str:
        return md.anchors([content[0][0]]) + self.inline(content[1])

    def _note_node(self, content: Any) -> str:
        body = md.item("    ", self.blocks(content)).lstrip()
        self.footnotes.append(f"[^{len(self.footnotes) + 1}]: {body}")
        return f"[^{len(self.footnotes)}]"

    def _header_node(self, content: Any) -> str:
        level, (name, *_), words = content
        return md.heading(level + 1, self.inline(words), [name])

    def _codeblock_node(self, content: Any) -> str:
        (name, classes, _), source = content
        if INCLUDED in classes:
            return md.not_included(source)
        return md.blocks([md.anchors([name]), md.code_block(source, "".join(classes[:1]))])

    def _blockquote_node(self, content: Any) -> str:
        return md.quoted(self.blocks(content))

    def _lineblock_node(self, content: Any) -> str:
        return "\\\n".join(map(self.inline, content))

    def _bulletlist_node(self, content: Any) -> str:
        return md.bullets(map(self.blocks, content))

    def _orderedlist_node(self, content: Any) -> str:
        return md.bullets(map(self.blocks, content[1]), content[0][0])

    def _definitionlist_node(self, content: Any) -> str:
        return md.bullets(
            md.definition(self.inline(term).replace("**", ""), md.blocks(map(self.blocks, bodies)))
            for term, bodies in content
        )

    def _div_node(self, content: Any) -> str:
        (name, classes, _), children = content
        if "title" in classes:
            return md.emphasis(self.blocks(children).replace("**", ""), "**")
        kind = next((each for each in classes if each in _ADMONITIONS), "")
        parts = [self._write(each) for each in children]
        inner = md.blocks(part for part in parts if not kind or part != f"**{kind.title()}**")
        return md.blocks([md.anchors([name]), md.admonition(kind, inner) if kind else inner])

    def _figure_node(self, content: Any) -> str:
        (name, *_), (_, caption), children = content
        return md.blocks([md.anchors([name]), self.blocks(children), self.blocks(caption)])

    def _table_node(self, content: Any) -> str:
        (name, *_), (_, caption), _, (_, head), bodies, (_, foot) = content
        rows = [
            [
                text
                for cell in cells
                for text in (self.blocks(cell[4]), *[""] * min(cell[3] - 1, 99))
            ]
            for _, cells in (*head, *(row for body in bodies for row in body[2] + body[3]), *foot)
        ]
        table = md.table(rows, has_head=bool(head))
        return md.blocks([md.anchors([name]), self.blocks(caption), table])

    def _image_node(self, content: Any) -> str:
        _, words, (target, _) = content
        folder = self._attributes.get("imagesdir")
        if self._antora and not _WEB.match(target):
            target = self._resource(target, "images")
        elif not _WEB.match(target):
            target = paths.join(folder or "", target)
            # The build, or a file that includes this one, often sets the folder of images.
            self.uncertain.update([target] if folder is None else [])
        return "!" + md.link(self.inline(words), target)

    def _link_node(self, content: Any) -> str:
        (_, classes, _), words, (address, _) = content
        inner = self.inline(words).removesuffix("\\^")  # It asks for a new window.
        if "cross-reference" not in classes:
            if self._antora or ".html" in address:  # An address of the built site.
                self.uncertain.add(address.partition("#")[0])
            return md.link(inner, address)
        target, mark, anchor = address.removeprefix("#").partition("#")
        if not target or not (mark or paths.is_document(target) or "$" in target):
            # A file that includes this one can define it, so it is looked for as a label.
            return md.label_link(inner, anchor or target)
        if inner == md.text(address[1:]):
            inner = md.text(paths.stem_of(target.rpartition(":")[2]))
        target += "" if "." in paths.name_of(target) else ".adoc"
        target = self._resource(target, "pages") if self._antora else target
        return md.link(inner, target + (f"#{slug(anchor)}" if anchor else ""))

    def _resource(self, name: str, family: str) -> str:
        """Return the relative path for an Antora ID: `version@component:module:family$file`."""
        assert self._antora
        *coordinates, file = name.split(":")
        if len(coordinates) > 1 or "@" in name or "{" in name:
            self.uncertain.add(name)
            return name
        stated, _, file = file.rpartition("$")
        modules, own = self._antora.groups()
        module = coordinates[0] if coordinates else own
        folder = f"{modules}/{module}/{f'{stated}s' if stated else family}"
        if file.startswith("./"):
            folder = paths.join(folder, paths.folder_of(self._path[self._antora.end() :]))
        target = paths.relative(paths.join(folder, file), paths.folder_of(self._path))
        if module != own:  # Another repository can add modules.
            self.uncertain.add(target)
        return target
