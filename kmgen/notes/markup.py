"""Users' text in generated Markdown, where it must stay text."""

import re

from kmgen.core import paths

LABEL = r"(?:\\.|[^\\\[\]]|\[(?:\\.|[^\\\[\]])*\])+"
LINK = rf"\[({LABEL})\]\(([^\s()]+)\)"
"""A link as `link` writes it, or as a formatter leaves it: its label and its address."""

# No more is escaped than must be, which is also how formatters leave it.
_SPECIAL = r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)"
_SUSPECT = re.compile(r"[\\`*\[\]<~_&]")
_UNSAFE_IN_ADDRESS = re.compile(r"[^A-Za-z0-9_./~+,-]")


def escape(text: str) -> str:
    """For use within a line."""
    return re.sub(_SPECIAL, r"\\\g<0>", text) if _SUSPECT.search(text) else text


def code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def address(path: str) -> str:
    if _UNSAFE_IN_ADDRESS.search(path):
        from urllib.parse import quote

        return quote(path, safe="/+,", errors="surrogateescape")
    return path


def link(label: str, path: str, folder: str, anchor: str = "") -> str:
    """A link to `path` from a file in `folder`."""
    fragment = f"#{address(anchor)}" if anchor else ""
    return f"[{escape(label)}]({address(paths.relative(path, folder))}{fragment})"
