"""Correct a misspelt word to one that the notes use."""

from collections.abc import Iterator

from kmgen.search.corpus import Corpus, Scores

_MIN_LENGTH, _MAX_LENGTH = 4, 30
_MIN_LENGTH_FOR_TWO_EDITS = 9


def correct(corpus: Corpus, word: str, context: Scores) -> str | None:
    """Return the closest indexed spelling, preferring one that fits the rest of the query."""
    if not (word.isalpha() and _MIN_LENGTH <= len(word) <= _MAX_LENGTH):
        return None
    for candidates in _candidates(corpus, word):
        fits = [
            (max(context.get(key, 0) for key in found), len(found), candidate)
            for candidate in candidates
            if (found := corpus.matches(candidate))
        ]
        if fits:
            return max(fits)[2]
    return None


def _candidates(corpus: Corpus, word: str) -> Iterator[list[str]]:
    """Yield groups of corrections, likeliest first. The first letter is rarely mistyped."""
    same_initial = corpus.words_starting_with(word[0])
    known = [each for each in same_initial if abs(len(each) - len(word)) <= 2]
    near = [each for each in known if _within(word, each, 1)]
    # One letter changed or added in a short word mostly makes another real word.
    yield [each for each in near if len(each) > len(word) or sorted(each) == sorted(word)]
    if len(word) > _MIN_LENGTH:
        halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
        yield [
            f"{a} {b}"
            for a, b in halves
            if a in same_initial and b in corpus.words_starting_with(b[0])
        ]
        yield [*near, word[1] + word[0] + word[2:]]
    if len(word) >= _MIN_LENGTH_FOR_TWO_EDITS:
        yield [each for each in known if _within(word, each, 2)]


def _within(a: str, b: str, edits: int) -> bool:
    """Return whether the Damerau-Levenshtein distance is at most `edits`."""
    if abs(len(a) - len(b)) > edits:
        return False
    same = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    if same is None or not edits:
        return same is None
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[1::-1]:
        rests.append((a[2:], b[2:]))
    return any(_within(x, y, edits - 1) for x, y in rests)
