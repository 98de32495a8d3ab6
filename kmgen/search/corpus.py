"""Several indexes searched together, so that their hits are scored on one scale."""

import math
from collections.abc import Callable, Sequence

from kmgen.search.database import Connect
from kmgen.search.index import Filters, IndexedChunk, SearchIndex
from kmgen.workspace.workspace import Workspace

Key = tuple[int, int]
"""The position of an index in the corpus, and the id of a chunk in it."""
Scores = dict[Key, float]


class Corpus:
    def __init__(self, indexes: Sequence[SearchIndex], *, shared_only: bool = False) -> None:
        """Chunks hidden by `shared_only` affect neither scores nor spelling corrections."""
        self.indexes = indexes
        self._visible = self._keys(Filters(shared_only=shared_only))

    def __len__(self) -> int:
        return len(self._visible)

    def _keys(self, filters: Filters) -> set[Key]:
        return {(n, id_) for n, index in enumerate(self.indexes) for id_ in index.ids(filters)}

    def filtered(self, filters: Filters) -> set[Key]:
        return self._visible & self._keys(filters) if any(filters) else self._visible

    def matches(self, words: str, *, prefix: bool = False, column: str = "") -> Scores:
        """Score the chunks that contain a phrase. `words` come from `words_of`, so no quotes."""
        phrase = f'{column and column + ":"}"{words}"{"*" * prefix}'
        return {
            key: strength
            for n, index in enumerate(self.indexes)
            for id_, strength in index.matches(phrase)
            if (key := (n, id_)) in self._visible
        }

    def count(self, words: str) -> int:
        """Count the chunks with a phrase, including hidden ones. Much faster than `matches`."""
        return sum(index.count(f'"{words}"') for index in self.indexes)

    def containing(self, text: str) -> set[Key]:
        found = {(n, id_) for n, index in enumerate(self.indexes) for id_ in index.containing(text)}
        return found & self._visible

    def words_starting_with(self, initial: str) -> set[str]:
        return {word for index in self.indexes for word in index.words_starting_with(initial)}

    def idf(self, count: int) -> float:
        """Return the IDF of a term found in `count` chunks, treating 0 as 1."""
        return math.log((max(len(self._visible), 1) + 1) / (max(count, 1) + 0.5))

    def chunk(self, key: Key) -> IndexedChunk:
        return self.indexes[key[0]].chunk(key[1])


def corpus_opener(
    workspaces: Sequence[Workspace],
    *,
    shared_only: bool = False,
    transcripts: bool = False,
    sources: bool = False,
) -> Callable[[Connect], Corpus]:
    """Return a function that opens the corpus. The work trees are listed only once."""
    trees = [(workspace, workspace.work_tree(ignored=True)) for workspace in workspaces]
    kinds = (False, True) if transcripts and not shared_only else (False,)
    return lambda connect: Corpus(
        [
            SearchIndex(connect, *tree, transcripts=kind, sources=sources)
            for tree in trees
            for kind in kinds
        ],
        shared_only=shared_only,
    )
