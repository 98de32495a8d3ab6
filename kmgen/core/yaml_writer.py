"""The one YAML writer, for values that are spliced into a file which kmgen must not reformat."""

import re
from collections.abc import Mapping, Sequence

Value = str | bool | Sequence["Value"] | Mapping[str, "Value"]

_PLAIN = re.compile(r"[^\W\d_][\w ./()'+-]*(?<! )")
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class Quoted(str):
    """Text that is written in quotes even where YAML would not need them."""


def inline(value: Value | float | None, encoding: str = "utf-8") -> str:
    """Return a value as one line of YAML, in flow style."""
    if isinstance(value, bool) or value is None:
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, str):
        return scalar(value, encoding)
    if isinstance(value, Mapping):
        pairs = (f"{scalar(key)}: {inline(inner, encoding)}" for key, inner in value.items())
        return "{ " + ", ".join(pairs) + " }"
    return "[" + ", ".join(inline(item, encoding) for item in value) + "]"


def scalar(text: str, encoding: str = "utf-8") -> str:
    """Return text as one line of YAML that every loader reads back as that text, or that date."""

    def fits(some: str) -> bool:
        return some.encode(encoding, "ignore").decode(encoding) == some

    plain = _is_date(text) or (_PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS)
    if plain and fits(text) and not isinstance(text, Quoted):
        return text

    def escape(character: str) -> str:
        if character in '"\\':
            return f"\\{character}"
        if character.isprintable() and fits(character):
            return character
        code = ord(character)
        return "\\n" if code == 10 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"

    escapes = {ord(character): escape(character) for character in set(text)}
    return f'"{text.translate(escapes)}"'


def _is_date(text: str) -> bool:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return False
    import datetime

    try:
        datetime.date.fromisoformat(text)
    except ValueError:
        return False
    return True
