"""Escape users' text for use in generated Markdown."""

import re

from kmgen.core import paths

LABEL = r"(?:\\.|[^\\\[\]]|\[(?:\\.|[^\\\[\]])*\])+"
LINK = rf"\[({LABEL})\]\(([^\s()]+)\)"
"""Matches a link written by `link`, even after a formatter ran. Captures label and address."""

# Escape only what is necessary, as formatters do, so that they leave the result unchanged.
_SPECIAL = r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)"
_MAYBE_SPECIAL = re.compile(r"[\\`*\[\]<~_&]")
_UNSAFE_IN_ADDRESS = re.compile(r"[^A-Za-z0-9_./~+,-]")


def escape(text: str) -> str:
    """Escape Markdown syntax in inline text."""
    return re.sub(_SPECIAL, r"\\\g<0>", text) if _MAYBE_SPECIAL.search(text) else text


def code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def address(path: str) -> str:
    if _UNSAFE_IN_ADDRESS.search(path):
        from urllib.parse import quote

        return quote(path, safe="/+,", errors="surrogateescape")
    return path


def link(label: str, path: str, folder: str, anchor: str = "") -> str:
    """Return a Markdown link to `path` from a file in `folder`."""
    fragment = f"#{address(anchor)}" if anchor else ""
    return f"[{escape(label)}]({address(paths.relative(path, folder))}{fragment})"
