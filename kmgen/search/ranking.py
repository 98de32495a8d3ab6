"""Scoring parts against a query's words. No word is required, and no text is a syntax error."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kmgen.search.corpus import Corpus, Key, Scores
from kmgen.search.spelling import correct
from kmgen.search.synonyms import synonyms
from kmgen.search.words import STOP_WORDS, fold, pieces_of, words_of

_MOST_WORDS = 40
_MOST_WORDS_WEIGHED = 2000
_MOST_CORRECTIONS = 8
_MOST_SYMBOLS = 4
_LONGEST_LITERAL = 500
# Weaker evidence than the word itself: a synonym or longer form, a guess at it, words side by side.
_VARIANT = 0.7
_GUESS = 0.8
_NEIGHBOURS = 0.25


class Term(NamedTuple):
    text: str
    weight: float
    found: Scores
    """How fully each part matches it, up to 1."""
    synonyms: Sequence[str] = ()


class Ranking:
    def __init__(self, corpus: Corpus, query: str) -> None:
        self._corpus = corpus
        self._literals: dict[str, set[Key]] = {}
        self.terms: list[Term] = []
        self.scores: Scores = defaultdict(float)
        self.corrections: dict[str, str] = {}
        words = words_of(query)
        telling = [word for word in words if word not in STOP_WORDS] or words
        self._add_words(self._fewer(list(dict.fromkeys(telling))), query)
        self._add_symbols(query)
        self._add_neighbours([self.corrections.get(word, word) for word in words[:_MOST_WORDS]])
        self.exact = self._exact(query, words)
        """How surely a part is the very thing asked for. This outranks any score."""
        for key in self.exact:
            self.scores[key] += 0

    def coverage(self, key: Key, terms: Sequence[Term]) -> float:
        """The share of the query that this part matches in `terms`. Rare words count for more."""
        if key in self.exact:
            return 1.0
        total = sum(term.weight for term in self.terms)
        return sum(term.weight * term.found.get(key, 0) for term in terms) / (total or 1)

    def corrections_behind(self, keys: Collection[Key]) -> dict[str, str]:
        """A young graph lacks most words, so guesses that led to none of these are mere noise."""
        used = {term.text for term in self.terms if any(key in term.found for key in keys)}
        return {word: meant for word, meant in self.corrections.items() if meant in used}

    def corrected(self, query: str) -> str:
        return re.sub(r"[^\W_]+", lambda word: self.corrections.get(fold(word[0]), word[0]), query)

    def _fewer(self, words: list[str]) -> list[str]:
        """Of a pasted log, the rarest words that some note has, wherever they stand."""
        if len(words) <= _MOST_WORDS:
            return words
        counts = {word: self._corpus.count(word) for word in words[:_MOST_WORDS_WEIGHED]}
        return sorted(counts, key=lambda word: counts[word] or math.inf)[:_MOST_WORDS]

    def _add_words(self, words: list[str], query: str) -> None:
        unknown = [word for word in words if not self._add_word(word)]
        context = dict(self.scores)
        for position, word in enumerate(unknown):
            meant = correct(self._corpus, word, context) if position < _MOST_CORRECTIONS else None
            if meant:
                self.corrections[word] = meant
            if not (meant and (meant in words or self._add_word(meant, _GUESS))):
                self.terms.append(Term(word, self._corpus.rarity(0), {}))
        for piece in list(dict.fromkeys(pieces_of(query)))[:_MOST_WORDS]:
            if piece not in words and piece not in STOP_WORDS:
                self._credit(self._corpus.matches(piece), _NEIGHBOURS)

    def _add_word(self, word: str, trust: float = 1) -> bool:
        """Each part scores by the best form that it has. False when the word may be a typo."""
        corpus, others = self._corpus, synonyms(word)
        found = corpus.matches(word)
        variants = [corpus.matches(other) for other in others]
        if len(word) > 2 and word.isalpha():
            # `env` also finds `environment`, and `mongo` finds `mongodb`.
            variants.append(corpus.matches(word, prefix=True))
        if not (found or others or any(variants)):
            return False
        rarity = corpus.rarity(len(found))
        best = {key: rarity * strength for key, strength in found.items()}
        for variant in variants:
            weight = _VARIANT * min(rarity, corpus.rarity(len(variant)))
            for key, strength in variant.items():
                best[key] = max(weight * strength, best.get(key, 0))
        for key, score in best.items():
            self.scores[key] += trust * score
        shares = dict.fromkeys(best, trust / 2) | dict.fromkeys(found, trust)
        self.terms.append(Term(word, rarity, shares, others))
        # A folder or a tag says what a note is about, however many others mention the word.
        self._credit(dict.fromkeys(corpus.matches(word, column="labels"), 1), trust)
        return True

    def _add_symbols(self, query: str) -> None:
        """`=~`, `--force` and `C++` mean more than their letters."""
        chunks = (re.sub(r"""^[("'`]+|[)"'`,.;:?!]+$""", "", chunk) for chunk in query.split())
        symbols = [chunk for chunk in dict.fromkeys(chunks) if len(chunk) > 1 and _is_code(chunk)]
        for symbol in symbols[:_MOST_SYMBOLS]:
            found = dict.fromkeys(self._holding(symbol), 1.0)
            self._credit(found, 1)
            if found:
                self.terms.append(Term(symbol, self._corpus.rarity(len(found)), found))

    def _add_neighbours(self, words: list[str]) -> None:
        for pair in dict.fromkeys(itertools.pairwise(words)):
            if STOP_WORDS.isdisjoint(pair):
                self._credit(self._corpus.matches(" ".join(pair)), _NEIGHBOURS)
                # `time zone` is also written `timezone`, which stands for both words.
                self._credit(self._corpus.matches("".join(pair)), 2 * _VARIANT)

    def _credit(self, found: Scores, share: float) -> None:
        weight = share * self._corpus.rarity(len(found))
        for key, strength in found.items():
            self.scores[key] += weight * strength

    def _exact(self, query: str, words: list[str]) -> dict[Key, int]:
        if len(words) == 1 and re.fullmatch(r"adr\d+", words[0]):
            own = self._corpus.matches(words[0], column="labels")
            return dict.fromkeys(self.scores, 1) | dict.fromkeys(own, 2)
        # Pasted code, or a sentence that a note holds word for word, is no coincidence.
        is_literal = _is_code(query) or not words or query.startswith(('"', "`"))
        if not (is_literal or self._is_a_known_sentence(words)):
            return {}
        return dict.fromkeys(self._holding(query) or self._holding(query.strip("\"'`")), 1)

    def _is_a_known_sentence(self, words: list[str]) -> bool:
        return 3 < len(words) < _LONGEST_LITERAL and self._corpus.count(" ".join(words)) > 0

    def _holding(self, text: str) -> set[Key]:
        """This reads every note, so it is done once for a text."""
        text = text.strip()
        if text not in self._literals and 0 < len(text) <= _LONGEST_LITERAL:
            self._literals[text] = self._corpus.containing(text)
        return self._literals.get(text, set())


def _is_code(text: str) -> bool:
    return bool(re.search(r"[_/\\(){}\[\]<>=~#$%&*+@^|:]|\.[A-Za-z]|(?<!\S)-[-\w]", text))
