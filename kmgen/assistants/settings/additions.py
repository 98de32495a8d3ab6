"""What `kmgen setup` adds to files. Each addition can also remove itself."""

import json
import re
import tomllib
from typing import Any, NamedTuple, Protocol

from kmgen.assistants.settings import json_edit
from kmgen.core.edit import Content
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.generate.blocks import Layout, block_edit, hand_written_lines
from kmgen.notes.blocks import find_blocks, markers
from kmgen.notes.front_matter_edit import editable_text


class Addition(Protocol):
    @property
    def path(self) -> str:
        """Relative to the repository root, or absolute for a file in the user's home."""

    def is_in(self, data: bytes) -> bool:
        """Return whether the file has this addition, even if the user has edited it."""

    def add(self, old: Content) -> Content: ...

    def remove(self, old: bytes) -> Content: ...


class WholeFile(NamedTuple):
    """A file that kmgen writes whole. It is kept on removal if the user has reworded it."""

    path: str
    text: str
    earlier: tuple[str, ...] = ()
    """The texts that earlier releases wrote, which `remove` also recognises."""

    def is_in(self, data: bytes) -> bool:
        return True

    def add(self, old: Content) -> Content:
        return self.text.encode() if old is None else old

    def remove(self, old: bytes) -> Content:
        texts = (old.decode(errors="replace"), self.text, *self.earlier)
        found, *ours = (re.findall(r"\w+", text) for text in texts)
        return None if found in ours else old


class Block(NamedTuple):
    path: str
    layout: Layout
    lines: tuple[str, ...]
    wanted: bool = True
    """False for a file where an earlier run may have put the block, but this one does not."""

    def is_in(self, data: bytes) -> bool:
        blocks, _ = find_blocks(editable_text(data).content)
        return any(block.name == self.layout.name for block in blocks)

    def add(self, old: Content) -> Content:
        if not self.wanted:
            return old
        return block_edit(self.path, self.layout, self.layout.render(self.lines), "").change(old)

    def remove(self, old: bytes) -> Content:
        text = editable_text(old)
        if markers(self.layout.name)[0] not in text.content:
            return old
        for block in find_blocks(text.content)[0]:
            if block.name == self.layout.name:
                # The expected lines distinguish a line that a formatter wrapped from a user's.
                span, ours = (block.inner_start, block.inner_end), self.layout.render(self.lines)
                theirs = hand_written_lines(text.content[slice(*span)], self.layout, ours)
                old = text.splice([Splice(*span, "".join(f"{line}\n" for line in theirs))])
        return block_edit(self.path, self.layout, None, "").change(old)


class JsonEntry(NamedTuple):
    path: str
    keys: tuple[str, ...]
    value: Any
    identifier: str = ""
    """For an item of the list at `keys`: the text that identifies it."""
    blank: str = "{}\n"
    """The initial content of a new file."""
    wanted: bool = True
    """False for an entry that an earlier run may have written here, and this one removes."""

    def is_in(self, data: bytes) -> bool:
        text = editable_text(data).content
        found = json_edit.value_at(text, self.keys) if text.strip() else None
        return found is not None and self.identifier in json.dumps(found)

    def add(self, old: Content) -> Content:
        if not self.wanted:
            return old and self.remove(old)
        if old is None or not editable_text(old).content.strip():
            old = self.blank.encode()
        if self.is_in(old):
            return old
        text = decode(old)
        return text.splice(
            json_edit.add(text.content, self.keys, self.value, to_list=bool(self.identifier))
        )

    def remove(self, old: bytes) -> Content:
        if not self.is_in(old):
            return old
        text = decode(old)
        new = text.splice(
            json_edit.remove(text.content, self.keys, self.value, from_list=bool(self.identifier))
        )
        return None if "".join(decode(new).content.split()) == "".join(self.blank.split()) else new


class TomlTable(NamedTuple):
    path: str
    parent: str
    name: str
    value: dict[str, Any]
    """Only strings and lists of strings, which are the same in JSON and TOML."""

    def is_in(self, data: bytes) -> bool:
        return self._found(data) is not None

    def add(self, old: Content) -> Content:
        if old and self.is_in(old):
            return old
        text = decode(old or b"")
        gap = "" if not text.content else "\n" if text.content.endswith("\n") else "\n\n"
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in self.value.items()]
        table = f"{gap}[{self.parent}.{self.name}]\n{''.join(lines)}"
        new = text.splice([Splice(len(text.content), len(text.content), table)])
        try:
            self._found(new)
        except UnsafeEditError:
            raise UnsafeEditError(f"its `{self.parent}` is not written as [tables]") from None
        return new

    def remove(self, old: bytes) -> Content:
        if self._found(old) != self.value:
            return old
        text = decode(old)
        line = rf"(?:{'|'.join(self.value)}) *=[^#\n]*(?:\n|\Z)"
        heading = rf"(?m)(?:^\n)?^\[{self.parent}\.{self.name}\]\n"
        table = re.search(f"{heading}(?:{line}){{{len(self.value)}}}", text.content)
        return (text.splice([Splice(*table.span(), "")]) or None) if table else old

    def _found(self, data: bytes) -> Any:
        try:
            parent = tomllib.loads(editable_text(data).content).get(self.parent)
        except tomllib.TOMLDecodeError as error:
            raise UnsafeEditError(f"it is not valid TOML: {error}") from None
        return parent.get(self.name) if isinstance(parent, dict) else None
