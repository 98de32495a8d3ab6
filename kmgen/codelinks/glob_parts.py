"""The fixed parts of a glob, by which most paths are ruled out before it is compiled."""

import itertools
from collections.abc import Iterable

_SPECIAL = frozenset("*?[\\")


def positive(globs: Iterable[str]) -> list[str]:
    """Those that take files in."""
    return [text for glob in globs if (text := glob.strip()) and text[0] not in "!#"]


def _segments(glob: str) -> list[str]:
    return glob.removeprefix("./").strip("/").split("/")


def fixed_names(glob: str) -> tuple[str, ...]:
    """Names that every matching path has among its own."""
    return tuple(filter(_SPECIAL.isdisjoint, _segments(glob)))


def fixed_start(glob: str) -> str:
    """The file or folder that holds every match; '' when that is the root."""
    if "/" not in glob.rstrip("/"):
        return ""
    names = list(itertools.takewhile(_SPECIAL.isdisjoint, _segments(glob)))
    return "" if {"", ".", ".."}.intersection(names) else "/".join(names)


def for_path(path: str) -> str:
    """The glob for exactly this file or folder."""
    escaped = "".join(f"\\{each}" if each in _SPECIAL else each for each in path)
    return escaped if "/" in path and path[0] not in "!#" else f"/{escaped}"
