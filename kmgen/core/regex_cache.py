"""Keep compiled regular expressions between runs.

Compiling is a fifth of a commit's time, and Python can't store a compiled pattern. So this stores
the arguments that `re` hands to its engine. They are private, so later versions of Python are
left alone until the tests pass on them.
"""

import contextlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from kmgen.core.cache import Cache

REGEXES = "regexes"
"""The name of a workspace's cache of them."""
_NEWEST_TESTED_PYTHON = (3, 15)
_compiler: Any = getattr(re, "_compiler", None)


@contextlib.contextmanager
def cached_regexes(cache: Cache) -> Iterator[None]:
    """Compile each pattern, a library's too, only if `cache` lacks it."""
    if sys.version_info[:2] > _NEWEST_TESTED_PYTHON:
        yield
        return
    original, known = _compiler.compile, cache.rows
    used: dict[tuple[str | bytes, int], tuple[Any, ...]] = {}

    def compile_once(pattern: str | bytes, flags: int) -> Any:
        if type(pattern) not in (str, bytes):
            return original(pattern, flags)  # A cache holds only plain values.
        key = pattern, int(flags)
        used[key] = known.get(key) or _engine_arguments(*key)
        return _compiler._sre.compile(pattern, *used[key])

    _compiler.compile = compile_once
    try:
        yield
    finally:
        _compiler.compile = original
    cache.update({key: row for key, row in used.items() if key not in known}, used.__contains__)


def _engine_arguments(pattern: str | bytes, flags: int) -> tuple[Any, ...]:
    parsed = _compiler._parser.parse(pattern, flags)
    code, state = [int(each) for each in _compiler._code(parsed, flags)], parsed.state
    names = {index: name for name, index in state.groupdict.items()}
    by_index = tuple(map(names.get, range(state.groups)))
    return flags | state.flags, code, state.groups - 1, state.groupdict, by_index
