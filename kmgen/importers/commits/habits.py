"""Suggest a category and tags for a new note, from those that the folder already uses."""

from collections import Counter
from collections.abc import Sequence

from kmgen.authoring import placement
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.graph.graph import Graph
from kmgen.search.words import keyword_stems

_MAX_TAGS = 3
_TITLE, _SAME_CODE, _PATH, _TEXT = 3, 3, 2, 1
_ENOUGH = 2


class Habits:
    """Scores a name by where the change uses it, and by the notes that govern the same code."""

    def __init__(self, graph: Graph, title: str, text: str, files: Sequence[str]) -> None:
        self._graph = graph
        self._notes = [graph.view(note) for note in graph.shared.values()]
        self._on_same_code = [
            graph.view(note)
            for note in graph.shared.values()
            if note.governs and any(map(Globs(note.governs).matches, files))
        ]
        names = " ".join(f"{paths.folder_of(each)} {paths.stem_of(each)}" for each in files)
        self._places = [
            (_TITLE, keyword_stems(title)),
            (_PATH, keyword_stems(names)),
            (_TEXT, keyword_stems(text)),
        ]

    def category(self) -> str | None:
        base = paths.folder_of(placement.folder_for(self._graph, "lesson", "any", ""))
        used, near = (
            Counter(
                paths.below(folder, base)
                for view in views
                if view.kind == "lesson"
                and (folder := paths.folder_of(view.path)) != base
                and paths.is_within(folder, base)
            )
            for views in (self._notes, self._on_same_code)
        )
        return next(iter(self._best(used, near)), None)

    def tags(self) -> tuple[str, ...]:
        used, near = (
            Counter(tag for view in views for tag in view.tags)
            for views in (self._notes, self._on_same_code)
        )
        return tuple(self._best(used, near)[:_MAX_TAGS])

    def _best(self, used: Counter[str], near: Counter[str]) -> list[str]:
        def score(name: str) -> int:
            words = keyword_stems(name)
            named = sum(weight for weight, found in self._places if words and words <= found)
            return named + _SAME_CODE * (2 * near[name] > len(self._on_same_code))

        fitting = (name for name in used if score(name) >= _ENOUGH)
        return sorted(fitting, key=lambda name: (-score(name), -used[name], name))
