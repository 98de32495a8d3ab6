"""Notes that seem to say what someone is about to write."""

import functools
import heapq
import math
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kmgen.search.corpus import Corpus, corpus_opener
from kmgen.search.database import Connect, with_databases
from kmgen.search.index import Filters
from kmgen.search.ranking import Ranking
from kmgen.search.words import stem_of, telling_words, without_link_targets
from kmgen.workspace.workspace import Workspace

_CANDIDATES, _MOST_NAMED = 6, 3
_MOST_CHARACTERS = 4000
_FEWEST_BODY_WORDS = 8
_SAME_TITLE, _SAME_TEXT = 0.7, 0.5
_MANY_TITLES, _FEWEST_TO_TELL = 0.2, 20
# Sessions repeat one another by nature.
_KINDS = ("lesson", "adr", "concept", "note")

Vector = dict[str, float]
Weight = Callable[[str], float]


class _Vectors(NamedTuple):
    title: Vector
    text: Vector


def near_duplicates(workspace: Workspace, title: str, body: str) -> list[str]:
    """Their paths, the most alike first."""
    open_corpus = corpus_opener([workspace])

    def run(connect: Connect) -> list[str]:
        corpus = open_corpus(connect)
        in_text = functools.cache(functools.partial(_weight, corpus))
        in_title = functools.cache(functools.partial(_title_weight, corpus))
        # Asked apart, since a long text would drown its title.
        rankings = (
            Ranking(corpus, query).scores for query in {title, f"{title} {_prose(body)}".strip()}
        )
        wanted = corpus.passing(Filters(_KINDS))
        candidates = {
            key
            for scores in rankings
            for key in heapq.nlargest(
                _CANDIDATES, sorted(wanted & scores.keys()), scores.__getitem__
            )
        }
        ours = _vectors(title, body, in_text, in_title)
        alike = []
        for part in map(corpus.part, candidates):
            theirs = _vectors(part.title, part.text, in_text, in_title)
            if (likeness := _likeness(ours, theirs)) >= 1:
                alike.append((-likeness, part.record.path))
        return list(dict.fromkeys(path for _, path in sorted(alike)))[:_MOST_NAMED]

    return with_databases(run)


def _likeness(ours: _Vectors, theirs: _Vectors) -> float:
    """From 1 up, they are near-duplicates."""
    by_title = _cosine(ours.title, theirs.title)
    if len(ours.title.keys() & theirs.title.keys()) > 1:
        # On one subject already, so title words that the other has in its text count a little.
        rest = {s: w for s, w in ours.title.items() if s in theirs.text and s not in theirs.title}
        by_title += _cosine(ours.title, rest) ** 2 / 2
    by_title /= _SAME_TITLE
    if len(ours.text) - len(ours.title) < _FEWEST_BODY_WORDS:
        return by_title
    by_text = _cosine(ours.text, theirs.text) / _SAME_TEXT
    # Either alone is enough, and so is most of the way on both.
    return max(by_title, by_text, (by_title + by_text) * 0.6)


def _weight(corpus: Corpus, word: str) -> float:
    """A young graph says little about rarity, so every word has some weight besides."""
    return 1 + corpus.rarity(corpus.count(word))


def _title_weight(corpus: Corpus, word: str) -> float:
    """Many teams start every title with the product's name, which makes no two alike."""
    share = len(corpus.matches(word, column="title")) / max(len(corpus), _FEWEST_TO_TELL)
    return _weight(corpus, word) / (4 if share > _MANY_TITLES else 1)


def _vectors(title: str, body: str, in_text: Weight, in_title: Weight) -> _Vectors:
    return _Vectors(_vector(title, in_title), _vector(f"{title} {_prose(body)}", in_text))


def _prose(markdown: str) -> str:
    """Without headings and comments, which all the notes from one template share."""
    start = markdown.lstrip()[:_MOST_CHARACTERS]
    return without_link_targets(re.sub(r"(?m)^#+ .*|(?s:<!--.*?-->)", "", start))


def _vector(text: str, weight: Weight) -> Vector:
    words = telling_words(text)
    forms, counts = {stem_of(word): word for word in words}, Counter(map(stem_of, words))
    return {stem: (1 + math.log(n)) * weight(forms[stem]) for stem, n in counts.items()}


def _cosine(a: Vector, b: Vector) -> float:
    product = sum(weight * b.get(stem, 0) for stem, weight in a.items())
    return product and product / math.hypot(*a.values()) / math.hypot(*b.values())
