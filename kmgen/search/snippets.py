"""Where a query's words stand in a hit: the passage to show, and how near one another they are."""

import bisect
import itertools
import re
from collections.abc import Sequence

from kmgen.search.index import Stored, literal_pattern
from kmgen.search.ranking import Term
from kmgen.search.words import fold, opening_line, stem_of, without_link_targets

_WIDTH = 220
_LEAD = 50
_PARAGRAPH = 400
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_MARKER = r"^\s*(?:#+|>|[-*]|\d+\.) "


class Passages:
    def __init__(self, part: Stored, terms: Sequence[Term]) -> None:
        self._part, self._terms = part, terms
        self._lines = part.text.split("\n")
        whole = without_link_targets(fold(part.text))
        self._stems = [
            (n, stem)
            for n, term in enumerate(terms)
            for stem in _stems(term, whole)
            if stem in whole
        ]
        self._held = {
            number: held
            for number, line in enumerate(whole.split("\n"))
            if (held := self._in(line))
        }

    def _in(self, folded: str) -> set[int]:
        return {n for n, stem in self._stems if stem in folded and _find(stem, folded) >= 0}

    def neighbourhoods(self) -> list[list[Term]]:
        """The terms of each paragraph or so. Those of the title, folder and tags are in all."""
        unplaced = set(range(len(self._terms))).difference(*self._held.values())
        everywhere = unplaced | self._in(fold(self._part.title))
        offsets = [0, *itertools.accumulate(map(len, self._lines))]
        starts, held = [offsets[number] for number in self._held], list(self._held.values())
        groups = {
            frozenset(everywhere.union(*held[n : bisect.bisect(starts, start + _PARAGRAPH)]))
            for n, start in enumerate(starts)
        }
        return [[self._terms[n] for n in group] for group in groups or [everywhere]]

    def snippet(self, literal: str) -> tuple[str, int]:
        """The passage and its line. `literal` is text to show in preference, if the part has it."""
        text = self._part.text
        if literal and (found := literal_pattern(literal).search(text)):
            number = text.count("\n", 0, found.start())
            if not self._is_title(number):
                return self._passage(number, [fold(found[0].partition("\n")[0]) or literal])
        if candidates := list(filter(self._is_readable, self._held)):
            return self._passage(max(candidates, key=self._worth), [s for _, s in self._stems])
        opening = opening_line(self._lines)
        return ("", self._part.line) if opening is None else self._passage(opening, [])

    def _worth(self, number: int) -> float:
        # Wrapped prose spreads one sentence over several lines.
        own = self._held[number]
        following = self._held.get(number + 1, set()) | self._held.get(number + 2, set())
        return sum(self._terms[n].weight / (1 if n in own else 2) for n in own | following)

    def _is_title(self, number: int) -> bool:
        line = self._lines[number]
        if line.startswith("# ") and not any(map(str.strip, self._lines[:number])):
            return True
        return line.startswith("#") and line.replace("`", "").rstrip().endswith(self._part.title)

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
        at = min((found for stem in stems if (found := _find(stem, folded)) >= 0), default=0)
        if at > _WIDTH - 2 * _LEAD:
            text = "…" + text[max(text.find(" ", at - _LEAD, at) + 1, at - _LEAD) :]
        if len(text) > _WIDTH:
            text = text[: max(text.rfind(" ", 0, _WIDTH), _WIDTH - _LEAD)] + "…"
        return text, self._part.line + number

    def _start_of_sentence(self, number: int) -> str:
        """What wrapping left on the line before."""
        if not (number and self._lines[number][:1].islower() and self._is_readable(number - 1)):
            return ""
        before = self._lines[number - 1]
        if before.startswith("#") or len(before.split()) < 8:
            return ""
        start = re.sub(_MARKER, "", f"{before} ".rpartition(". ")[2])
        return f"…{start}" if start[:1].islower() else start


def _stems(term: Term, text: str) -> list[str]:
    """How the term may start where this text has it."""
    if term.text.startswith("adr") and term.text[3:].isdecimal():
        return re.findall(rf"adr[-_ ]?#?0*{term.text[3:]}\b", text)
    return [stem_of(word) for word in (fold(term.text), *term.synonyms) if word]


def _find(stem: str, text: str) -> int:
    """Where a word starts with it, or -1. To compile a pattern a term would cost far more."""
    at = text.find(stem)
    while at >= 0 and stem[0] in _LETTERS:
        end = at + len(stem)
        neighbours = text[at - 1 : at] + (text[end : end + 1] if len(stem) < 3 else "")
        if not any(letter in _LETTERS for letter in neighbours):
            break
        at = text.find(stem, at + 1)
    return at
