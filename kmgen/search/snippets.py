"""Locate a query's terms in a chunk, to pick a snippet and to measure their proximity."""

import bisect
import itertools
import re
from collections.abc import Sequence

from kmgen.core.stemming import stem
from kmgen.core.text import truncate
from kmgen.search.index import IndexedChunk, literal_pattern
from kmgen.search.ranking import Term
from kmgen.search.words import fold, opening_line, without_link_targets

_WIDTH = 220
_CONTEXT = 50
_PARAGRAPH = 400
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_MARKER = r"^\s*(?:#+|>|[-*]|\d+\.) "


class MatchLocator:
    def __init__(self, chunk: IndexedChunk, terms: Sequence[Term]) -> None:
        self._chunk, self._terms = chunk, terms
        self._lines = chunk.text.split("\n")
        whole = without_link_targets(fold(chunk.text))
        self._stems = [
            (n, prefix)
            for n, term in enumerate(terms)
            for prefix in _stems(term, whole)
            if prefix in whole
        ]
        self._line_terms = {
            number: line_terms
            for number, line in enumerate(whole.split("\n"))
            if (line_terms := self._terms_in(line))
        }

    def _terms_in(self, folded: str) -> set[int]:
        return {n for n, prefix in self._stems if prefix in folded and _find(prefix, folded) >= 0}

    def terms_by_paragraph(self) -> list[list[Term]]:
        """Group the terms by paragraph. Terms in the title, folder or tags join every group."""
        unplaced = set(range(len(self._terms))).difference(*self._line_terms.values())
        everywhere = unplaced | self._terms_in(fold(self._chunk.title))
        offsets = [0, *itertools.accumulate(map(len, self._lines))]
        starts = [offsets[number] for number in self._line_terms]
        line_terms = list(self._line_terms.values())
        groups = {
            frozenset(everywhere.union(*line_terms[n : bisect.bisect(starts, start + _PARAGRAPH)]))
            for n, start in enumerate(starts)
        }
        return [[self._terms[n] for n in group] for group in groups or [everywhere]]

    def snippet(self, literal: str) -> tuple[str, int]:
        """Return the snippet and its line number, preferring a passage with `literal`."""
        text = self._chunk.text
        if literal and (found := literal_pattern(literal).search(text)):
            number = text.count("\n", 0, found.start())
            if not self._is_title(number):
                return self._passage(number, [fold(found[0].partition("\n")[0]) or literal])
        if candidates := list(filter(self._is_readable, self._line_terms)):
            return self._passage(max(candidates, key=self._line_score), [s for _, s in self._stems])
        opening = opening_line(self._lines)
        return ("", self._chunk.line) if opening is None else self._passage(opening, [])

    def _line_score(self, number: int) -> float:
        # Wrapped prose spreads one sentence over several lines.
        own, second, third = (self._line_terms.get(number + n, set()) for n in range(3))
        return sum(self._terms[n].weight / (1 if n in own else 2) for n in own | second | third)

    def _is_title(self, number: int) -> bool:
        line = self._lines[number]
        if line.startswith("# ") and not any(map(str.strip, self._lines[:number])):
            return True
        return line.startswith("#") and line.replace("`", "").rstrip().endswith(self._chunk.title)

    def _is_readable(self, number: int) -> bool:
        line = self._lines[number]
        return any(map(str.isalnum, line)) and not (
            self._is_title(number) or line.lstrip().startswith(("```", "~~~"))
        )

    def _passage(self, number: int, stems: Sequence[str]) -> tuple[str, int]:
        kept: list[str] = []
        for n, line in enumerate(self._lines[number : number + 8], number):
            if kept and line.startswith("#") and line.lstrip("#").startswith(" "):
                break
            if self._is_readable(n):
                kept.append(re.sub(_MARKER, "", line))
        prose = " ".join([self._start_of_sentence(number), *kept])
        text = " ".join(without_link_targets(prose).split())
        folded = fold(text)
        at = min((found for prefix in stems if (found := _find(prefix, folded)) >= 0), default=0)
        if at > _WIDTH - 2 * _CONTEXT:
            text = "…" + text[max(text.find(" ", at - _CONTEXT, at) + 1, at - _CONTEXT) :]
        # Break at a space only near the end, as some languages use very few.
        keep = _WIDTH - _CONTEXT
        text = text[:keep] + truncate(text[keep:], _CONTEXT)
        return text, self._chunk.line + number

    def _start_of_sentence(self, number: int) -> str:
        """Return the start of the sentence, if it was wrapped from the previous line."""
        if not (number and self._lines[number][:1].islower() and self._is_readable(number - 1)):
            return ""
        before = self._lines[number - 1]
        if before.startswith("#") or len(before.split()) < 8:
            return ""
        start = re.sub(_MARKER, "", f"{before} ".rpartition(". ")[2])
        return f"…{start}" if start[:1].islower() else start


def _stems(term: Term, text: str) -> list[str]:
    """Return the prefixes by which the term may appear in this text."""
    if term.text.startswith("adr") and term.text[3:].isdecimal():
        return re.findall(rf"adr[-_ ]?#?0*{term.text[3:]}\b", text)
    return [stem(word) for word in (fold(term.text), *term.synonyms) if word]


def _find(prefix: str, text: str) -> int:
    """Return the offset of a word with this prefix, or -1. Faster than a regex for each term."""
    at = text.find(prefix)
    while at >= 0 and prefix[0] in _LETTERS:
        end = at + len(prefix)
        neighbours = text[at - 1 : at] + (text[end : end + 1] if len(prefix) < 3 else "")
        if not any(letter in _LETTERS for letter in neighbours):
            break
        at = text.find(prefix, at + 1)
    return at
