"""Edit front matter in place, keeping comments, order, quotes and line endings."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import CONVERT_FIRST, DecodedText, NotTextError, Splice, decode
from kmgen.core.yaml_writer import Quoted, Value, inline
from kmgen.notes.front_matter import FieldNode, FrontMatter, key_name, read_front_matter


def editable_text(data: bytes) -> DecodedText:
    try:
        return decode(data)
    except NotTextError as error:
        raise UnsafeEditError(str(error)) from None


def set_fields(data: bytes, fields: Mapping[str, Value], *, overwrite: bool = True) -> bytes:
    """Set each key. Without `overwrite`, set only keys that are missing or empty."""
    for key, value in fields.items():
        data = _edit(data, key, _setter(value, overwrite))
    return data


def add_to_list(data: bytes, key: str, items: Sequence[Value]) -> bytes:
    """Append the items that the list lacks. A lone value becomes a list."""

    def extended(old: FieldNode | None) -> Value | None:
        present = [item.plain() for item in old.items] if old else []
        new = [
            item
            for n, item in enumerate(items)
            if _as_read(item) not in present and item not in items[:n]
        ]
        return [*present, *new] if new or old is None else None

    return _edit(data, key, extended)


def remove_from_list(data: bytes, key: str, unwanted: Callable[[Any], bool]) -> bytes:
    def filtered(old: FieldNode | None) -> Value | None:
        present = [item.plain() for item in old.items] if old else []
        kept = [item for item in present if not unwanted(item)]
        return kept if kept != present else None

    return _edit(data, key, filtered)


def _setter(value: Value, overwrite: bool) -> Callable[[FieldNode | None], Value | None]:
    return lambda old: value if overwrite or old is None or old.value in (None, "") else None


def _edit(data: bytes, key: str, new_value: Callable[[FieldNode | None], Value | None]) -> bytes:
    text = editable_text(data)
    front_matter = read_front_matter(text.content)
    if front_matter.problem:
        raise UnsafeEditError("its front matter is invalid; run `kmgen check` for details")
    key = next((name for name in front_matter.fields if key_name(name) == key_name(key)), key)
    old = front_matter.fields.get(key)
    value = new_value(old)
    if value is None or (old is not None and old.plain() == _as_read(value)):
        return data
    if front_matter.syntax == "toml":
        splices = _toml_splices(text, front_matter, key, value)
    else:
        splices = _YamlEditor(text, front_matter).splices(key, old, value)
    # Rewriting a list would turn its undecoded items into escapes.
    rewritten = "".join(text.content[start:end] for start, end, new in splices if new)
    if text.is_legacy and isinstance(value, list) and not rewritten.isascii():
        raise UnsafeEditError(CONVERT_FIRST)
    edited = text.splice(splices)
    _verify(text, front_matter, decode(edited), key, value)
    return edited


def _verify(
    before: DecodedText, old: FrontMatter, after: DecodedText, key: str, value: Value
) -> None:
    new = read_front_matter(after.content)
    old_body, new_body = before.content[old.body_start :], after.content[new.body_start :]
    same_body = old_body.lstrip("\n") == new_body.lstrip("\n")
    if (
        new.problem
        or not same_body
        or new.root.plain() != {**old.root.plain(), key: _as_read(value)}
    ):
        raise UnsafeEditError(
            f"`{key}` can't be written safely in its front matter; add it by hand"
        )


def _as_read(value: Value | None) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, Mapping):
        return {key: _as_read(inner) for key, inner in value.items()}
    return [_as_read(item) for item in value]


def _toml_splices(
    text: DecodedText, front_matter: FrontMatter, key: str, value: Value
) -> list[Splice]:
    import difflib

    import tomlkit

    old = text.content[front_matter.start : front_matter.end]
    document = tomlkit.parse(old)
    holder = tomlkit.inline_table()
    holder["value"] = value
    document[key] = holder["value"]
    # Replace only the lines that differ, so the others keep their bytes and line endings.
    lines, new = old.splitlines(keepends=True), tomlkit.dumps(document).splitlines(keepends=True)
    starts = [front_matter.start + each for each in (0, *itertools.accumulate(map(len, lines)))]
    return [
        Splice(starts[first], starts[last], "".join(new[new_first:new_last]))
        for change, first, last, new_first, new_last in difflib.SequenceMatcher(
            None, lines, new
        ).get_opcodes()
        if change != "equal"
    ]


class _YamlEditor:
    def __init__(self, text: DecodedText, front_matter: FrontMatter) -> None:
        self._content, self._front_matter = text.content, front_matter
        self._encoding = text.encoding

    def splices(self, key: str, old: FieldNode | None, value: Value) -> list[Splice]:
        if old is None:
            return [self._new_key(key, value)]
        if isinstance(old.value, list) and old.value and isinstance(value, list):
            in_place = self._list_splices(old, old.value, value)
            if in_place is not None:
                return in_place
        if "#" in self._content[old.start : old.end] and old.style == "block":
            raise UnsafeEditError(f"`{key}` has comments that would be lost; edit it by hand")
        if isinstance(value, str) and old.style in ("'", '"'):
            value = Quoted(value)
        start = self._content.index(":", old.key_start) + 1
        end = start + len(self._content[start : old.end].rstrip("\n"))
        return [Splice(start, end, f" {self._inline(value)}")]

    def _new_key(self, key: str, value: Value) -> Splice:
        first = next(iter(self._front_matter.fields.values()), None)
        indent = " " * self._column(first.key_start) if first else ""
        if isinstance(value, Mapping):
            lines = [f"{key}:", *(f"  {name}: {self._inline(v)}" for name, v in value.items())]
        elif isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
            lines = [f"{key}:", *(f"  - {self._inline(item)}" for item in value)]
        else:
            lines = [f"{key}: {self._inline(value)}"]
        field = "".join(f"{indent}{line}\n" for line in lines)
        if self._front_matter.syntax:
            return Splice(self._front_matter.end, self._front_matter.end, field)
        gap = "\n" if self._content[:1] not in ("", "\n") else ""
        return Splice(0, 0, f"---\n{field}---\n{gap}")

    def _list_splices(
        self, old: FieldNode, items: list[FieldNode], value: list[Value]
    ) -> list[Splice] | None:
        """Append to a list, or drop lines from it, and leave its other items as they are."""
        wanted = _as_read(value)
        if old.style != "alias" and wanted[: len(items)] == old.plain():
            end = items[-1].end
            if old.style == "flow":
                return [
                    Splice(end, end, "".join(f", {self._inline(v)}" for v in value[len(items) :]))
                ]
            end, lead = self._content.index("\n", end - 1), " " * self._column(old.start)
            lines = (f"\n{lead}- {self._inline(item)}" for item in value[len(items) :])
            return [Splice(end, end, "".join(lines))]
        if old.style == "block" and wanted and all(item in old.plain() for item in wanted):
            return [
                Splice(
                    self._content.rfind("\n", 0, n.start), self._content.index("\n", n.end - 1), ""
                )
                for n in items
                if n.plain() not in wanted
            ]
        return None

    def _column(self, offset: int) -> int:
        return offset - self._content.rfind("\n", 0, offset) - 1

    def _inline(self, value: Value | None) -> str:
        return inline(value, self._encoding)
