"""The text being scanned, with searches that run a pattern only where it could match."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

ALPHANUMERIC = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
# A match this long is not searched again from within, which keeps the scan linear.
_LONG_MATCH = 256
_MIN_WORD = b"x" * 16
_WORD = (ALPHANUMERIC + "_-+/=.:~%\\$@!").encode()
_WORD_OR_SPACE = bytes(ord("x" if byte in _WORD else " ") for byte in range(256))


class Hit(NamedTuple):
    start: int
    end: int
    label: str


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern on first use. Most runs need few, and compiling all is slow."""
    return re.compile(pattern, re.ASCII)


class Text:
    def __init__(self, raw: str) -> None:
        self.raw = raw
        # Non-ASCII characters become "?", so all three share offsets. str.lower can shift them.
        self.ascii = raw.encode("ascii", "replace")
        self.folded = self.ascii.lower().decode()

    @cached_property
    def long_words(self) -> str:
        """The words that are long enough to contain a token, joined by spaces."""
        outline = self.ascii.translate(_WORD_OR_SPACE) + b" "
        words = []
        end = 0
        while (start := outline.find(_MIN_WORD, end)) >= 0:
            end = outline.find(b" ", start)
            words.append(self.ascii[start:end])
        return b" ".join(words).decode()

    def matches(self, literals: tuple[str, ...], pattern: str) -> list[re.Match[str]]:
        """Return the matches of `pattern`, trying it only at the lowercase `literals`."""
        found = []
        resume = 0
        for offset in self.offsets(literals):
            if offset >= resume and (match := compiled(pattern).match(self.raw, offset)):
                found.append(match)
                if match.end() - offset > _LONG_MATCH:
                    resume = match.end()
        return found

    def offsets(self, literals: tuple[str, ...]) -> list[int]:
        folded = self.folded
        offsets = []
        for literal in literals:
            if literal in folded:
                offset = -1
                while (offset := folded.find(literal, offset + 1)) >= 0:
                    offsets.append(offset)
        offsets.sort()
        return offsets

    def before(self, offset: int, length: int) -> str:
        """Return up to `length` characters that precede `offset` on its line."""
        return self.raw[max(0, offset - length) : offset].rpartition("\n")[2]

    def lines_from(self, offset: int) -> Iterator[tuple[int, str]]:
        """Yield each line from `offset` on, with its offset."""
        while offset < len(self.raw):
            end = self.raw.find("\n", offset)
            end = len(self.raw) if end < 0 else end
            yield offset, self.raw[offset:end]
            offset = end + 1


def tail(text: str, characters: str) -> str:
    """Return the longest suffix of `text` that consists of `characters`."""
    return text[len(text.rstrip(characters)) :]


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())
