"""Format text for the terminal."""

import os
import re
from collections.abc import Sequence
from typing import IO

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def supports_color(stream: IO[str]) -> bool:
    """Return whether a stream should get colour and progress bars."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def plain(text: str) -> str:
    """Replace control characters, so that a note cannot send escape sequences."""
    return _CONTROL.sub("\ufffd", text)


def paint(text: str, style: str, stream: IO[str]) -> str:
    return f"\x1b[{_CODES[style]}m{plain(text)}\x1b[0m" if supports_color(stream) else plain(text)


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join_some(names: Sequence[str], limit: int = 3) -> str:
    """Join the first few names with commas, and count the rest."""
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest
