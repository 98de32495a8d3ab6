"""A table at the end of a TOML file."""

import json
import re
import tomllib
from typing import Any, NamedTuple

from kmgen.core.edit import Content
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.notes.front_matter_edit import editable_text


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
