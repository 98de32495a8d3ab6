"""The ties that someone wrote down: a note's `governs`, and code that cites it."""

from typing import NamedTuple

from kmgen.codelinks.citations import all_citations, citation_keys
from kmgen.codelinks.glob_parts import positive
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note

GOVERNS = "governs"
CITES = "cites"


class Tie(NamedTuple):
    note: str
    code: str
    """A glob, or the file that cites the note."""
    reason: str
    """GOVERNS or CITES."""


def code_map(graph: Graph) -> list[Tie]:
    """The stated ties of every shared note, retired ones too, in order of code."""
    ties = {
        Tie(path, glob, GOVERNS)
        for path, note in graph.shared.items()
        for glob in positive(note.governs or ())
    }
    if keys := citation_keys(graph):
        for path, citations in all_citations(graph.workspace, graph.snapshot).items():
            ties.update(Tie(keys[each.key], path, CITES) for each in citations if each.key in keys)
    return sorted(ties, key=lambda tie: (tie.code, tie.note))


def governing_nothing(graph: Graph) -> list[Note]:
    """The decisions in force that have no `governs`. An empty one is an answer."""
    decisions = (note for note in graph.shared.values() if note.kind == "adr")
    return [note for note in decisions if note.governs is None and graph.in_force(note)]
