"""Bytes as people save them, read as text and edited without disturbing any other byte."""

import bisect
import codecs
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class NotTextError(ValueError):
    pass


class Splice(NamedTuple):
    """Put `new` in place of `content[start:end]`."""

    start: int
    end: int
    new: str


class Text(NamedTuple):
    content: str
    """With LF line ends and no BOM. All offsets in kmgen count these characters."""
    raw: str
    """With the file's own line ends, and a surrogate for each byte that is not UTF-8."""
    bom: bytes
    encoding: str

    @property
    def newline(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.raw)
        return first[0] if first else "\n"

    def splice(self, splices: Iterable[Splice]) -> bytes:
        """The file's bytes with these changes, in its own encoding and line ends."""
        crlfs = [m.start() - n for n, m in enumerate(re.finditer("\r\n", self.raw))]
        newline, pieces, position = self.newline, [self.bom], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces.append(self._kept(position, start + bisect.bisect_left(crlfs, start)))
            # A character that the encoding lacks becomes an entity, which Markdown shows as itself.
            pieces.append(new.replace("\n", newline).encode(self.encoding, "xmlcharrefreplace"))
            position = end + bisect.bisect_left(crlfs, end)
        pieces.append(self._kept(position, len(self.raw)))
        return b"".join(pieces)

    def _kept(self, start: int, end: int) -> bytes:
        return self.raw[start:end].encode(self.encoding, "surrogateescape")


def decode(data: bytes) -> Text:
    bom, encoding = next((pair for pair in _BOMS if data.startswith(pair[0])), (b"", ""))
    encoding = encoding or _unmarked_encoding(data)
    body = data[len(bom) :]
    try:
        content = raw = body.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise NotTextError(f"it is not valid {encoding.upper()}") from None
        raw = body.decode("utf-8", "surrogateescape")
        content = re.sub("[\udc80-\udcff]", _as_windows_1252, raw)
        if not bom and not re.search("[^\x00-\x7f\udc80-\udcff]", raw):
            encoding = "cp1252"
    if "\0" in content:
        raise NotTextError("it holds NUL bytes, so it is not text")
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    return Text(content, raw, bom, encoding)


def _unmarked_encoding(data: bytes) -> str:
    """UTF-16 with no BOM shows as a NUL beside every ASCII character."""
    sample = data[:400]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 8 <= len(sample) or min(even, odd) * 4 > max(even, odd):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _as_windows_1252(surrogate: re.Match[str]) -> str:
    return bytes([ord(surrogate[0]) - 0xDC00]).decode("cp1252", "replace")


def line_finder(content: str) -> Callable[[int], int]:
    """A function from an offset to its line number."""
    ends = [match.start() for match in re.finditer("\n", content)]
    return lambda offset: bisect.bisect_left(ends, offset) + 1


def truncate(text: str, limit: int) -> str:
    """Cut text to at most `limit` characters, at a space if it has one, and add an ellipsis."""
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[:limit]) + "…"
