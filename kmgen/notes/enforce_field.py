"""Read the entries of `enforce`."""

import json
from typing import Any

from kmgen.core.errors import nearest
from kmgen.core.finding import ERROR, WARNING
from kmgen.notes.code_rule import ENFORCE_KINDS, FROZEN, NO_CODE, CodeRule
from kmgen.notes.front_matter import FieldNode

_OPTIONS = ("in", "message", "severity", "example")
# Only ast-grep's command obeys these. Without them, a pasted rule would block too much.
_AST_GREP_SCOPES = ("language", "files", "ignores")


class EntryError(ValueError):
    """An entry that is not a rule. The message is a clause with the cause and the fix."""


def entries(field: FieldNode | None) -> list[FieldNode]:
    """Return the entries, or none if the team uses the key for its own ends: `enforce: true`."""
    if field is None:
        return []
    if isinstance(field.value, dict):
        is_ours = any(nearest(key, ENFORCE_KINDS, cutoff=0.75) for key in field.value)
    else:
        is_ours = any(
            isinstance(item.value, dict) or item.text.startswith(ENFORCE_KINDS)
            for item in field.items
        )
    return field.items if is_ours else []


def read_entry(entry: FieldNode, line: int) -> CodeRule:
    if not isinstance(entry.value, dict):
        raise EntryError("it is not a mapping. Write it like `{no_import: shop.infra}`")
    fields = {key.lower().replace("-", "_"): node for key, node in entry.value.items()}
    kind = _kind(list(fields))
    is_whole_rule = kind == NO_CODE and isinstance(fields[kind].value, dict)
    if is_whole_rule:
        if unread := [key for key in _AST_GREP_SCOPES if fields[kind].get(key)]:
            raise EntryError(f"ast-grep's `{unread[0]}` is not read. Choose the files with `in`")
        values: tuple[str, ...] = (json.dumps(_typed(fields[kind].plain()), ensure_ascii=False),)
    elif kind == FROZEN:
        values = ()
        if fields[kind].text.lower() not in ("true", "yes", "on"):
            raise EntryError("`frozen` must be true. Name the files with `in`")
    else:
        values = _texts(fields, kind)
    severity = " ".join(_texts(fields, "severity")).lower() or ERROR
    if severity not in (ERROR, WARNING):
        raise EntryError("`severity` must be error or warning")
    examples = _texts(fields, "example")
    if kind == NO_CODE and not examples:
        raise EntryError("`no_code` needs an `example`. Add a piece of code that it must match")
    message = " ".join(" ".join(_texts(fields, "message")).split())
    within = _texts(fields, "in")
    return CodeRule(kind, values, line, message, within, severity, examples, is_whole_rule)


def _kind(keys: list[str]) -> str:
    kinds, known = [key for key in keys if key in ENFORCE_KINDS], ENFORCE_KINDS + _OPTIONS
    for key in keys:
        if key not in known:
            if meant := nearest(key, known, cutoff=0.7):
                raise EntryError(f"`{key}` is not a known key. Did you mean `{meant}`")
            if kinds:
                raise EntryError(
                    f"`{key}` is not one of {', '.join(_OPTIONS)}. "
                    "If it is part of a value, put that value in quotes"
                )
    if not kinds:
        raise EntryError(f"it needs one of {', '.join(ENFORCE_KINDS)}")
    if len(kinds) > 1:
        raise EntryError(f"it has both `{kinds[0]}` and `{kinds[1]}`. Give each its own entry")
    return kinds[0]


def _texts(fields: dict[str, FieldNode], key: str) -> tuple[str, ...]:
    if key not in fields:
        return ()
    items = fields[key].items
    if not (items and all(item.text for item in items)):
        raise EntryError(f"`{key}` must be some text, or a list of texts. Put each in quotes")
    return tuple(str(item.value) for item in items)


def _typed(value: Any, key: str = "") -> Any:
    """Restore the numbers and booleans of an ast-grep rule, as front matter is read as text."""
    if isinstance(value, dict):
        return {name: _typed(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_typed(each) for each in value]
    if key in ("nthChild", "position", "line", "column") and str(value).isdecimal():
        return int(value)
    return value == "true" if key == "reverse" else value
