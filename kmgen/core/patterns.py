"""Run user-written regular expressions with a timeout, so that none can hang a commit."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

SECONDS_PER_SEARCH = 1.0
SECONDS_PER_MEGABYTE = 1.0
MAX_REPEATS = 100_000


class PatternError(ValueError):
    """A pattern that is not valid, or that takes too long."""


def validate(pattern: str) -> None:
    _compile(pattern)


def spans(pattern: str, text: str) -> list[tuple[int, int]]:
    """Return the spans that `pattern` matches. `^` and `$` match at each line."""
    limit = SECONDS_PER_SEARCH + SECONDS_PER_MEGABYTE * len(text) / 1e6
    try:
        return [match.span() for match in _compile(pattern).finditer(text, timeout=limit)]
    except (TimeoutError, MemoryError):
        raise PatternError(
            f"the pattern '{pattern}' did not finish in {limit:.0f} s; "
            "remove nested or overlapping repeats such as (a+)+"
        ) from None


@lru_cache(maxsize=256)
def _compile(pattern: str) -> "regex.Pattern[str]":
    import regex  # Slow to import, and most projects define no pattern.

    if _required_repeats(pattern) > MAX_REPEATS:
        raise PatternError(
            f"the number of repeats in '{pattern}' is too big; use + or a smaller one"
        )
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise PatternError(f"'{pattern}' is not a valid regular expression: {error}") from None


def _required_repeats(pattern: str) -> int:
    """Estimate a pattern's compiled size. Compiling unrolls each `{n}` and has no timeout."""
    groups = [0]  # The count so far in each open group.
    pieces = r"(?s)(\\.|\[(?>\\.|[^]\\])*+\]|.)(?:\{(\d{1,12})[,}])?"
    for piece, count in re.findall(pieces, pattern):
        if piece == "(":
            groups.append(0)
        else:
            size = groups.pop() if piece == ")" and len(groups) > 1 else 1
            groups[-1] += size * max(1, int(count or 1))
    return sum(groups)
