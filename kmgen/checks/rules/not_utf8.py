"""A note is in a legacy encoding, such as Windows-1252 or Shift JIS.

kmgen does not guess encodings, so it reads only the ASCII in such a note. The note is still listed,
scanned and stamped, and keeps every byte. A title that can't be read is replaced by the file name
in indexes, and other unreadable values are left out.

## Example

A note titled `Größe` was saved as "ANSI" in a Windows editor.

## Fix

Run `kmgen check --fix`, which detects the encoding, names it and converts the note to UTF-8. Review
the result, because detection can be wrong for a short text. Or save it as UTF-8 in your editor.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core.finding import Finding


def check(context: CheckContext) -> Iterator[Finding]:
    return context.parse_findings("not-utf8")
