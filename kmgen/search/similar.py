"""Find existing notes that are near-duplicates of a new one."""

import functools
import heapq
import math
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kmgen.core.stemming import stem
from kmgen.search.corpus import Corpus, corpus_opener
from kmgen.search.database import Connect, with_databases
from kmgen.search.index import Filters
from kmgen.search.ranking import Ranking
from kmgen.search.words import keywords, without_link_targets
from kmgen.workspace.workspace import Workspace

_CANDIDATES, _MAX_RESULTS = 6, 3
_MAX_CHARACTERS = 4000
_MIN_BODY_WORDS = 8
_SAME_TITLE, _SAME_TEXT = 0.7, 0.5
_COMMON_IN_TITLES, _MIN_SAMPLE = 0.2, 20
# Session notes are left out, because they often repeat each other.
_KINDS = ("lesson", "adr", "concept", "note")

Vector = dict[str, float]
Weight = Callable[[str], float]


class _Vectors(NamedTuple):
    title: Vector
    text: Vector


def near_duplicates(workspace: Workspace, title: str, body: str) -> list[str]:
    """Return the paths of near-duplicate notes, most similar first."""
    open_corpus = corpus_opener([workspace])

    def run(connect: Connect) -> list[str]:
        corpus = open_corpus(connect)
        in_text = functools.cache(functools.partial(_weight, corpus))
        in_title = functools.cache(functools.partial(_title_weight, corpus))
        # The title is also searched alone, since a long body would outweigh it.
        rankings = (
            Ranking(corpus, query).scores for query in {title, f"{title} {_prose(body)}".strip()}
        )
        wanted = corpus.filtered(Filters(_KINDS))
        candidates = {
            key
            for scores in rankings
            for key in heapq.nlargest(
                _CANDIDATES, sorted(wanted & scores.keys()), scores.__getitem__
            )
        }
        ours = _vectors(title, body, in_text, in_title)
        similar = []
        for chunk in map(corpus.chunk, candidates):
            theirs = _vectors(chunk.title, chunk.text, in_text, in_title)
            if (similarity := _similarity(ours, theirs)) >= 1:
                similar.append((-similarity, chunk.note.path))
        return list(dict.fromkeys(path for _, path in sorted(similar)))[:_MAX_RESULTS]

    return with_databases(run)


def _similarity(ours: _Vectors, theirs: _Vectors) -> float:
    """Return a similarity score, where 1 or more means a near-duplicate."""
    by_title = _cosine(ours.title, theirs.title)
    if len(ours.title.keys() & theirs.title.keys()) > 1:
        # The titles overlap, so give some credit for title words found in the other's body.
        rest = {s: w for s, w in ours.title.items() if s in theirs.text and s not in theirs.title}
        by_title += _cosine(ours.title, rest) ** 2 / 2
    by_title /= _SAME_TITLE
    if len(ours.text) - len(ours.title) < _MIN_BODY_WORDS:
        return by_title
    by_text = _cosine(ours.text, theirs.text) / _SAME_TEXT
    # Either score can reach the threshold alone, or both can come close.
    return max(by_title, by_text, (by_title + by_text) * 0.6)


def _weight(corpus: Corpus, word: str) -> float:
    """Return a word's IDF plus a constant, since IDF is unreliable with few notes."""
    return 1 + corpus.idf(corpus.count(word))


def _title_weight(corpus: Corpus, word: str) -> float:
    """Return a word's weight, reduced if many titles have it, as with a product's name."""
    share = len(corpus.matches(word, column="title")) / max(len(corpus), _MIN_SAMPLE)
    return _weight(corpus, word) / (4 if share > _COMMON_IN_TITLES else 1)


def _vectors(title: str, body: str, in_text: Weight, in_title: Weight) -> _Vectors:
    return _Vectors(_vector(title, in_title), _vector(f"{title} {_prose(body)}", in_text))


def _prose(markdown: str) -> str:
    """Return the start of the text without headings and comments, which templates repeat."""
    start = markdown.lstrip()[:_MAX_CHARACTERS]
    return without_link_targets(re.sub(r"(?m)^#+ .*|(?s:<!--.*?-->)", "", start))


def _vector(text: str, weight: Weight) -> Vector:
    words = keywords(text)
    forms, counts = {stem(word): word for word in words}, Counter(map(stem, words))
    return {prefix: (1 + math.log(n)) * weight(forms[prefix]) for prefix, n in counts.items()}


def _cosine(a: Vector, b: Vector) -> float:
    product = sum(weight * b.get(prefix, 0) for prefix, weight in a.items())
    return product and product / math.hypot(*a.values()) / math.hypot(*b.values())
