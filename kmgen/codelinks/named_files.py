"""Find the files that a note mentions by name."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from kmgen.core import paths
from kmgen.core.text import text_or_empty

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_FILE_NAME = r"(?<![\w./:@~-])(?:\./)?([\w.@+/-]{1,200}\.[A-Za-z]\w{0,9})(?![\w/-])"
_CLASS_NAME = r"`([A-Z][a-z0-9]+(?:[A-Z][a-z0-9]+)+)`"


def file_names(text: str) -> list[str]:
    """Return everything in the text that looks like a file name or path."""
    return list(dict.fromkeys(re.findall(_FILE_NAME, text)))


def names_in_notes(graph: "Graph", wanted: Iterable[str]) -> dict[str, list[str]]:
    """Return the file and class names in each note's text."""
    keys = {path: graph.snapshot.listing.versions[path] for path in wanted}
    by_key = {key: path for path, key in keys.items()}

    def read(missing: list[str]) -> dict[str, list[str]]:
        contents = graph.snapshot.contents(by_key[key] for key in missing)
        return {keys[path]: _names(data) for path, data in contents.items()}

    in_use = set(graph.snapshot.listing.versions.values())
    names = graph.workspace.cache("names").get_many(by_key, read, in_use.__contains__)
    return {path: names.get(key, []) for path, key in keys.items()}


def _names(data: bytes) -> list[str]:
    text = text_or_empty(data)
    names = [name for name in file_names(text) if not paths.is_document(name)]
    return names + sorted(set(re.findall(_CLASS_NAME, text)))


class FileFinder:
    """Resolves a name to a file, following renames."""

    def __init__(self, current: dict[str, str]) -> None:
        """`current` maps each path, present or former, to the file's present path."""
        self._current = current
        self._by_name: dict[str, list[str]] = {}
        for path in current:
            name = paths.name_of(path)
            for key in {name, name.partition(".")[0]}:
                self._by_name.setdefault(key, []).append(path)

    def exact(self, path: str) -> str:
        return self._current.get(path, path)

    def find(self, name: str) -> str | None:
        name = name.removeprefix("/")
        if name in self._current:
            return self._current[name]
        same_name = self._by_name.get(paths.name_of(name), ())
        found = {self._current[p] for p in same_name if "/" not in name or p.endswith(f"/{name}")}
        if len(found) == 1:
            return found.pop()
        # A full path may name a file that is not committed yet.
        return name if "/" in name and not found else None
