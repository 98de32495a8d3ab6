"""Weigh the evidence on which code a note is about, and choose its globs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.codelinks.code_words import Match, Query, count_terms
from kmgen.codelinks.file_globs import CodeTree, folder_glob
from kmgen.codelinks.file_kinds import is_test_file
from kmgen.core import paths
from kmgen.core.terminal import pluralize

DATA_SUFFIXES = (".json", ".html", ".xml", ".po")
"""Such files often hold prose, so their words alone are no evidence."""
STATED = 2
"""The lowest score of a suggestion that is not a guess."""

_MAX_GLOBS, _MAX_GUESSES = 5, 3
_MIN_SCORE = 0.1
_SURE_SCORE = 0.2
_SURE_LEAD = 1.75
_NEIGHBOUR_WEIGHT = 0.3
_NEAR_BEST = 0.75
_NAMED_BOOST = 1.25
_LEADING = 8
"""How many of the best matches decide whether a whole folder is meant."""
_PROCESS_TITLE = (
    r"(?i)\b(?:architectur\w+ decisions?|decision (?:records?|logs?|making)|adrs?(?![- ]?\d)|madr"
    r"|code (?:reviews?|of conduct)|meetings?|stand-?ups?|retrospectives?|on-?call|hiring"
    r"|(?:branching|git) (?:model|strategy|flow)|trunk-based|pair programming|ways? of working)\b"
)
# A script, a tool's settings or a migration carries out a decision that is about other code.
_TOOLING = (
    r"(?:^|/)(?:scripts?|tools|hack|lint|migrations?)/|^\.[^/]*$|^[^/]*\.(?:ya?ml|toml|json)$"
)


class Suggestion(NamedTuple):
    glob: str
    reason: str
    score: float
    sure: bool = False
    """Whether independent signs agree on it, so that it may be written without a review."""

    @property
    def is_stated(self) -> bool:
        """Whether it comes from a field, a citation or the change at hand, and not from words."""
        return self.score >= STATED


class Evidence(NamedTuple):
    title: str
    query: Query
    matches: list[Match]
    citing: set[str]
    named: set[str]
    folders: set[str]
    """The folders that the note names."""
    changed: set[str]
    """The code in the uncommitted change that adds the note."""


def choose_globs(evidence: Evidence, tree: CodeTree) -> list[Suggestion]:
    """Return a note's globs, best first."""
    files = sorted(_likely_files(evidence), key=lambda each: (-each.score, each.glob))
    by_file = {each.glob: each for each in files}
    groups: dict[str, list[str]] = {}
    for glob, own in tree.globs_for(by_file).items():
        groups.setdefault(_whole_folder(evidence, tree, glob, own) or glob, []).extend(own)
    found = []
    for glob, own in groups.items():
        is_inside = any(glob != g and g[-3:] == "/**" and glob.startswith(g[:-2]) for g in groups)
        if not is_inside:
            best, more = by_file[own[0]], len(own) - 1
            reason = best.reason + (f"; {pluralize(more, 'more file')} like it" if more else "")
            sure = best.sure and not re.search(_TOOLING, best.glob)
            found.append(Suggestion(glob, reason, best.score, sure))
    return [each for n, each in enumerate(found[:_MAX_GLOBS]) if each.is_stated or n < _MAX_GUESSES]


def _likely_files(evidence: Evidence) -> Iterator[Suggestion]:
    """Yield a suggestion for each file, with its path in place of a glob."""
    scores = {match.file: match.score for match in evidence.matches}
    first = [match.file for match in evidence.matches[:3] if match.score >= _MIN_SCORE]
    # A test cites a record because the code under test follows it.
    citing = {file for file in evidence.citing if not is_test_file(file)} or evidence.citing
    for file in citing:
        # Alone, a number may be another project's, or cited in passing.
        agrees = file in evidence.named or file in first
        yield Suggestion(
            file, f"{paths.name_of(file)} cites it", STATED + agrees + scores.get(file, 0), agrees
        )
    for file in evidence.changed - citing:
        yield Suggestion(
            file,
            f"{paths.name_of(file)} is in the uncommitted change",
            STATED + scores.get(file, 0),
        )
    if not re.search(_PROCESS_TITLE, evidence.title):
        guesses = list(_guesses(evidence))
        best = max((each.score for each in guesses), default=0)
        for each in guesses:
            needed = best * _NEAR_BEST ** (2 if each.glob in evidence.named else 1)
            if each.score >= needed and each.glob not in citing | evidence.changed:
                yield each


def _guesses(evidence: Evidence) -> Iterator[Suggestion]:
    """Yield the files that the note names, or that have its words."""
    matches, query = evidence.matches, evidence.query
    # Any text shares some words with code. One about code also shares names with it.
    is_about_code = any(m.title_terms or len(_identifiers(query, m)) > 1 for m in matches[:3])
    for match in matches:
        name = paths.name_of(match.file)
        score = match.score + _NEIGHBOUR_WEIGHT * _neighbours_score(match, matches)
        if match.file in evidence.named:
            score = max(score * _NAMED_BOOST, _MIN_SCORE)
            yield Suggestion(match.file, f"it names {name}", score, _is_sure(evidence, match))
        elif is_about_code and match.score >= _MIN_SCORE:
            yield Suggestion(match.file, f"{name} has {_shared_words(query, match)}", score)
    for file in evidence.named - {match.file for match in matches}:
        yield Suggestion(file, f"it names {paths.name_of(file)}", _MIN_SCORE)


def _neighbours_score(match: Match, matches: list[Match]) -> float:
    """Return the scores of the two best other matches in the same folder."""
    folder = paths.folder_of(match.file)
    others = (each for each in matches[:_LEADING] if each is not match)
    return sum([each.score for each in others if paths.folder_of(each.file) == folder][:2])


def _is_sure(evidence: Evidence, match: Match) -> bool:
    """Whether a named file is also the best by far, with a word of the title in its path."""
    folder = paths.folder_of(match.file)
    rivals = (each.score for each in evidence.matches if paths.folder_of(each.file) != folder)
    return (
        match is evidence.matches[0]
        and match.score >= max(_SURE_SCORE, _SURE_LEAD * next(rivals, 0))
        and bool(match.title_terms)
        and not match.file.endswith(DATA_SUFFIXES)
        and not evidence.citing
    )


def _identifiers(query: Query, match: Match) -> list[str]:
    # Prose has hyphens too.
    return [term for term in match.identifiers if "-" not in query.spellings[term]]


def _shared_words(query: Query, match: Match) -> str:
    terms = (*match.title_terms, *_identifiers(query, match), *match.terms)
    words = {query.spellings[term].lower(): query.spellings[term] for term in terms}
    # A long word with digits may be a secret.
    shown = [f"`{word}`" for word in words.values() if len(word) < 12 or not re.search(r"\d", word)]
    return f"its words {', '.join(shown[:3])}".strip()


def _whole_folder(evidence: Evidence, tree: CodeTree, glob: str, own: list[str]) -> str | None:
    """Return the glob of a folder that the note names, if its best matches gather there."""
    matches = evidence.matches[:_LEADING]
    leading = [match.file for match in matches if match.score >= matches[0].score / 2]
    for folder in paths.folders_above(own[0]):
        if tree.is_wide(len(tree.below(folder))):
            break
        name = {term for term in count_terms(paths.name_of(folder)) if "_" not in term}
        is_named = folder in evidence.folders or (name and name <= evidence.query.title)
        inside = sum(paths.is_within(file, folder) for file in leading)
        if is_named and inside >= 3 and glob.startswith(folder_glob(folder)[:-2]):
            return folder_glob(folder)
    return None
