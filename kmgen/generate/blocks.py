"""Rewriting a generated block. Every byte outside it, and any hand-written line in it, is kept."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from kmgen.core.edit import Content, Edit
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import DecodedText, Splice, decode
from kmgen.generate.entries import misfits
from kmgen.generate.provenance import Provenance
from kmgen.notes.blocks import checksum, find_blocks, markers
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.links.finder import percent_decode
from kmgen.notes.markdown import PARSER
from kmgen.notes.note import Note

_CONFLICT_MARKER = r"(?:<{7,}|={7,}|>{7,}|\|{7,})(?: .*)?"
_BULLET = r"[-*+] +"


class Layout(NamedTuple):
    name: str
    head: str
    """The fixed lines above the entries."""
    entry: str
    """A regular expression for every other line that kmgen could have written."""

    def render(self, entries: Iterable[str]) -> str:
        """Return the text between the markers, with the blank lines that formatters would add."""
        body = "\n".join(entries)
        return "\n" + (self.head and f"{self.head}\n\n") + (body and f"{body}\n\n")


def is_current(document: Note | None, layout: Layout, inner: str | None) -> bool:
    """Whether a file has exactly this block (or no block, for None), by its cached checksum."""
    stored = dict(document.blocks).get(layout.name) if document else None
    return stored == (None if inner is None else checksum(inner))


def block_edit(
    path: str,
    layout: Layout,
    inner: str | None,
    preamble: str | None = None,
    provenance: Provenance | None = None,
) -> Edit:
    """Put `inner` in the file's block, or remove the block if `inner` is None.

    With a `preamble`, a missing file is created from it, and deleted when nothing else is left.
    Without a `provenance`, a hand-written line that looks like an entry may be taken for one.
    """
    if provenance:
        provenance.expect(path)

    def lines_to_keep(old: str) -> list[str]:
        wanted = inner or ""
        kept = list(hand_written_lines(old, layout, wanted, path, provenance))
        if provenance:
            generated = set(wanted.split("\n"))
            if provenance.has_recorded(path):
                generated.difference_update(old.split("\n"))
            else:
                items = (item for item in _items(old, generated) if item[0] not in kept)
                generated.update([_unwrapped(item) for item in items])
            provenance.record(generated, path)
        return kept

    def change(old: Content) -> Content:
        if old is None and (preamble is None or inner is None):
            return None
        data = (preamble or "").encode() if old is None else old
        new = _rewrite(editable_text(data), layout, inner, lines_to_keep)
        if new is None:
            return data
        emptied = preamble is not None and decode(new).content.strip() == preamble.strip()
        return None if emptied else new

    return Edit(path, change)


def _rewrite(
    text: DecodedText, layout: Layout, inner: str | None, lines_to_keep: Callable[[str], list[str]]
) -> bytes | None:
    """Return the file with the new block, or None if nothing needs to change."""
    content = text.content
    blocks, problem = find_blocks(content)
    if problem:
        raise UnsafeEditError("its kmgen markers don't pair up; run `kmgen check` for details")
    block = next((each for each in blocks if each.name == layout.name), None)
    opening, closing = markers(layout.name)
    new = "" if inner is None else f"{opening}\n{inner}{closing}\n"
    old = content[block.inner_start : block.inner_end] if block else ""
    if block and inner is not None and _renders_the_same(old, inner):
        return None
    kept = _with_blank_lines(lines_to_keep(old), old)
    if block is None:
        return _append(text, layout, new) if new else None
    new = _keep_escapes(new, old)
    before_blank_line = content[block.end : block.end + 1] in ("", "\n")
    if kept:
        new += ("\n" if new else "") + kept + ("\n" if before_blank_line else "\n\n")
    # If nothing replaces the block, remove the blank line above it too.
    drop_blank_line = not new and before_blank_line and content.endswith("\n\n", 0, block.start)
    return text.splice([Splice(block.start - drop_blank_line, block.end, new)])


def _with_blank_lines(kept: list[str], old: str) -> str:
    """Join hand-written lines, with the blank lines that separated them in `old`."""
    pending = kept[::-1]
    lines: list[str] = []
    blanks: list[str] = []
    for line in old.split("\n") if kept else ():
        if pending and line == pending[-1]:
            lines += [*(blanks if lines else ()), pending.pop()]
            blanks = []
        elif not line.strip():
            blanks.append(line)
        else:
            blanks = blanks[:1]
    return "\n".join(lines)


def _keep_escapes(new: str, old: str) -> str:
    """Keep a formatter's own choice of escapes, or it would undo ours at every commit."""
    lines = new.split("\n")
    variants = {line.replace("\\", ""): line for line in set(old.split("\n")).difference(lines)}
    for index, line in enumerate(lines if variants else ()):
        theirs = variants.get(line.replace("\\", ""))
        if theirs and _normalized_html(theirs) == _normalized_html(line):
            lines[index] = theirs
    return "\n".join(lines)


def _append(text: DecodedText, layout: Layout, block: str) -> bytes:
    content = text.content
    gap = "" if not content else "\n" if content.endswith("\n") else "\n\n"
    edited = text.splice([Splice(len(content), len(content), gap + block)])
    if not any(each.name == layout.name for each in find_blocks(decode(edited).content)[0]):
        raise UnsafeEditError("it ends inside a code fence, where no block can go; close the fence")
    return edited


