"""An in-memory cache, so that `kmgen serve` redoes only what an edit touched."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class RebuildCache:
    def __init__(self) -> None:
        self._results: dict[object, tuple[object, Any]] = {}

    def get(self, key: object, inputs: object, compute: Callable[[], T]) -> T:
        """Return the last result for `key` if its inputs are equal, and otherwise compute it."""
        cached = self._results.get(key)
        if cached is None or cached[0] != inputs:
            cached = self._results[key] = inputs, compute()
        result: T = cached[1]
        return result
