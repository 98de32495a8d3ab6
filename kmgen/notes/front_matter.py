"""Parse YAML or TOML front matter. Values are read as text, so `013` and `no` stay as typed."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from kmgen.core.limits import MAX_FRONT_MATTER_BYTES, MAX_FRONT_MATTER_DEPTH

_OPENING = re.compile(r"\s*^(---|\+\+\+)[ \t]*\n", re.MULTILINE)
_KEY_LINE = r"""^[ \t]*(?:["']?\w[^\n:=]{0,60}(?::(?:\s|$)|=)|[\w-]+:(?!//)|\{)"""
_NULLS = ("", "~", "null", "Null", "NULL")
_MAX_ALIASED_VALUES = 10_000


class FieldNode(NamedTuple):
    value: "str | list[FieldNode] | dict[str, FieldNode] | None"
    start: int = -1
    end: int = -1
    style: str = ""
    """`block` or `flow` for a collection, `alias`, or a scalar's quote character."""
    key_start: int = -1

    @property
    def text(self) -> str:
        return self.value.strip() if isinstance(self.value, str) else ""

    @property
    def items(self) -> "list[FieldNode]":
        """The items of a list. A single value counts as a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def get(self, *keys: str) -> "FieldNode | None":
        """Return the value of the first of these keys, ignoring case and separators."""
        if not (self.value and isinstance(self.value, dict)):
            return None
        for name in map(key_name, keys):
            for key in reversed(self.value):
                if key_name(key) == name:
                    node: FieldNode = self.value[key]
                    return node
        return None

    def plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return self.value


class ParseProblem(NamedTuple):
    offset: int
    message: str
    subject: str


class FrontMatter(NamedTuple):
    syntax: str = ""
    """`yaml` or `toml`; empty when the file has no front matter."""
    start: int = 0
    end: int = 0
    """The span between the fences."""
    body_start: int = 0
    root: FieldNode = FieldNode({})
    problem: ParseProblem | None = None
    """If set, `root` holds only the fields that could be recovered."""

    @property
    def fields(self) -> dict[str, FieldNode]:
        return self.root.value if isinstance(self.root.value, dict) else {}

    def renamed(self, keys: Iterable[tuple[str, str]]) -> "FrontMatter":
        """Read each of the team's own keys as the field that it stands for."""
        meanings = {key_name(key): field for key, field in keys}
        if not meanings:
            return self
        fields = {key: node for key, node in self.fields.items() if key_name(key) not in meanings}
        for key, node in self.fields.items():
            if field := meanings.get(key_name(key)):
                field = next((each for each in fields if key_name(each) == key_name(field)), field)
                old = fields.get(field)
                if old is None or not old.value:
                    fields[field] = node
                elif field == "tags" or list in (type(old.value), type(node.value)):
                    fields[field] = old._replace(value=[*old.items, *node.items])
        return self._replace(root=self.root._replace(value=fields))


class _ParseError(Exception):
    def __init__(self, offset: int, message: str, subject: str) -> None:
        self.problem = ParseProblem(offset, message, subject)


@functools.lru_cache(maxsize=1024)
def key_name(key: str) -> str:
    """Normalize a key, so that `Superseded-By`, `supersededBy` and `superseded_by` match."""
    return key.casefold().replace("_", "").replace("-", "").replace(" ", "")


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter()
    fence, start = opening[1], opening.end()
    syntax = "yaml" if fence == "---" else "toml"
    closers = r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)" if syntax == "yaml" else r"^\+\+\+[ \t]*(?:\n|\Z)"
    closing = re.compile(closers, re.MULTILINE).search(text, start)
    source = (
        text[start : closing.start()] if closing else text[start:].lstrip("\n").split("\n\n")[0]
    )
    if not _looks_like_front_matter(source, closed=bool(closing)):
        return FrontMatter()
    if closing:
        front_matter = FrontMatter(syntax, start, closing.start(), closing.end())
    else:
        end = text.index(source, start) + len(source)
        message = f"The front matter is never closed. Add a `{fence}` line after its last field."
        front_matter = FrontMatter(
            syntax, start, end, end, problem=ParseProblem(opening.start(1), message, "unclosed")
        )
    return _with_fields(front_matter, text[start : front_matter.end])


def _looks_like_front_matter(source: str, *, closed: bool) -> bool:
    """Distinguish front matter from a horizontal rule at the top of a document."""
    if source.startswith("\n#") and not re.search(r"^[a-z_-]+: ", source, re.MULTILINE):
        return False
    if closed and not re.search(r"^[ \t]*[^#\s]", source, re.MULTILINE):
        return True
    return bool(re.search(_KEY_LINE, source[:2000], re.MULTILINE))


def _with_fields(front_matter: FrontMatter, source: str) -> FrontMatter:
    try:
        if len(source.encode()) > MAX_FRONT_MATTER_BYTES:
            limit = f"The front matter is over the limit of {MAX_FRONT_MATTER_BYTES >> 10} KB."
            raise _ParseError(
                front_matter.start, f"{limit} Move long values into the body.", "size"
            )
        load = _load_yaml if front_matter.syntax == "yaml" else _load_toml
        return front_matter._replace(root=load(source, front_matter.start))
    except _ParseError as error:
        recovered = _recover_fields(source[:MAX_FRONT_MATTER_BYTES], front_matter.start)
        return front_matter._replace(root=recovered, problem=front_matter.problem or error.problem)


def _recover_fields(source: str, offset: int) -> FieldNode:
    """Read invalid front matter field by field, so the title shows and a draft stays private."""
    fields: dict[str, FieldNode] = {}
    for chunk in re.finditer(r"^(\w[\w -]*?) ?[:=][ \t]*(.*)(?:\n[ \t-].*)*", source, re.MULTILINE):
        start = offset + chunk.start()
        try:
            node = _load_yaml(chunk[0], start).get(chunk[1])
        except _ParseError:
            node = None
        raw = chunk[2].strip("\"' ")
        fields.setdefault(chunk[1], node or FieldNode(raw, key_start=start))
    return FieldNode(fields)


def _load_yaml(source: str, offset: int) -> FieldNode:
    import yaml

    try:
        events = yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        root = _YamlTree(events, offset).document()
    except yaml.YAMLError as error:
        raise _explain(error, source, offset) from None
    if root.value is None:
        return FieldNode({})
    if not isinstance(root.value, dict):
        message = "The front matter must be `key: value` lines, with a space after each colon."
        raise _ParseError(offset, message, "shape")
    return root


def _explain(error: Exception, source: str, offset: int) -> _ParseError:
    problem = str(getattr(error, "problem", None) or getattr(error, "reason", "unreadable"))
    context = getattr(error, "context", None) or ""
    # An unclosed quote or bracket is noticed far below the line that holds it.
    opened = any(word in context for word in ("flow", "quoted", "simple key"))
    mark = getattr(error, "context_mark" if opened else "problem_mark", None)
    if "nesting depth" in problem:
        return _too_deep(offset)
    index = min(mark.index if mark else 0, len(source) - 1)
    line = source[source.rfind("\n", 0, index) + 1 :].partition("\n")[0]
    key, colon, value = line.strip().partition(": ")
    if line.lstrip(" ").startswith("\t"):
        fix = "Indent with spaces, not tabs."
    elif opened and value.count("[") > value.count("]"):
        fix = "Close the list with `]`."
    elif colon and value:
        quoted = value.strip().strip('"').replace("\\", "\\\\").replace('"', '\\"')
        fix = f'Put the value in quotes: {key}: "{quoted[:200]}"'
    else:
        fix = "Write each field as `key: value`, and line up the indents."
    return _ParseError(
        offset + index, f"The front matter is not valid YAML: {problem}. {fix}", "syntax"
    )


class _YamlTree:
    """Builds FieldNodes from parser events, which lets it stop early on depth and alias bombs."""

    def __init__(self, events: Iterator[Any], offset: int) -> None:
        self._events, self._offset = events, offset
        self._anchors: dict[str, tuple[FieldNode, int]] = {}
        self._count = self._aliased = 0

    def document(self) -> FieldNode:
        next(self._events)
        if type(next(self._events)).__name__ == "StreamEndEvent":
            return FieldNode(None)
        root = self._node(next(self._events), 1)
        list(self._events)
        return root

    def _node(self, event: Any, depth: int) -> FieldNode:
        start, end = self._offset + event.start_mark.index, self._offset + event.end_mark.index
        kind, before = type(event).__name__, self._count
        self._count += 1
        if kind == "AliasEvent":
            return self._alias(event.anchor, start, end)
        if kind == "ScalarEvent":
            is_null = not event.style and event.value in _NULLS
            node = FieldNode(None if is_null else event.value, start, end, event.style or "")
        elif depth > MAX_FRONT_MATTER_DEPTH:
            raise _too_deep(start)
        else:
            node = self._collection(event, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._count - before
        return node

    def _collection(self, opening: Any, start: int, depth: int) -> FieldNode:
        children = []
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            children.append(self._node(event, depth + 1))
        end = self._offset + event.end_mark.index if opening.flow_style else children[-1].end
        style = "flow" if opening.flow_style else "block"
        if type(opening).__name__ == "SequenceStartEvent":
            return FieldNode(children, start, end, style)
        fields: dict[str, FieldNode] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.text in fields or (
                depth == 1 and key.text.casefold() in map(str.casefold, fields)
            ):
                message = f"The key `{key.text}` appears twice in the front matter. Keep one."
                raise _ParseError(key.start, message, f"repeated {key.text}")
            fields[key.text] = value._replace(key_start=key.start)
        return FieldNode(fields, start, end, style)

    def _alias(self, name: str, start: int, end: int) -> FieldNode:
        if name not in self._anchors:
            message = f"`*{name}` is an undefined YAML alias. Put the value in quotes."
            raise _ParseError(start, message, "syntax")
        node, size = self._anchors[name]
        self._count += size
        self._aliased += size
        if self._aliased > _MAX_ALIASED_VALUES:
            limit = f"The front matter's aliases expand to more than {_MAX_ALIASED_VALUES} values."
            raise _ParseError(start, f"{limit} Remove the aliases.", "aliases")
        if _depth(node) >= MAX_FRONT_MATTER_DEPTH:
            raise _too_deep(start)
        return FieldNode(node.value, start, end, "alias")


def _depth(node: FieldNode) -> int:
    if not isinstance(node.value, list | dict):
        return 0
    children = node.value.values() if isinstance(node.value, dict) else node.value
    return 1 + max(map(_depth, children), default=0)


def _too_deep(offset: int) -> _ParseError:
    message = f"The front matter nests deeper than {MAX_FRONT_MATTER_DEPTH} levels. Flatten it."
    return _ParseError(offset, message, "depth")


def _load_toml(source: str, offset: int) -> FieldNode:
    import tomllib

    def convert(value: Any, position: int, depth: int) -> FieldNode:
        if isinstance(value, dict | list) and depth > MAX_FRONT_MATTER_DEPTH:
            raise _too_deep(offset + position)
        if isinstance(value, dict):
            fields = {}
            for key, inner in value.items():
                found = re.compile(rf"(?:^|[\[{{,.])[ \t\"]*{re.escape(key)}\b", re.MULTILINE)
                at = hit.start() if (hit := found.search(source, position)) else position
                fields[key] = convert(inner, at, depth + 1)._replace(key_start=offset + at)
            return FieldNode(fields)
        if isinstance(value, list):
            return FieldNode([convert(item, position, depth + 1) for item in value])
        text = str(value).lower() if isinstance(value, bool) else str(value)
        at = source.find(text, max(source.find("=", position), position))
        return FieldNode(text, offset + at, offset + at + len(text)) if at >= 0 else FieldNode(text)

    try:
        return convert(tomllib.loads(source, parse_float=str), 0, 1)
    except RecursionError:
        raise _too_deep(offset) from None
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        above = source.split("\n")[: int(line[1]) - 1] if line else []
        problem = str(error).partition(" (at ")[0]
        message = f'The front matter is not valid TOML: {problem}. Write fields as `key = "value"`.'
        raise _ParseError(
            offset + sum(len(each) + 1 for each in above), message, "syntax"
        ) from None
