"""Score chunks against a query, correcting its spelling. Any text is a valid query."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kmgen.core.stemming import STOP_WORDS
from kmgen.search.corpus import Corpus, Key, Scores
from kmgen.search.spelling import correct
from kmgen.search.words import fold, record_number, subwords, synonyms, words_of

_MAX_WORDS = 40
_MAX_WORDS_COUNTED = 2000
_MAX_CORRECTIONS = 8
_MAX_SYMBOLS = 4
_MAX_LITERAL = 500
# Weights relative to the word itself: a synonym or longer form, a corrected typo, adjacent words.
_VARIANT = 0.7
_CORRECTION = 0.8
_NEIGHBOURS = 0.25


class Term(NamedTuple):
    text: str
    weight: float
    found: Scores
    """How well each chunk matches the term, from 0 to 1."""
    synonyms: Sequence[str] = ()


class Ranking:
    def __init__(self, corpus: Corpus, query: str) -> None:
        self._corpus = corpus
        self._literals: dict[str, set[Key]] = {}
        self.terms: list[Term] = []
        self.scores: Scores = defaultdict(float)
        self.corrections: dict[str, str] = {}
        words, number = words_of(query), record_number(query)
        self._record = "" if number is None else f"adr{number}"
        if self._record and corpus.matches(self._record, column="labels"):
            # A bare number may also be a port or an error code.
            words = [self._record, *(words if len(words) == 1 else ())]
        searched = [word for word in words if word not in STOP_WORDS] or words
        self._add_words(self._rarest(list(dict.fromkeys(searched))), query)
        self._add_symbols(query)
        self._add_neighbours([self.corrections.get(word, word) for word in words[:_MAX_WORDS]])
        self.exact = self._exact(query, words)
        """The priority of each exact match. It outranks any score."""
        for key in self.exact:
            self.scores[key] += 0

    def coverage(self, key: Key, terms: Sequence[Term]) -> float:
        """Return the IDF-weighted share of the query that a chunk matches in `terms`."""
        if key in self.exact:
            return 1.0
        total = sum(term.weight for term in self.terms)
        return sum(term.weight * term.found.get(key, 0) for term in terms) / (total or 1)

    def corrections_used(self, keys: Collection[Key]) -> dict[str, str]:
        """Return the spelling corrections that matched one of these chunks."""
        used = {term.text for term in self.terms if any(key in term.found for key in keys)}
        return {word: meant for word, meant in self.corrections.items() if meant in used}

    def corrected(self, query: str) -> str:
        return re.sub(r"[^\W_]+", lambda word: self.corrections.get(fold(word[0]), word[0]), query)

    def _rarest(self, words: list[str]) -> list[str]:
        """Cut a long query, such as a pasted log, to its rarest indexed words."""
        if len(words) <= _MAX_WORDS:
            return words
        counts = {word: self._corpus.count(word) for word in words[:_MAX_WORDS_COUNTED]}
        return sorted(counts, key=lambda word: counts[word] or math.inf)[:_MAX_WORDS]

    def _add_words(self, words: list[str], query: str) -> None:
        unknown = [word for word in words if not self._add_word(word)]
        context = dict(self.scores)
        for position, word in enumerate(unknown):
            meant = correct(self._corpus, word, context) if position < _MAX_CORRECTIONS else None
            if meant:
                self.corrections[word] = meant
            if not (meant and (meant in words or self._add_word(meant, _CORRECTION))):
                self.terms.append(Term(word, self._corpus.idf(0), {}))
        for piece in list(dict.fromkeys(subwords(query)))[:_MAX_WORDS]:
            if piece not in words and piece not in STOP_WORDS:
                self._add_scores(self._corpus.matches(piece), _NEIGHBOURS)

    def _add_word(self, word: str, confidence: float = 1) -> bool:
        """Score each chunk by its best form of the word. Return False if it may be a typo."""
        corpus, others = self._corpus, synonyms(word)
        found = corpus.matches(word)
        variants = [corpus.matches(other) for other in others]
        if len(word) > 2 and word.isalpha():
            # `env` also finds `environment`, and `mongo` finds `mongodb`.
            variants.append(corpus.matches(word, prefix=True))
        if not (found or others or any(variants)):
            return False
        idf = corpus.idf(len(found))
        best = {key: idf * strength for key, strength in found.items()}
        for variant in variants:
            weight = _VARIANT * min(idf, corpus.idf(len(variant)))
            for key, strength in variant.items():
                best[key] = max(weight * strength, best.get(key, 0))
        for key, score in best.items():
            self.scores[key] += confidence * score
        shares = dict.fromkeys(best, confidence / 2) | dict.fromkeys(found, confidence)
        self.terms.append(Term(word, idf, shares, others))
        # A folder or a tag says what a note is about, however many others mention the word.
        self._add_scores(dict.fromkeys(corpus.matches(word, column="labels"), 1), confidence)
        return True

    def _add_symbols(self, query: str) -> None:
        """Match tokens such as `=~`, `--force` and `C++` literally."""
        tokens = (re.sub(r"""^[("'`]+|[)"'`,.;:?!]+$""", "", token) for token in query.split())
        symbols = [token for token in dict.fromkeys(tokens) if len(token) > 1 and _is_code(token)]
        for symbol in symbols[:_MAX_SYMBOLS]:
            found = dict.fromkeys(self._containing(symbol), 1.0)
            self._add_scores(found, 1)
            if found:
                self.terms.append(Term(symbol, self._corpus.idf(len(found)), found))

    def _add_neighbours(self, words: list[str]) -> None:
        for pair in dict.fromkeys(itertools.pairwise(words)):
            if STOP_WORDS.isdisjoint(pair):
                self._add_scores(self._corpus.matches(" ".join(pair)), _NEIGHBOURS)
                # `time zone` is also written `timezone`, which stands for both words.
                self._add_scores(self._corpus.matches("".join(pair)), 2 * _VARIANT)

    def _add_scores(self, found: Scores, share: float) -> None:
        weight = share * self._corpus.idf(len(found))
        for key, strength in found.items():
            self.scores[key] += weight * strength

    def _exact(self, query: str, words: list[str]) -> dict[Key, int]:
        if self._record in words:
            own = self._corpus.matches(self._record, column="labels")
            return dict.fromkeys(self.scores, 1) | dict.fromkeys(own, 2)
        # Code, quoted text and whole sentences count as exact when a note has them verbatim.
        is_literal = _is_code(query) or not words or query.startswith(('"', "`"))
        if not (is_literal or self._is_indexed_phrase(words)):
            return {}
        return dict.fromkeys(self._containing(query) or self._containing(query.strip("\"'`")), 1)

    def _is_indexed_phrase(self, words: list[str]) -> bool:
        return 3 < len(words) < _MAX_LITERAL and self._corpus.count(" ".join(words)) > 0

    def _containing(self, text: str) -> set[Key]:
        """Return the chunks that contain the text. Memoised, because it scans every note."""
        text = text.strip()
        if text not in self._literals and 0 < len(text) <= _MAX_LITERAL:
            self._literals[text] = self._corpus.containing(text)
        return self._literals.get(text, set())


def _is_code(text: str) -> bool:
    return bool(re.search(r"[_/\\(){}\[\]<>=~#$%&*+@^|:]|\.[A-Za-z]|(?<!\S)-[-\w]", text))
