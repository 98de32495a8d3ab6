"""Extract the literal parts of a glob, which rule out most paths without compiling it."""

import itertools
from collections.abc import Iterable

_SPECIAL = frozenset("*?[\\")


def positive(globs: Iterable[str]) -> list[str]:
    """Return the globs that are not negations or comments."""
    return [text for glob in globs if (text := glob.strip()) and text[0] not in "!#"]


def _segments(glob: str) -> list[str]:
    return glob.removeprefix("./").strip("/").split("/")


def fixed_names(glob: str) -> tuple[str, ...]:
    """Return the path segments that every match must contain."""
    return tuple(filter(_SPECIAL.isdisjoint, _segments(glob)))


def fixed_start(glob: str) -> str:
    """Return the file or folder that contains every match, or '' for the root."""
    if "/" not in glob.rstrip("/"):
        return ""
    names = list(itertools.takewhile(_SPECIAL.isdisjoint, _segments(glob)))
    return "" if {"", ".", ".."}.intersection(names) else "/".join(names)


def for_path(path: str) -> str:
    """Return a glob that matches exactly this file or folder."""
    escaped = "".join(f"\\{each}" if each in _SPECIAL else each for each in path)
    return escaped if "/" in path and path[0] not in "!#" else f"/{escaped}"
