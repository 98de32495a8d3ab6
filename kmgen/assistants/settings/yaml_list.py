"""A path in a list at the top level of a YAML file."""

import posixpath
import re
from typing import Any, NamedTuple

import yaml

from kmgen.core.edit import Content
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.core.yaml_writer import Quoted, scalar
from kmgen.notes.front_matter_edit import editable_text


class YamlPath(NamedTuple):
    """A path, written as `"./path"` to distinguish it from one that the user listed."""

    path: str
    key: str
    item: str
    wanted: bool = True

    @property
    def _written(self) -> str:
        return scalar(Quoted(f"./{self.item}"), "ascii")

    def is_in(self, data: bytes) -> bool:
        return self.item in (posixpath.normpath(str(each)) for each in self._items(data))

    def add(self, old: Content) -> Content:
        if not self.wanted or (old and self.is_in(old)):
            return old
        text = editable_text(old or b"")
        new = text.splice(self._additions(text.content))
        wanted = {**_load(old or b""), self.key: [*self._items(old or b""), f"./{self.item}"]}
        try:
            if _load(new) == wanted:
                return new
        except UnsafeEditError:
            pass
        raise UnsafeEditError(f"its `{self.key}` is not a plain list")

    def remove(self, old: bytes) -> Content:
        if f"./{self.item}" not in self._items(old):
            return old
        text, item = decode(old), re.escape(self._written).replace('"', "[\"']")
        alone = rf"(?:^{self.key}:\n)?" if len(self._items(old)) == 1 else ""
        found = re.search(
            rf"(?m){alone}^ *- {item}(?:\n|\Z)|, {item}|(?<=\[){item}(?:, )?", text.content
        )
        return (text.splice([Splice(*found.span(), "")]) or None) if found else old

    def _items(self, data: bytes) -> list[Any]:
        value = _load(data).get(self.key)
        return value if isinstance(value, list) else [] if value is None else [value]

    def _additions(self, text: str) -> list[Splice]:
        root = yaml.compose(text, yaml.SafeLoader)
        pairs = root.value if isinstance(root, yaml.MappingNode) else []
        node = next((value for key, value in reversed(pairs) if key.value == self.key), None)
        if node is None:
            return [_line_after(text, len(text), f"{self.key}:\n  - {self._written}")]
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.ScalarNode):
            if start == end:
                return [_line_after(text, end, f"  - {self._written}")]
            return [Splice(start, end, f"[{text[start:end]}, {self._written}]")]
        if not isinstance(node, yaml.SequenceNode) or not node.value:
            return [Splice(end - 1, end - 1, self._written)]
        last = node.value[-1].end_mark.index
        if node.flow_style:
            return [Splice(last, last, f", {self._written}")]
        return [_line_after(text, last, f"{' ' * node.start_mark.column}- {self._written}")]


def _line_after(text: str, offset: int, line: str) -> Splice:
    end = text.find("\n", offset) + 1 or len(text)
    return Splice(end, end, f"{line}\n" if text[end - 1 : end] in ("", "\n") else f"\n{line}\n")


def _load(data: bytes) -> dict[str, Any]:
    try:
        value = yaml.safe_load(editable_text(data).content)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise UnsafeEditError(f"it is not valid YAML{where}") from None
    if not isinstance(value, dict | None):
        raise UnsafeEditError("its top level is not a mapping")
    return value or {}