def _renders_the_same(one: str, other: str) -> bool:
    """Whether two blocks differ only in formatting."""
    if one == other:
        return True
    # An added or removed entry, the usual case, is detected without parsing.
    return one.count("](") == other.count("](") and _normalized_html(one) == _normalized_html(other)


def _normalized_html(markdown: str) -> str:
    """Return HTML that is unaffected by wrapping, bullet style and escapes."""
    html = " ".join(re.sub(r"</?(?:p|ul)>", " ", percent_decode(PARSER.html(markdown))).split())
    return re.sub(r" ?(</?li>) ?", r"\1", html)


def hand_written_lines(
    old: str, layout: Layout, wanted: str = "", path: str = "", provenance: Provenance | None = None
) -> Iterator[str]:
    """Yield the lines in a block that kmgen did not write."""
    known = {*wanted.split("\n"), *layout.head.split("\n")}
    items = list(_items(old, known))
    wrapped = [" ".join(item) for item in items if len(item) > 1]
    known_html = set(map(_normalized_html, known)) if wrapped else set()
    # Where a formatter wraps entries, an indented line continues one. Otherwise it is hand-written.
    wraps = not known_html.isdisjoint(map(_normalized_html, wrapped))
    head, unescaped = " ".join(layout.head.split()), wanted.replace("\\", "")
    is_typed = _typed_entry_test(old, layout, wanted, path, provenance)
    # On its own, a row of `=` underlines a heading.
    has_conflict = re.search(r"(?m)^(?:<{7}|>{7})", old)
    for item in items:
        if len(item) > 1 and _is_entry(_unwrapped(item), layout):
            ending = _unwrapped(item[1:]).replace("\\", "")
            continued = wraps or not _is_entry(item[0], layout) or ending[0] in "·—"
            continued = continued or f" {ending}\n" in unescaped
            if continued and _normalized_html(item[0]) not in known_html:
                yield from item if is_typed(_unwrapped(item)) else ()
                continue
        for line in item:
            if line in known or (" " in line and line in head):
                continue
            if _is_entry(line, layout):
                yield from [line] if is_typed(line) else ()
            elif not (has_conflict and re.fullmatch(_CONFLICT_MARKER, line)):
                yield line


def _typed_entry_test(
    old: str, layout: Layout, wanted: str, path: str, provenance: Provenance | None
) -> Callable[[str], bool]:
    """Return a test of whether a person wrote a line of `old` that has the form of an entry."""

    @cache
    def conflicting() -> set[str]:
        sides = re.findall(r"(?ms)^<{7}.*?(?:^>{7}|\Z)", old)
        return set("\n".join(sides).split("\n"))

    @cache
    def out_of_place() -> set[str]:
        found: set[str] = set()
        for side in {_side(old, "<"), _side(old, "=")}:
            lines = {each for item in _items(side, set()) for each in _readings(item, layout)}
            found |= misfits(sorted(lines), wanted.split("\n"), is_index=layout.name == "index")
        return found

    @cache
    def in_own_words() -> set[str]:
        items = _items(old, set(wanted.split("\n")))
        lines = {each for item in items for each in _readings(item, layout)}
        return provenance.in_own_words(path, lines) if provenance else set()

    def is_typed(line: str) -> bool:
        if provenance and provenance.is_recorded(line):
            return False
        if line in out_of_place():
            return True
        # A conflict may quote any commit, and undecoded text can't be compared.
        if provenance is None or line in conflicting() or "\ufffd" in line:
            return False
        return provenance.is_new(path, line) or line in in_own_words()

    return is_typed


def _side(inner: str, marker: str) -> str:
    """Resolve a block's conflicts for the side that follows `marker`: `<` is ours, `=` theirs."""
    lines, section = [], ">"
    for line in inner.split("\n"):
        if re.fullmatch(_CONFLICT_MARKER, line):
            section = line[0]
        elif section in (marker, ">"):
            lines.append(line)
    return "\n".join(lines)


def _readings(item: list[str], layout: Layout) -> list[str]:
    """Return an item as one entry, or else as its first line, or nothing if it is no entry."""
    return [line for line in (_unwrapped(item), item[0]) if _is_entry(line, layout)][:1]


def _unwrapped(item: list[str]) -> str:
    return " ".join(map(str.strip, item))


def _items(inner: str, known: set[str]) -> Iterator[list[str]]:
    """Yield each line with the indented lines after it, skipping single lines in `known`."""
    item: list[str] = []
    for line in [*inner.split("\n"), ""]:
        if item and line[:1] == " " and re.match(rf" +(?!{_BULLET})\S", line):
            item.append(line)
            continue
        if len(item) > 1 or (item and item[0].strip() not in known):
            yield item
        item = [line] if line.strip() else []


def _is_entry(line: str, layout: Layout) -> bool:
    # In a file that is not UTF-8, a separator is an entity or an undecoded byte.
    entry = re.sub("[·—]", lambda mark: f"(?:{mark[0]}|&#{ord(mark[0])};|\ufffd)", layout.entry)
    return bool(re.fullmatch(entry, re.sub(f"^{_BULLET}", "- ", line.rstrip())))
