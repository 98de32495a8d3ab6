"""Suggest the file that a broken link was meant to point to."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from kmgen.core import paths
from kmgen.core.errors import nearest
from kmgen.graph.graph import Graph
from kmgen.notes.note import NUMBER, Link, Note

_MAX_CANDIDATES = 20


class Suggestions:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def likely_target(self, source: Note, link: Link) -> str | None:
        if link.form == NUMBER:
            return None
        name = paths.name_of(link.target.rstrip("/")).casefold()
        if same := self.with_name(name):
            return max(same, key=lambda path: _shared_ending(path, link.place))
        # Comparing with every name would cost more than the rest of the check.
        words = sorted(_words(name), key=lambda word: len(self._by_word.get(word, ())))
        close = [path for word in words for path in self._by_word.get(word, ())[:_MAX_CANDIDATES]]
        here = self._by_folder.get(paths.folder_of(link.place or source.path), [])
        compared = set(close[:_MAX_CANDIDATES] + here[:_MAX_CANDIDATES]) - {source.path}
        # A different number means a different record, however similar the names.
        number = re.findall(r"\d+", name)[:1]
        compared = {
            p
            for p in compared
            if re.findall(r"\d+", paths.name_of(p))[:1] in (number, []) or not number
        }
        stems = {paths.stem_of(path).casefold(): path for path in sorted(compared)}
        return stems.get(nearest(paths.stem_of(name), stems, cutoff=0.75) or "")

    def with_name(self, name: str) -> list[str]:
        """Return the files with this exact name. README and index are too common to count."""
        common = name.casefold().partition(".")[0] in ("readme", "index")
        return [] if common else self._by_name.get(name.casefold(), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _index(
            sorted(self._graph.snapshot.all_paths), lambda p: [paths.name_of(p).casefold()]
        )

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        return _index(self._graph.notes, _words)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return _index(self._graph.notes, lambda path: [paths.folder_of(path)])


def _index(files: Iterable[str], keys: Callable[[str], list[str]]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in files:
        for key in keys(path):
            index.setdefault(key, []).append(path)
    return index


def _words(path: str) -> list[str]:
    return re.findall(r"[^\W_]{3,}", paths.stem_of(path).casefold())


def _shared_ending(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(one))
