"""Finds tokens in the vendor formats that `formats` lists."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kmgen.sensitive.formats import MARKED, PREFIXED
from kmgen.sensitive.text import Hit, Text, compiled
from kmgen.sensitive.values import is_plausible_token

# A token starts a word, or follows an escape such as \n or %20.
_ESCAPE = r"\\[nrt]|%[0-9A-F]{2}"
_START = r"(?:(?<![A-Za-z0-9]{0})|(?<=\\[nrt]{0})|(?<=%[0-9A-F][0-9A-F]{0}))"
_ALPHANUMERIC_OR_SPACE = bytes(
    byte if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256)
)
# In base64 data, such as an embedded image, any short prefix occurs by chance.
_INSIDE_DATA = r"[A-Za-z0-9+/]{60}[+/]"


class TokenFormat(NamedTuple):
    label: str
    lead: str  # The pattern before the marker; empty if the marker is a prefix.
    marker: str
    rest: str


def find_tokens(text: Text) -> Iterator[Hit]:
    for spec in candidate_formats(text):
        for match in _pattern(spec).finditer(text.raw):
            start, rest = match.start(), match["rest"]
            if rest and is_plausible_token(rest) and not is_in_base64_data(text, start):
                yield Hit(start, match.end(), spec.label)


def candidate_formats(text: Text) -> list[TokenFormat]:
    """Return the formats that occur in `text`, in table order. Only long words are searched."""
    words = text.long_words
    if not words:
        return []
    by_head, others = _index()
    unescaped = words.replace("\\_", "_")
    rows = [row for marker, row in others if marker in unescaped]
    for head in by_head.keys() & _split_words(words):
        rows += by_head[head]
    formats = all_formats()
    return [formats[row] for row in sorted(rows) if _occurs(formats[row], words, unescaped)]


@cache
def all_formats() -> list[TokenFormat]:
    prefixed = [
        TokenFormat(label, "", prefix, rest)
        for label, prefixes, rest in PREFIXED
        for prefix in prefixes.split()
    ]
    return prefixed + [TokenFormat(*row) for row in MARKED]


def _occurs(spec: TokenFormat, words: str, unescaped: str) -> bool:
    if spec.marker not in unescaped:
        return False
    if spec.lead and not compiled(re.escape(spec.marker) + spec.rest).search(words):
        return False
    return bool(_pattern(spec).search(words))


def _split_words(words: str) -> list[bytes]:
    if "\\" in words or "%" in words:
        words += " " + compiled(_ESCAPE).sub(" ", words)
    return words.encode().translate(_ALPHANUMERIC_OR_SPACE).split()


@cache
def _index() -> tuple[dict[bytes, list[int]], list[tuple[str, int]]]:
    """Index the formats by the first word of their prefix, and list those that have none."""
    by_head: dict[bytes, list[int]] = {}
    others = []
    for row, spec in enumerate(all_formats()):
        head, separator, _ = spec.marker.encode().translate(_ALPHANUMERIC_OR_SPACE).partition(b" ")
        if separator and not spec.lead:
            by_head.setdefault(head, []).append(row)
        else:
            others.append((spec.marker, row))
    return by_head, others


@cache
def _pattern(spec: TokenFormat) -> re.Pattern[str]:
    _, lead, prefix, rest = spec
    if lead:
        token = lead + re.escape(spec.marker) + rest
        return compiled(f"{_START.format('')}(?P<rest>{token})(?![A-Za-z0-9])")
    # The literal comes first, so the regex engine can skip to it. Markdown may escape a "_".
    first = re.escape(prefix[0])
    others = re.escape(prefix[1:]).replace("_", r"\\?_")
    # Consume a long word that doesn't match, or each prefix inside it would rescan it.
    return compiled(
        rf"{first}{_START.format('.')}{others}(?:(?P<rest>{rest})(?![A-Za-z0-9])|[\w-]{{256,}})"
    )


def starts_word(text: Text, offset: int) -> bool:
    return bool(compiled(_START.format("")).match(text.raw, offset))


def is_in_base64_data(text: Text, offset: int) -> bool:
    before = text.before(offset, 61)
    return bool(compiled(_INSIDE_DATA).fullmatch(before)) and is_plausible_token(before)
