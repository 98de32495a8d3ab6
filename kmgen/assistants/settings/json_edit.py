"""Add or remove a value in JSON with comments and trailing commas, keeping its formatting.

No maintained library for Python edits such a file without writing it all out again.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice

_SPACE = re.compile(r"(?>\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?>[^"\\\n]|\\.)*+"|[\w.+-]+')
_CLOSERS = {"{": "}", "[": "]"}
_MAX_DEPTH = 100
Keys = Sequence[str]


class Member(NamedTuple):
    key: str | None
    """None in a list."""
    start: int
    node: "Node"
    comma: int | None
    """The offset of the comma that follows it."""


class Node(NamedTuple):
    value: Any
    start: int
    end: int
    members: tuple[Member, ...] = ()

    def member(self, key: str) -> Member | None:
        """Return the last member with this key, which is the one that JSON readers use."""
        return next((each for each in reversed(self.members) if each.key == key), None)


def parse(text: str) -> Node:
    node = _value(text, skip(text, 0), 0)
    if (rest := skip(text, node.end)) < len(text):
        raise _syntax_error(text, rest)
    return node


def skip(text: str, offset: int) -> int:
    """Return the first offset after any whitespace and comments."""
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def has_comment(source: str) -> bool:
    return "/" in _SCALAR.sub("", source)


def _value(text: str, start: int, depth: int) -> Node:
    opener = text[start : start + 1]
    if opener not in _CLOSERS or depth > _MAX_DEPTH:
        return _scalar(text, start)
    members = tuple(_members(text, start, depth))
    last = members[-1] if members else None
    closer = skip(text, start + 1 if not last else last.comma + 1 if last.comma else last.node.end)
    if not text.startswith(_CLOSERS[opener], closer):
        raise _syntax_error(text, closer)
    if opener == "[":
        return Node([each.node.value for each in members], start, closer + 1, members)
    return Node({each.key: each.node.value for each in members}, start, closer + 1, members)


def _members(text: str, opener: int, depth: int) -> Iterator[Member]:
    offset = skip(text, opener + 1)
    while not text.startswith(("}", "]"), offset):
        key, start = None, offset
        if text[opener] == "{":
            name = _scalar(text, offset)
            colon = skip(text, name.end)
            if not (isinstance(name.value, str) and text.startswith(":", colon)):
                raise _syntax_error(text, offset)
            key, offset = name.value, skip(text, colon + 1)
        node = _value(text, offset, depth + 1)
        after = skip(text, node.end)
        comma = after if text.startswith(",", after) else None
        yield Member(key, start, node, comma)
        if comma is None:
            return
        offset = skip(text, comma + 1)


def _scalar(text: str, start: int) -> Node:
    token = _SCALAR.match(text, start)
    try:
        return Node(json.loads(token[0] if token else ""), start, token.end() if token else start)
    except ValueError:
        raise _syntax_error(text, start) from None


def _syntax_error(text: str, offset: int) -> UnsafeEditError:
    line = text.count("\n", 0, offset) + 1
    return UnsafeEditError(f"it is not valid JSON at line {line}")


def value_at(text: str, keys: Keys) -> Any:
    """Return the value at `keys`, or None."""
    nodes = _nodes_along(text, keys)
    return nodes[-1].value if len(nodes) > len(keys) else None


def add(text: str, keys: Keys, value: Any, *, to_list: bool) -> list[Splice]:
    """Create the key, or append to the list there. Missing parent objects are created."""
    nodes = _nodes_along(text, keys)
    missing = keys[len(nodes) - 1 :]
    if not missing and not (to_list and isinstance(nodes[-1].value, list)):
        raise UnsafeEditError(f"its `{keys[-1]}` is not {'a list' if to_list else 'an object'}")
    value = [value] if missing and to_list else value
    for key in reversed(missing[1:]):
        value = {key: value}
    name = f"{json.dumps(missing[0])}: " if missing else ""
    return _append(text, nodes[-1], name, value)


def remove(text: str, keys: Keys, value: Any, *, from_list: bool) -> list[Splice]:
    """Remove exactly this value from an existing key, and any container that held nothing else."""
    nodes = _nodes_along(text, keys)
    if from_list:
        nodes += [each.node for each in nodes[-1].members if each.node.value == value][-1:]
    node = nodes.pop()
    if node.value != value or has_comment(text[node.start : node.end]):
        return []
    while len(nodes) > 1 and _holds_only(text, nodes[-1]):
        node = nodes.pop()
    return _delete(text, nodes[-1], next(m for m in nodes[-1].members if m.node is node))


def _nodes_along(text: str, keys: Keys) -> list[Node]:
    """Return the root node, then the node of each key until one is missing."""
    nodes = [parse(text)]
    for depth, key in enumerate(keys):
        if not isinstance(nodes[-1].value, dict):
            what = f"its `{keys[depth - 1]}`" if depth else "its top level"
            raise UnsafeEditError(f"{what} is not an object")
        if (member := nodes[-1].member(key)) is None:
            break
        nodes.append(member.node)
    return nodes


def _holds_only(text: str, node: Node) -> bool:
    return len(node.members) == 1 and not has_comment(text[node.start : node.end])


def _append(text: str, node: Node, name: str, value: Any) -> list[Splice]:
    last = node.members[-1] if node.members else None
    end = len(text[: node.end - 1].rstrip())
    outer = _indent_at(text, node.start)
    if last and "\n" not in text[node.start : node.end]:
        new = f" {name}{json.dumps(value)}"
    else:
        first_indent = re.search(r'(?m)^[ \t]+(?=")', text)
        unit = first_indent[0] if first_indent else "  "
        indent = (last and _indent_at(text, last.start)) or outer + unit
        new = f"\n{name}{json.dumps(value, indent=unit)}".replace("\n", f"\n{indent}")
        if not last and "\n" not in text[end : node.end]:
            new += f"\n{outer}"
    if last is None or last.comma:
        return [Splice(end, end, f"{new}," if last else new)]
    return [Splice(last.node.end, end, f",{text[last.node.end : end]}{new}")]


def _delete(text: str, node: Node, member: Member) -> list[Splice]:
    start, end = len(text[: member.start].rstrip()), member.node.end
    index = node.members.index(member)
    gap_start = node.members[index - 1].node.end if index else node.start
    # A comment above would swallow what follows, if the line break between them went too.
    line_above = text[gap_start:start].rpartition("\n")[2]
    if "//" in line_above and not re.match(r",?[ \t]*\n", text[end:]):
        start = member.start
    comma = member.comma or (node.members[index - 1].comma if index else None)
    return [Splice(start, end, ""), *([Splice(comma, comma + 1, "")] if comma else [])]


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]
