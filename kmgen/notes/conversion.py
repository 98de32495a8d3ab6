"""Convert a note to UTF-8, for `check --fix`. This is the only place that detects encodings.

The first release wrote stamps and blocks in Windows-1252 or UTF-8 whatever the note's encoding,
so a file can mix encodings. It is therefore converted line by line.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import UNDECODED, DecodedText, NotTextError, decode, line_finder
from kmgen.notes.blocks import find_blocks

_SINGLE_BYTE = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r")
_MULTIBYTE = ("cp932", "euc-jp", "gb18030", "big5", "cp949")
_WIDE = ("utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_UNKNOWN = "its encoding could not be detected; save it as UTF-8 in your editor"


class Transcoded(NamedTuple):
    data: bytes
    encoding: str
    """The encoding that was detected."""


def to_utf8(data: bytes, authors: Container[str] = ()) -> Transcoded:
    """Convert a file that `decode` can't fully read. `authors` are the names a stamp may hold."""
    try:
        try:
            text = decode(data)
        except NotTextError:
            encoding = _detect(data, _WIDE)
            converted = data.decode(encoding).removeprefix("\ufeff").encode()
            decode(converted)
            return Transcoded(converted, encoding)
        return _convert_lines(text, authors)
    except (UnicodeError, NotTextError):
        raise UnsafeEditError(_UNKNOWN) from None


def _detect(data: bytes, candidates: tuple[str, ...]) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=candidates, no_match_encoding=None)
    if not found["encoding"]:
        raise UnsafeEditError(_UNKNOWN)
    return found["encoding"]


def _convert_lines(text: DecodedText, authors: Container[str]) -> Transcoded:
    lines = _bytes(text.raw).splitlines(keepends=True)
    line_of = line_finder(text.content)
    in_blocks = {
        index
        for block in find_blocks(text.content)[0]
        for index in range(line_of(block.start), line_of(block.inner_end) - 1)
    }
    generated = {
        index: decoded
        for index, line in enumerate(lines)
        if (decoded := _generated_line(line, index in in_blocks, authors))
    }
    written = [_utf8(line) for index, line in enumerate(lines) if index not in generated]
    sample = "".join(line for line in written if re.search(UNDECODED, line))
    invalid = len(re.findall(UNDECODED, sample))
    valid = len(re.findall("[^\x00-\x7f]", "".join(written))) - invalid
    if valid >= invalid:
        sample = re.sub("[^\x00-\x7f\udc80-\udcff]", "", sample)
    encoding = _detect(_bytes(sample), _SINGLE_BYTE + _MULTIBYTE) if sample else "Windows-1252"
    converted = (
        generated.get(index) or _written_line(line, encoding, mostly_utf8=valid >= invalid)
        for index, line in enumerate(lines)
    )
    return Transcoded(text.bom + "".join(converted).encode(), encoding)


def _generated_line(line: bytes, in_block: bool, authors: Container[str]) -> str | None:
    """Decode a line that kmgen wrote. Return None for any other line."""
    decoded = _utf8(line)
    if is_cp1252 := bool(re.search(UNDECODED, decoded)):
        decoded = line.decode("cp1252", "replace")
    if in_block and line.startswith(b"- [") and (not is_cp1252 or re.search(" [·—] ", decoded)):
        return re.sub(r"(?<!\\)&#(\d{3,6});", _character, decoded)
    key, _, value = decoded.partition(": ")
    return decoded if key == "author" and value.strip().strip('"') in authors else None


def _character(entity: re.Match[str]) -> str:
    return chr(int(entity[1])) if int(entity[1]) > 0x9F else entity[0]


def _written_line(line: bytes, encoding: str, *, mostly_utf8: bool) -> str:
    decoded = _utf8(line)
    is_multibyte = len(b"\xb0\xa1".decode(encoding, "replace")) == 1
    if not re.search(UNDECODED, decoded):
        # Two-byte sequences of GBK and EUC are often valid UTF-8 by accident.
        is_accident = is_multibyte and max(decoded) < "\u0800" and not mostly_utf8
        return line.decode(encoding) if is_accident else decoded
    if mostly_utf8 and not is_multibyte and re.search("[^\x00-\x7f\udc80-\udcff]", decoded):
        return re.sub(f"{UNDECODED}+", lambda run: _bytes(run[0]).decode(encoding), decoded)
    return line.decode(encoding)


def _utf8(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
