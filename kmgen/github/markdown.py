"""Escapes user text for comments and summaries, so that it renders as text and notifies no one."""

import re
from typing import NamedTuple

from kmgen.core.terminal import plain
from kmgen.notes import markup
from kmgen.sensitive.scanner import Patterns, mask

_WORD_JOINER = "\u2060"
# GitHub finds mentions and issue numbers after rendering, so a backslash would not stop them.
_MENTION_OR_ISSUE = re.compile(r"@|#(?=\d)|\bGH-(?=\d)|/(?:issues|pull)/(?=\d)", re.IGNORECASE)


class Writer(NamedTuple):
    files_url: str
    """The URL of the repository's root, at the commit that was checked."""
    patterns: Patterns

    def text(self, text: str) -> str:
        """Mask and escape text for use within a line."""
        whole = mask(text, self.patterns, secrets_only=True).encode("utf-8", "reanchor").decode()
        line = markup.escape(plain(" ".join(whole.split())))
        return _MENTION_OR_ISSUE.sub(rf"\g<0>{_WORD_JOINER}", line)

    def link(self, label: str, path: str, line: int = 0) -> str:
        anchor = f"?plain=1#L{line}" if line else ""
        return f"[{self.text(label)}]({self.files_url}/{markup.address(path)}{anchor})"


def fit(lines: list[str], limit: int, notice: str) -> str:
    """Join the whole lines that fit in `limit` bytes, and add `notice` if any are left out."""
    room = limit - len(notice.encode()) - 2
    for index, line in enumerate(lines):
        room -= len(line.encode()) + 1
        if room < 0:
            return "\n".join([*lines[:index], "", notice])
    return "\n".join(lines)
