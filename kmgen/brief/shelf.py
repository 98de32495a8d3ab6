"""A cached table in many files, so that a look-up loads one small part of it."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

from kmgen.workspace.workspace import Workspace

_ROWS_A_PART = 150


class Shelf:
    def __init__(
        self, workspace: Workspace, name: str, key: object, compute: Callable[[], Mapping[str, Any]]
    ) -> None:
        """`compute` gives the whole table, in plain values, when any part is stale or lost."""
        self._workspace, self._name, self._key, self._compute = workspace, name, key, compute
        self._parts: dict[int, dict[str, Any]] = {}
        self._count: int = workspace.cache(name, key).get(self._fill)

    def get(self, name: str) -> Any:
        number = self._number(name)
        if number not in self._parts:
            part = self._workspace.cache(f"{self._name}-{number}", self._key).rows.get(None)
            if part is None:
                self._fill()
                return self.get(name)
            self._parts[number] = part
        return self._parts[number].get(name)

    def _number(self, name: str) -> int:
        return zlib.crc32(name.encode("utf-8", "replace")) % self._count

    def _fill(self) -> int:
        table = self._compute()
        self._count = len(table) // _ROWS_A_PART + 1
        self._parts = {number: {} for number in range(self._count)}
        for name, value in table.items():
            self._parts[self._number(name)][name] = value
        for number, part in self._parts.items():
            self._workspace.cache(f"{self._name}-{number}", self._key).update({None: part})
        return self._count
