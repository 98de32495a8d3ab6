"""Escape users' text for use in generated Markdown."""

import re

from kmgen.core import paths

LABEL = r"(?:\\.|[^\\\[\]]|\[(?:\\.|[^\\\[\]])*\])+"
LINK = rf"\[({LABEL})\]\(([^\s()]+)\)"
"""Matches a link written by `link`, even after a formatter ran. Captures label and address."""

WRAP = r"\n +(?![-*+] )(?=\S)"
"""Matches where a formatter has wrapped a list item."""

# Escape only what is necessary, as formatters do, so that they leave the result unchanged.
_SPECIAL = r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)"
# Terminal escapes, and the controls that make text read in another order than it is stored.
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_MAYBE_SPECIAL = re.compile(rf"[\\`*\[\]<~_&{_CONTROLS}]")
_UNSAFE_IN_ADDRESS = re.compile(r"[^A-Za-z0-9_./~+,-]")


def without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def escape(text: str) -> str:
    """Escape Markdown syntax in inline text, and remove control characters."""
    if not _MAYBE_SPECIAL.search(text):
        return text
    return re.sub(_SPECIAL, r"\\\g<0>", without_controls(text))


def code(text: str) -> str:
    return "`" + without_controls(text).replace("`", "'") + "`"


def address(path: str) -> str:
    if _UNSAFE_IN_ADDRESS.search(path):
        from urllib.parse import quote

        return quote(path, safe="/+,", errors="surrogateescape")
    return path


def link(label: str, path: str, folder: str, anchor: str = "") -> str:
    """Return a Markdown link to `path` from a file in `folder`."""
    fragment = f"#{address(anchor)}" if anchor else ""
    return f"[{escape(label)}]({address(paths.relative(path, folder))}{fragment})"
