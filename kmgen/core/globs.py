"""Match globs as .gitignore does. Tests compare the results with `git check-ignore`.

The libraries for this are too slow to import in `brief`.
"""

import functools
import re
from collections.abc import Iterable

from kmgen.core import paths

_PIECE = re.compile(r"\\(.)|\[[!^]?\]?[^\]/]*\]|\*+|.", re.DOTALL)


class Globs:
    """An ordered list of globs. A path matches if it or one of its parent folders does."""

    def __init__(self, globs: Iterable[str]) -> None:
        lines = (glob.strip() for glob in globs)
        self._rules = [_compile(line) for line in lines if line and not line.startswith("#")]

    def __bool__(self) -> bool:
        return bool(self._rules)

    def matches(self, path: str) -> bool:
        return self.matching(path) is not None

    def matching(self, path: str) -> str | None:
        """Return the glob that matches a file, if any.

        Unlike in .gitignore, a later `!glob` can exclude a file inside a matched folder.
        """
        for glob, pattern in reversed(self._rules):
            if pattern.match(path):
                return None if glob.startswith("!") else glob
        return None

    def outermost(self, folders: Iterable[str]) -> list[str]:
        """Return the folders that match, in order, without those that lie in another."""
        found = set(filter(self.matches, folders))
        return sorted(each for each in found if paths.folder_of(each) not in found)

    def expressions(self) -> list[tuple[str, str]]:
        """Return each glob with its regular expression. The last that matches a path decides."""
        return [(glob, pattern.pattern) for glob, pattern in self._rules]


class Exclusions:
    """The lines of a .gitignore. Unlike in `Globs`, `!glob` applies at one level at a time."""

    def __init__(self, globs: Iterable[str]) -> None:
        lines = [line for line in map(str.strip, globs) if line and not line.startswith("#")]
        self._rules = [_compile(line, whole=True) for line in reversed(lines)]
        self._folders = {"": False}

    def __bool__(self) -> bool:
        return bool(self._rules)

    def matches(self, path: str) -> bool:
        return bool(self._rules and self.verdict(path))

    def verdict(self, path: str) -> bool | None:
        """Return whether a file is excluded, or None if no line decides it."""
        folder = path.removesuffix("/").rpartition("/")[0]
        if folder not in self._folders:
            self._folders[folder] = self.matches(f"{folder}/")
        if self._folders[folder]:
            return True
        matching = (glob for glob, pattern in self._rules if pattern.fullmatch(path))
        return next((not glob.startswith("!") for glob in matching), None)


@functools.cache
def _compile(glob: str, *, whole: bool = False) -> tuple[str, re.Pattern[str]]:
    body = glob.removeprefix("!")
    ending = "/" if body.endswith("/") else r"(?:/|\Z)"
    body = body.rstrip("/")
    segments = body.removeprefix("./").removeprefix("/").split("/")
    if "/" not in body:
        segments.insert(0, "**")
    source = ""
    for segment in segments[:-1]:
        if segment != "**":
            source += _segment(segment) + "/"
        elif not source.endswith("(?:[^/]+/)*"):
            source += "(?:[^/]+/)*"
    if whole and segments[-1] == "**" and not source.endswith("(?:[^/]+/)*"):
        source += "(?:[^/]+/)*"
    return glob, re.compile(source + _segment(segments[-1]) + ending, re.DOTALL)


def _segment(segment: str) -> str:
    runs = [""]
    for piece in _PIECE.finditer(segment):
        if piece[0].startswith("*"):
            runs.append("")
        else:
            runs[-1] += _character(piece)
    if len(runs) == 1:
        return runs[0]
    # Atomic groups take the first place where each middle run fits, so matching stays linear.
    middle = "".join(f"(?>[^/]*?{run})" for run in runs[1:-1])
    return f"(?=[^/]){runs[0]}{middle}[^/]*{runs[-1]}"


def _character(piece: re.Match[str]) -> str:
    text = piece[0]
    if text == "?":
        return "[^/]"
    if len(text) < 3 or not text.startswith("["):
        return re.escape(piece[1] or text)
    negated = text[1] in "!^"
    ranges = re.findall(r"(.)(?:-(.))?", text[1 + negated : -1], re.DOTALL)
    members = "".join(
        re.escape(low) + (f"-{re.escape(high)}" if high > low else "") for low, high in ranges
    )
    if negated:
        return f"[^/{members}]"
    return f"[{members}]"
