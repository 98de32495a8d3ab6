"""What lists and the graph filter by: status, kind, tag, folder, collection and chosen fields."""

from collections.abc import Iterable, Sequence
from typing import Any

from kmgen.core.text import text_or_empty
from kmgen.generate.indexes import natural_order
from kmgen.notes.front_matter import read_front_matter
from kmgen.sensitive.scanner import mask
from kmgen.site.catalog import KIND_NAMES, Card, SiteCatalog

_GROUPS = {"in-force": "In force", "retired": "Retired"}
_STATUS_ORDER = ("accepted", "proposed", "superseded", "deprecated", "rejected", "other")
_BUILT_IN = ("status", "kind", "collection", "category", "tag")
# Parameters that the views' addresses already use.
_TAKEN = (*_BUILT_IN, "q", "search", "sort", "from", "to", "limit", "note", "depth", "hide")

Values = dict[str, list[str]]
"""A note's values for each facet, by the facet's parameter in the address."""


class Facets:
    def __init__(self, catalog: SiteCatalog) -> None:
        self._catalog = catalog
        self._fields = {
            f"field-{field}" if field in _TAKEN else field: field
            for field in catalog.graph.config.site_filters
        }
        self._spellings: dict[tuple[str, str], str] = {}
        self._values = {path: self._read(card) for path, card in catalog.cards.items()}

    def values(self, cards: Iterable[Card]) -> list[Values]:
        return [self._values[card.path] for card in cards]

    def offered(self, cards: Sequence[Card]) -> list[dict[str, Any]]:
        """Return the status, and each other facet that can narrow these notes, with its options."""
        rows, found = self.values(cards), []
        for name in (*_BUILT_IN, *self._fields):
            distinct = {tuple(row.get(name, ())) for row in rows}
            known = {value for values in distinct for value in values}
            if name == "status":
                options = _status_options(cards, known)
            else:
                labels = KIND_NAMES if name == "kind" else {}
                ordered = sorted(sorted(known), key=natural_order) if len(distinct) > 1 else []
                options = [(value, labels.get(value, value), False) for value in ordered]
            if options:
                title = self._fields.get(name, name).replace("_", " ").replace("-", " ")
                found.append({"name": name, "title": title.capitalize(), "options": options})
        return found

    def _read(self, card: Card) -> Values:
        catalog, graph = self._catalog, self._catalog.graph
        note = graph.notes[card.path]
        group = "retired" if card.retired else "in-force" if graph.in_force(note) else ""
        collection = catalog.folders.get(note.collection) if note.collection != catalog.root else ()
        found = {
            "status": [group, card.status, card.status_word.lower()],
            "kind": [card.kind],
            "collection": [collection.title if collection else ""],
            "category": [card.category if card.folder != note.collection else ""],
            "tag": list(card.tags),
        }
        if self._fields:
            root = read_front_matter(text_or_empty(graph.snapshot.content(card.path))).root
            for name, field in self._fields.items():
                node = root.get(field)
                found[name] = [self._shown(name, each.text) for each in node.items] if node else []
        return {
            name: list(dict.fromkeys(filter(None, values)))
            for name, values in found.items()
            if any(values)
        }

    def _shown(self, name: str, text: str) -> str:
        """Return a value masked, and in the first spelling that any note gave it."""
        key = name, text.casefold()
        if key not in self._spellings:
            self._spellings[key] = mask(text, self._catalog.graph.config.patterns)
        return self._spellings[key]


def _status_options(cards: Sequence[Card], known: set[str]) -> list[tuple[str, str, bool]]:
    """Return the value, label and indent of each option. A team's word goes under its status."""
    words: dict[str, set[str]] = {}
    for card in cards:
        if card.status:
            words.setdefault(card.status, set()).add(card.status_word.lower())
    if not words:
        return []
    options = {value: (label, False) for value, label in _GROUPS.items() if value in known}
    for status in sorted(words, key=_STATUS_ORDER.index):
        is_named = status != "other" or status in words[status]
        if is_named:
            options[status] = status.capitalize(), False
        for word in sorted(words[status] - set(_STATUS_ORDER)):
            options.setdefault(word, (word.capitalize(), is_named))
    return [(value, *rest) for value, rest in options.items()]
