"""Several indexes as one, so that their hits are scored on one scale."""

import math
from collections.abc import Callable, Sequence

from kmgen.search.database import Connect
from kmgen.search.index import Filters, Index, Stored
from kmgen.workspace.workspace import Workspace

Key = tuple[int, int]
"""Which index, and which part of it."""
Scores = dict[Key, float]


class Corpus:
    def __init__(self, indexes: Sequence[Index], *, shared_only: bool = False) -> None:
        """What `shared_only` hides sways no score and offers no spelling."""
        self.indexes = indexes
        self._visible = self._keys(Filters(shared_only=shared_only))

    def __len__(self) -> int:
        return len(self._visible)

    def _keys(self, filters: Filters) -> set[Key]:
        return {(n, id_) for n, index in enumerate(self.indexes) for id_ in index.ids(filters)}

    def passing(self, filters: Filters) -> set[Key]:
        return self._visible & self._keys(filters) if any(filters) else self._visible

    def matches(self, words: str, *, prefix: bool = False, column: str = "") -> Scores:
        """`words` come from `words_of`, so they hold no quote; they must stand in a row."""
        phrase = f'{column and column + ":"}"{words}"{"*" * prefix}'
        return {
            key: strength
            for n, index in enumerate(self.indexes)
            for id_, strength in index.matches(phrase)
            if (key := (n, id_)) in self._visible
        }

    def count(self, words: str) -> int:
        """How many parts hold them in a row, hidden ones too. Far quicker than `matches`."""
        return sum(index.count(f'"{words}"') for index in self.indexes)

    def containing(self, text: str) -> set[Key]:
        found = {(n, id_) for n, index in enumerate(self.indexes) for id_ in index.containing(text)}
        return found & self._visible

    def words_from(self, initial: str) -> set[str]:
        return {word for index in self.indexes for word in index.words_from(initial)}

    def rarity(self, count: int) -> float:
        """The IDF of a term in this many parts. One in none weighs like the rarest."""
        return math.log((max(len(self._visible), 1) + 1) / (max(count, 1) + 0.5))

    def part(self, key: Key) -> Stored:
        return self.indexes[key[0]].part(key[1])


def corpus_opener(
    workspaces: Sequence[Workspace], *, shared_only: bool = False, transcripts: bool = False
) -> Callable[[Connect], Corpus]:
    """Every corpus that it opens shows the work trees as they were first seen."""
    trees = [(workspace, workspace.work_tree(ignored=True)) for workspace in workspaces]
    sorts = (False, True) if transcripts and not shared_only else (False,)
    return lambda connect: Corpus(
        [Index(connect, *tree, transcripts=sort) for tree in trees for sort in sorts],
        shared_only=shared_only,
    )
