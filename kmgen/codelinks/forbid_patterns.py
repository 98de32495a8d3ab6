"""Validate `forbid` patterns before they are run on code."""

import re
from collections.abc import Iterable, Iterator

from kmgen.core import patterns
from kmgen.workspace.workspace import Workspace

_LITERAL = r"(?:\\[^\w<>]|[^][\\(){}|?*+.^$])"
_PROBE_LENGTH = 1000
_MAX_PROBES = 24


def find_problems(workspace: Workspace, wanted: Iterable[str]) -> dict[str, str]:
    """Map each unusable pattern to the reason. Cached, as the regex engine is slow to import."""
    wanted = set(wanted)
    if not wanted:
        return {}
    cache = workspace.cache("patterns")
    problems = cache.get_many(wanted, lambda new: {pattern: _problem(pattern) for pattern in new})
    return {pattern: problems[pattern] for pattern in wanted if problems[pattern]}


def leading_text(pattern: str) -> str:
    """Return the literal text that starts every match, or '' if that is not obvious."""
    found = re.match(rf"(?:\^|\\b)*+({_LITERAL}+)(?![?*{{])", pattern)
    return _unescaped(found[1]) if found and "|" not in pattern and "(?" not in pattern else ""


def _problem(pattern: str) -> str:
    try:
        if patterns.spans(pattern, "") and patterns.spans(pattern, "\x01"):
            return f"'{pattern}' matches every line; make it require some text"
        for line in _backtracking_probes(pattern):
            patterns.spans(pattern, line)
    except patterns.PatternError as error:
        return str(error)
    return ""


def _backtracking_probes(pattern: str) -> Iterator[str]:
    """Yield long lines that would make a repeated group backtrack catastrophically."""
    if not re.search(r"(?<!\\)\)[*+{]", pattern):
        return
    bare = re.sub(r"\\\w|\(\?[:=!<>a-z]*|\{[\d,]*\}", ".", pattern)
    words = [_unescaped(word) for word in re.findall(f"{_LITERAL}+", bare)]
    units = dict.fromkeys(["a", "A", "0", " ", "a ", *words, *(word[0] for word in words)])
    start = words[0] if words else ""
    for unit in list(units)[:_MAX_PROBES]:
        yield f"{start}{unit * (_PROBE_LENGTH // len(unit))}\x01{''.join(words)}"


def _unescaped(literal: str) -> str:
    return re.sub(r"(?s)\\(.)", r"\1", literal)
