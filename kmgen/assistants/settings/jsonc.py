"""JSON with comments and trailing commas, read with the place of every value.

No maintained library for Python edits such a file without writing it all out again.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kmgen.core.errors import UnsafeEditError

_SPACE = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*+"|[\w.+-]+')
_CLOSERS = {"{": "}", "[": "]"}
_MAX_DEPTH = 100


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
