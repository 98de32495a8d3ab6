"""Validate the regular expressions of rules, and run them on code with a time limit."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence

from kmgen.core import patterns
from kmgen.workspace.workspace import Workspace

_LITERAL = r"(?:\\[^\w<>]|[^][\\(){}|?*+.^$])"
_PROBE_LENGTH = 1000
_MAX_PROBES = 24
_SECONDS_PER_LINE = 1e-4


def find_problems(workspace: Workspace, wanted: Iterable[str]) -> dict[str, str]:
    """Map each unusable pattern to the reason. Cached, as the regex engine is slow to import."""
    wanted = set(wanted)
    if not wanted:
        return {}
    cache = workspace.cache("patterns")
    problems = cache.get_many(wanted, lambda new: {pattern: _problem(pattern) for pattern in new})
    return {pattern: problems[pattern] for pattern in wanted if problems[pattern]}


def matching(pattern: str, lines: Sequence[tuple[str, int, str]]) -> list[tuple[str, int, str]]:
    """Return the (path, number, text) lines that match."""
    start = leading_text(pattern)
    near = [line for line in lines if start in line[2]]
    found = _search(pattern, [line[2] for line in near], len(near))
    return [line for line, matches in zip(near, found, strict=True) if matches]


def lacking(pattern: str, files: Sequence[tuple[str, str]]) -> list[str]:
    """Return the paths of the (path, text) files in which the pattern matches nowhere."""
    if re.fullmatch(f"{_LITERAL}+", pattern):
        return [path for path, text in files if _unescaped(pattern) not in text]
    texts = [text for _, text in files]
    found = _search(pattern, texts, sum(text.count("\n") for text in texts))
    return [path for (path, _), matches in zip(files, found, strict=True) if not matches]


def _search(pattern: str, texts: Iterable[str], lines: int) -> Iterator[bool]:
    deadline = time.process_time() + patterns.SECONDS_PER_SEARCH + _SECONDS_PER_LINE * lines
    for text in texts:
        yield bool(patterns.spans(pattern, text))
        if time.process_time() > deadline:
            raise patterns.PatternError(
                f"the pattern '{pattern}' is too slow; remove nested or overlapping repeats"
            )


def leading_text(pattern: str) -> str:
    """Return the literal text that starts every match, or '' if that is not obvious."""
    found = re.match(rf"(?>\^|\\b)*+({_LITERAL}+)(?![?*{{])", pattern)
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
