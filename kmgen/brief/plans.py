"""Find the notes that match a plan described in words."""

from typing import NamedTuple

from kmgen.brief.candidates import PLANNED, Candidate
from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.render import BriefWarning
from kmgen.brief.warnings import CONTRADICTS
from kmgen.graph.view import NoteView
from kmgen.search.search import search
from kmgen.search.words import keyword_stems
from kmgen.workspace.workspace import Workspace

_HITS, _MAX_NOTES = 30, 8
_RELATED, _NAMED, _CLOSE, _RESTATED = 0.3, 0.5, 0.6, 0.75
_MIN_SHARE_OF_BEST = 0.5
# Words too common in plans and ADR titles to identify a subject.
_FILLER = "add adopt change instead introduce make migrate move new plan replace switch use using"


class _PlanMatch(NamedTuple):
    note: NoteView
    score: float
    coverage: float
    """The share of the plan that the note's text contains."""
    shared: set[str]
    """The words of the plan in the note's title."""
    overlap: float
    """Their share of the plan or of the title, whichever is shorter."""


def match_plan(
    workspace: Workspace, catalog: BriefCatalog, plan: str
) -> tuple[list[Candidate], list[BriefWarning]]:
    """Return the related notes, and a warning for each rejected ADR that the plan repeats."""
    planned, matches = _subject_words(plan), dict[str, _PlanMatch]()
    for hit in search([workspace], plan, limit=_HITS, shared_only=True).hits:
        if hit.note.path in catalog and hit.note.path not in matches:
            title = _subject_words(hit.title)
            overlap = len(title & planned) / (min(len(title), len(planned)) or 1)
            matches[hit.note.path] = _PlanMatch(
                hit.note, hit.score, hit.coverage, title & planned, overlap
            )
    related = _related([m for m in matches.values() if m.note.in_force or m.note.current])
    candidates = [
        Candidate(note, PLANNED, -place, (), "matches the plan")
        for place, note in enumerate(related[:_MAX_NOTES])
    ]
    decisions = [each for each in matches.values() if each.note.kind == "adr"]
    return candidates, [
        _warning(m.note) for m in decisions if _repeats_rejected(m, decisions, len(planned))
    ]


def _related(matches: list[_PlanMatch]) -> list[NoteView]:
    """Keep the notes whose title the plan names, or whose score is near the best.

    Coverage alone is not enough, because a long note contains most words somewhere.
    """
    minimum = _MIN_SHARE_OF_BEST * max((each.score for each in matches), default=0)
    return [
        each.note
        for each in matches
        if each.overlap >= _NAMED
        or (each.score >= minimum and max(each.coverage, each.overlap) >= _RELATED)
    ]


def _subject_words(text: str) -> set[str]:
    return keyword_stems(text) - keyword_stems(_FILLER)


def _repeats_rejected(match: _PlanMatch, decisions: list[_PlanMatch], plan_size: int) -> bool:
    """Return whether the plan proposes a rejected option, rather than sharing its subject."""
    if match.note.status != "rejected" or not match.shared:
        return False
    restated = match is decisions[0] and plan_size > 2 and match.coverage >= _RESTATED
    explained = any(each.note.in_force and each.shared >= match.shared for each in decisions)
    return restated or (match.overlap >= _CLOSE and not explained)


def _warning(note: NoteView) -> BriefWarning:
    message = f"The plan is close to {note.label}, which was rejected. Read why first."
    return BriefWarning(CONTRADICTS, (), note.path, message)
