"""How a note's page words its relations: in banners, in its list of relations and in backlinks."""

import re
from typing import NamedTuple

from kmgen.graph.graph import Edge
from kmgen.graph.view import NoteView
from kmgen.notes.note import AMENDED_BY, AMENDS, SUPERSEDED_BY, SUPERSEDES
from kmgen.site.catalog import Card, SiteCatalog

# Every record of a chain repeats the rest of it, so an endless one would take quadratic space.
_MAX_STEPS = 20
SUCCESSION = (SUPERSEDES, SUPERSEDED_BY, AMENDS, AMENDED_BY)

Sentence = list[str | Card]


class Banner(NamedTuple):
    tone: str
    """The status whose colour it has."""
    lead: str
    parts: Sentence


def banners(catalog: SiteCatalog, view: NoteView) -> list[Banner]:
    """Return what a reader must know before reading the note."""
    found = []
    if view.retired:
        status, successors = catalog.cards[view.path].status, _successors(catalog, view)
        found.append(Banner(status, f"{status.capitalize()}.", _titled_once(successors)))
    amending = catalog.cards_at(() if view.retired else view.amended_by)
    for lead, cards, verb in (
        (
            "Amended.",
            [c for c in amending if c.status != "proposed"],
            "changes a part of this record",
        ),
        (
            "Amendment proposed.",
            [card for card in amending if card.status == "proposed"],
            "would change a part of this record if accepted",
        ),
        (
            "Unconfirmed claim.",
            catalog.cards_at(view.claimed_by),
            "says that it supersedes this record, which does not say so",
        ),
        (
            "Replacement proposed.",
            catalog.cards_at(view.proposed_successors),
            "would supersede this record if accepted",
        ),
    ):
        parts: Sentence = []
        for card in cards:
            parts += [card, f" ({card.status})" * card.retired + f" {verb}. "]
        found += [Banner("proposed", lead, parts)] if parts else []
    return found


def _successors(catalog: SiteCatalog, view: NoteView) -> Sentence:
    direct, current = catalog.cards_at(view.superseded_by), catalog.cards_at(view.current)
    in_force = [card for card in current if card.status != "proposed"]
    parts: Sentence = []
    if direct and direct != in_force:
        parts += ["Replaced by ", *_listed(direct), *_later_steps(catalog, view.path, direct), ". "]
    if in_force:
        return [*parts, "Read ", *_listed(in_force), " instead."]
    if current:
        return [*parts, "No replacement is in force yet."]
    return [*parts, "This note is not in force. It is kept for reference."]


def _later_steps(catalog: SiteCatalog, start: str, direct: list[Card]) -> Sentence:
    """Continue "Replaced by A" with what became of A."""
    graph, pending, last = catalog.graph, list(direct), direct
    seen = {start, *(card.path for card in direct)}
    parts: Sentence = []
    # The list grows during the loop.
    for card in pending:
        if following := catalog.cards_at(graph.superseded_by(graph.notes[card.path])):
            if len(seen) > _MAX_STEPS:
                return [*parts, ", and so on"]
            parts += [", which was"] if last == [card] else [". ", card, " was"]
            parts += [" replaced by ", *_listed(following)]
            pending += [each for each in following if each.path not in seen]
            seen.update(each.path for each in following)
            last = following
    return parts


def _titled_once(parts: Sentence) -> Sentence:
    """Name a record by its number alone after its first mention."""
    return [
        part._replace(title="", label=part.code)
        if isinstance(part, Card) and part.code and part in parts[:at]
        else part
        for at, part in enumerate(parts)
    ]


def _listed(cards: list[Card]) -> Sentence:
    parts: Sentence = []
    for card in cards:
        is_worth_saying = card.status in ("proposed", "rejected", "deprecated")
        parts += [" and ", card, f" ({card.status})" * is_worth_saying]
    return parts[1:]


def relations(catalog: SiteCatalog, view: NoteView, outgoing: list[Edge]) -> dict[str, list[Card]]:
    """Return the related notes, by a phrase whose subject is this note."""
    typed: dict[str, list[str]] = {}
    for path in view.supersedes:
        typed.setdefault(_supersedes(catalog, view.path, path), []).append(path)
    typed["superseded by"] = [*view.superseded_by]
    typed[_amends(catalog, view.path)] = [*view.amends]
    typed["amended by"] = [*view.amended_by]
    for edge in outgoing:
        if edge.link.relation and edge.link.relation not in SUCCESSION:
            typed.setdefault(_in_words(edge.link.relation), []).append(edge.target)
    found = {phrase.capitalize(): catalog.cards_at(paths) for phrase, paths in typed.items()}
    return {phrase: cards for phrase, cards in found.items() if cards}


def backlink_phrase(catalog: SiteCatalog, view: NoteView, edge: Edge) -> str:
    """Return the words after the title of a note that links to `view`. That note is the subject."""
    source, succession = edge.source, catalog.graph.succession
    if view.path in succession.supersedes.get(source, ()):
        return f"{_supersedes(catalog, source, view.path)} this record"
    if view.path in succession.amends.get(source, ()):
        return f"{_amends(catalog, source)} this record"
    if view.path in succession.superseded_by.get(source, ()):
        return "is superseded by this record"
    if view.path in succession.amended_by.get(source, ()):
        return "is amended by this record"
    if not edge.link.relation or edge.link.relation in SUCCESSION:
        return ""
    words = _in_words(edge.link.relation)
    is_verb = re.fullmatch(r".* (?:by|to|on|of|from|with)|\w+s", words)
    return f"{words} this record" if is_verb else f"lists this record under “{words}”"


def _supersedes(catalog: SiteCatalog, new: str, old: str) -> str:
    graph = catalog.graph
    if graph.notes[new].status in ("proposed", "rejected"):
        return "would supersede"
    return "supersedes" if new in graph.superseded_by(graph.notes[old]) else "claims to supersede"


def _amends(catalog: SiteCatalog, new: str) -> str:
    return "would amend" if catalog.cards[new].status in ("proposed", "rejected") else "amends"


def _in_words(relation: str) -> str:
    return relation.replace("-", " ").replace("_", " ")
