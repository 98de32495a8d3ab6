"""Decode, measure and cut text, and edit files without changing any byte outside the edit."""

import bisect
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kmgen.core.errors import UnsafeEditError

UNDECODED = "[\udc80-\udcff]"
"""Matches what `surrogateescape` puts in place of a byte that is not valid UTF-8."""
CONVERT_FIRST = "it is not UTF-8; convert it with `kmgen check --fix`, then try again"


class NotTextError(ValueError):
    """The bytes can't be decoded. The message is a clause that gives the cause."""


class Splice(NamedTuple):
    """A replacement of `content[start:end]` with `new`."""

    start: int
    end: int
    new: str


def verified_splice(content: str, start: int, old: str, new: str) -> Splice:
    """Replace the part of `old` that differs from `new`, provided that `content` has it there.

    `old` may come from a copy in which comments are blanked out. They are then kept.
    """
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    found = content[start : start + len(old)]
    is_in_place = len(found) == len(old) and all(
        read in (actual, " ") for read, actual in zip(old, found, strict=True)
    )
    changed = slice(head, len(old) - tail)
    if not is_in_place or found[changed] != old[changed]:
        raise UnsafeEditError(
            f"`{truncate(old.strip(), 40)}` can't be changed safely; edit it by hand"
        )
    return Splice(start + head, start + len(old) - tail, new[head : len(new) - tail])


def _shared_length(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


class DecodedText(NamedTuple):
    """A decoded file, with what is needed to write it back."""

    content: str
    """With LF line endings, no BOM, and U+FFFD for each invalid byte. All offsets refer to this."""
    raw: str
    """With the file's own line endings, and a surrogate for each invalid byte."""
    bom: bytes
    encoding: str
    """The encoding for new text: `ascii` in a legacy file, which is right whatever its encoding."""

    @property
    def is_legacy(self) -> bool:
        """Whether the file is in an unknown encoding, so that only its ASCII can be trusted."""
        return self.encoding == "ascii"

    @property
    def newline(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.raw)
        return first[0] if first else "\n"

    def splice(self, splices: Iterable[Splice]) -> bytes:
        """Return the file's bytes with these changes, in its own encoding and line endings."""
        crlfs = [m.start() - n for n, m in enumerate(re.finditer("\r\n", self.raw))]
        newline, pieces, position = self.newline, [], 0
        for splice in sorted(splices, key=lambda splice: splice[:2]):
            start, end = (at + bisect.bisect_left(crlfs, at) for at in splice[:2])
            if not position <= start <= end <= len(self.raw):
                raise UnsafeEditError("the edits overlap, or do not fit its text")
            new = splice.new.replace("\n", newline)
            if self.is_legacy:
                new = _for_legacy_file(new, self.raw[start:end])
            pieces += [self.raw[position:start], new]
            position = end
        edited = "".join([*pieces, self.raw[position:]])
        codec = "utf-8" if self.is_legacy else self.encoding
        return self.bom + edited.encode(codec, "surrogateescape")


def _for_legacy_file(new: str, replaced: str) -> str:
    """Give text copied from `replaced` its original bytes, and write the rest as ASCII."""
    undecoded, copied = re.findall(UNDECODED + "|\ufffd", replaced), set(replaced)
    if new.count("\ufffd") not in (0, len(undecoded)):
        raise UnsafeEditError(CONVERT_FIRST)
    originals: Iterator[str] = iter(undecoded)

    def encode(found: re.Match[str]) -> str:
        if found[0] == "\ufffd":
            return next(originals)
        return found[0] if found[0] in copied else f"&#{ord(found[0])};"

    return re.sub("[^\x00-\x7f]", encode, new)


def decode(data: bytes, *, strict: bool = False) -> DecodedText:
    """Decode UTF-8, or UTF-16 with a BOM. Other encodings are never guessed.

    Pass `strict` to refuse invalid bytes when the text will be copied to another file.
    """
    import webencodings  # type: ignore[import-untyped]

    try:
        raw, codec = webencodings.decode(data, "utf-8", "surrogateescape")
        encoding = codec.codec_info.name
        bom = data[: len(data) - len(raw.encode(encoding, "surrogateescape"))]
    except UnicodeError:
        raise NotTextError("it starts with a UTF-16 BOM but is not valid UTF-16") from None
    if "\0" in raw:
        raise NotTextError(
            "it has NUL bytes, so it is not text, or is UTF-32, or UTF-16 without a BOM "
            "(`kmgen check --fix` converts notes in those encodings)"
        )
    content, invalid = (raw, 0) if raw.isascii() else re.subn(UNDECODED, "\ufffd", raw)
    if invalid and (strict or encoding != "utf-8"):
        raise NotTextError(f"it is not valid {encoding.upper()}")
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    return DecodedText(content, raw, bom, "ascii" if invalid else encoding)


def text_or_empty(data: bytes | None) -> str:
    """Return a file's text, or '' if it is missing or is not text."""
    try:
        return decode(data or b"").content
    except NotTextError:
        return ""


def find_or_end(text: str, wanted: str, start: int) -> int:
    """Return where `wanted` next occurs, or else the end of the text."""
    found = text.find(wanted, start)
    return found if found >= 0 else len(text)


def line_finder(content: str) -> Callable[[int], int]:
    """Return a function that maps an offset to its line number."""
    ends = [match.start() for match in re.finditer("\n", content)]
    return lambda offset: bisect.bisect_left(ends, offset) + 1


def truncate(text: str, limit: int) -> str:
    """Cut text to at most `limit` characters, at a space if it has one, and add an ellipsis."""
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[:limit]) + "…"


def count_tokens(text: str) -> int:
    """Count three bytes as a token. English averages four; paths and CJK text about three."""
    return -(-len(text.encode("utf-8", "replace")) // 3)


def truncate_to_tokens(text: str, tokens: int) -> str:
    """Cut text so that, with its ellipsis, it counts as at most `tokens`."""
    if count_tokens(text) <= tokens:
        return text
    fitting = text.encode(errors="replace")[: max(tokens - 1, 0) * 3].decode(errors="ignore")
    return truncate(text, len(fitting))
