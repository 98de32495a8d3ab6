"""The notes that match a plan given in words."""

from typing import NamedTuple

from kmgen.brief.catalog import Card, Catalog
from kmgen.brief.leads import PLANNED, Lead
from kmgen.brief.model import BriefWarning
from kmgen.brief.warnings import CONTRADICTS
from kmgen.codelinks.stems import stems
from kmgen.search.search import search
from kmgen.search.words import telling_words
from kmgen.workspace.workspace import Workspace

_HITS, _MOST_NOTES = 30, 8
_RELATED, _NAMED, _CLOSE, _RESTATED = 0.3, 0.5, 0.6, 0.75
_LEAST_OF_BEST = 0.5
# Any plan, and any decision's title, may hold these.
_FILLER = "add adopt change instead introduce make migrate move new plan replace switch use using"


class _Match(NamedTuple):
    card: Card
    score: float
    coverage: float
    """The share of the plan that the note's text holds."""
    shared: set[str]
    """The words of the plan in the note's title."""
    overlap: float
    """Their share of the plan or of the title, whichever is shorter."""


def match_plan(
    workspace: Workspace, catalog: Catalog, plan: str
) -> tuple[list[Lead], list[BriefWarning]]:
    planned, matches = _subject_words(plan), dict[str, _Match]()
    for hit in search([workspace], plan, limit=_HITS, shared_only=True).hits:
        path = hit.path if workspace.home.name == "project" else workspace.path_of(hit.path)
        if path in catalog and path not in matches:
            title = _subject_words(hit.title)
            overlap = len(title & planned) / (min(len(title), len(planned)) or 1)
            card = catalog.card(path)
            matches[path] = _Match(card, hit.score, hit.coverage, title & planned, overlap)
    related = _related([m for m in matches.values() if m.card.in_force or m.card.successors])
    leads = [
        Lead(card, PLANNED, -place, (), "matches the plan")
        for place, card in enumerate(related[:_MOST_NOTES])
    ]
    decisions = [each for each in matches.values() if each.card.kind == "adr"]
    return leads, [_warning(m.card) for m in decisions if _repeats(m, decisions, len(planned))]


def _related(matches: list[_Match]) -> list[Card]:
    """A long note holds most words somewhere, so it must also come near the best match.

    A long plan is about several things, so a title that it names is enough.
    """
    least = _LEAST_OF_BEST * max((each.score for each in matches), default=0)
    return [
        each.card
        for each in matches
        if each.overlap >= _NAMED
        or (each.score >= least and max(each.coverage, each.overlap) >= _RELATED)
    ]


def _subject_words(text: str) -> set[str]:
    return stems(telling_words(text)) - stems(_FILLER.split())


def _repeats(match: _Match, decisions: list[_Match], plan_size: int) -> bool:
    """Whether the plan proposes what was rejected, and not just something on its subject."""
    if match.card.status != "rejected" or not match.shared:
        return False
    restated = match is decisions[0] and plan_size > 2 and match.coverage >= _RESTATED
    explained = any(each.card.in_force and each.shared >= match.shared for each in decisions)
    return restated or (match.overlap >= _CLOSE and not explained)


def _warning(card: Card) -> BriefWarning:
    message = f"The plan is close to {card.label}, which was rejected. Read why first."
    return BriefWarning(CONTRADICTS, (), card.path, message)
