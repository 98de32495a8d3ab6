"""Suggest the file or heading that a broken link was meant to point to."""

import bisect
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from kmgen.core import paths
from kmgen.core.errors import did_you_mean, nearest
from kmgen.graph.graph import Graph
from kmgen.notes.note import NUMBER, Link, Note

_MAX_CANDIDATES = 20


class Anchors:
    """The anchors of one page."""

    def __init__(self, page: Note) -> None:
        self._anchors, self._is_legacy = set(page.anchors.split("\n")), page.is_legacy

    def __contains__(self, anchor: str) -> bool:
        """Whether the anchor exists, or may exist in text that can't be decoded."""
        return anchor in self._anchors or (self._is_legacy and not anchor.isascii())

    def hint(self, anchor: str) -> str:
        if len(self._anchors) <= _MAX_CANDIDATES:
            return did_you_mean(anchor, self._anchors)
        # On a long page, compare only those that start or end most like it.
        forwards, backwards = self._sorted
        same_ending = (each[::-1] for each in _neighbours(backwards, anchor[::-1]))
        return did_you_mean(anchor, {*_neighbours(forwards, anchor), *same_ending})

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self._anchors), sorted(each[::-1] for each in self._anchors)


class Suggestions:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._by_ending: dict[str, dict[str, list[str]]] = {}

    def likely_target(self, source: Note, link: Link) -> str | None:
        if link.form == NUMBER:
            return None
        name = paths.name_of(link.target.rstrip("/")).casefold()
        if same := self.with_name(name):
            if name not in self._by_ending:
                self._by_ending[name] = _index(same, _endings)
            shared = filter(None, map(self._by_ending[name].get, _endings(link.place)))
            return next(shared, same)[0]
        if len(renumbered := self._by_slug.get(_slug(name), [])) == 1:
            return renumbered[0] if renumbered[0] != source.path else None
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
    def _by_slug(self) -> dict[str, list[str]]:
        return _index(self._graph.notes, lambda path: [slug] if (slug := _slug(path)) else [])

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


def _slug(path: str) -> str:
    """Return the part of a file's name after its number: `wait` for `adr-0003-wait.md`."""
    return re.sub(r"^(?:[a-z]+-)?\d[\d_-]*", "", paths.stem_of(path).casefold())


def _words(path: str) -> list[str]:
    return re.findall(r"[^\W_]{3,}", paths.stem_of(path).casefold())


def _endings(path: str) -> list[str]:
    """Return `a/b/c`, `b/c` and `c`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _neighbours(ordered: list[str], word: str) -> list[str]:
    at = bisect.bisect(ordered, word)
    return ordered[max(at - 3, 0) : at + 3]
