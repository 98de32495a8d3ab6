"""Users' text in a comment or a summary, where it must stay text and notify nobody."""

import re
from typing import NamedTuple

from kmgen.core.terminal import plain
from kmgen.notes import markup
from kmgen.sensitive.scanner import Patterns, mask

_WORD_JOINER = "\u2060"
# GitHub finds mentions and issue numbers after rendering, so a backslash would not stop them.
_CALLS_SOMEONE = re.compile(r"@|#(?=\d)|\bGH-(?=\d)|/(?:issues|pull)/(?=\d)", re.IGNORECASE)


class Writer(NamedTuple):
    files_url: str
    """The address of the repository's root, at the commit that was checked."""
    patterns: Patterns

    def text(self, text: str) -> str:
        """For use within a line."""
        whole = mask(text, self.patterns, secrets_only=True).encode("utf-8", "replace").decode()
        line = markup.escape(plain(" ".join(whole.split())))
        return _CALLS_SOMEONE.sub(rf"\g<0>{_WORD_JOINER}", line)

    def link(self, label: str, path: str, line: int = 0) -> str:
        place = f"?plain=1#L{line}" if line else ""
        return f"[{self.text(label)}]({self.files_url}/{markup.address(path)}{place})"


def fit(lines: list[str], limit: int, instead: str) -> str:
    """As many whole lines as `limit` bytes hold, and `instead` in place of the rest."""
    room = limit - len(instead.encode()) - 2
    for index, line in enumerate(lines):
        room -= len(line.encode()) + 1
        if room < 0:
            return "\n".join([*lines[:index], "", instead])
    return "\n".join(lines)
