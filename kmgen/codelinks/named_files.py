"""The files that a note links to or names."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from kmgen.core import paths
from kmgen.core.text import NotTextError, decode

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_FILE_NAME = r"(?<![\w./:@~-])(?:\./)?([\w.@+/-]{1,200}\.[A-Za-z]\w{0,9})(?![\w/-])"
_CLASS_NAME = r"`([A-Z][a-z0-9]+(?:[A-Z][a-z0-9]+)+)`"


def file_names(text: str) -> list[str]:
    """Whatever looks like a file's name or path."""
    return list(dict.fromkeys(re.findall(_FILE_NAME, text)))


def names_in_notes(graph: "Graph", wanted: Iterable[str]) -> dict[str, list[str]]:
    """For each note, the names of files and classes in its text."""
    versions, cache = graph.snapshot.listing.versions, graph.workspace.cache("names")
    wanted = list(wanted)
    known: dict[str, list[str]] = cache.rows
    if missing := [path for path in wanted if versions[path] not in known]:
        contents = graph.snapshot.contents(missing).items()
        new = {versions[path]: _names(data) for path, data in contents}
        cache.update(new, set(versions.values()).__contains__)
    return {path: known.get(versions[path], []) for path in wanted}


def _names(data: bytes) -> list[str]:
    try:
        text = decode(data).content
    except NotTextError:
        return []
    names = [name for name in file_names(text) if not paths.is_markdown(name)]
    return names + sorted(set(re.findall(_CLASS_NAME, text)))


class FileFinder:
    """Settles which file a name means, following renames."""

    def __init__(self, today: dict[str, str]) -> None:
        """`today` leads from each path, present or former, to the present one."""
        self._today = today
        self._by_name: dict[str, list[str]] = {}
        for path in today:
            name = paths.name_of(path)
            for key in {name, name.partition(".")[0]}:
                self._by_name.setdefault(key, []).append(path)

    def exact(self, path: str) -> str:
        return self._today.get(path, path)

    def find(self, name: str) -> str | None:
        name = name.removeprefix("/")
        if name in self._today:
            return self._today[name]
        same_name = self._by_name.get(paths.name_of(name), ())
        found = {self._today[p] for p in same_name if "/" not in name or p.endswith(f"/{name}")}
        if len(found) == 1:
            return found.pop()
        # A whole path may be that of a file not committed yet.
        return name if "/" in name and not found else None
