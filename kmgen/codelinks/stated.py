"""Explicit code links: a note's `governs`, and code that cites it."""

from typing import NamedTuple

from kmgen.codelinks.citations import all_citations
from kmgen.codelinks.cited_notes import CitedNotes, citation_keys
from kmgen.codelinks.glob_parts import positive
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note

GOVERNS = "governs"
CITES = "cites"


class CodeLink(NamedTuple):
    note: str
    code: str
    """A glob, or the file that cites the note."""
    reason: str
    """GOVERNS or CITES."""


def code_map(graph: Graph) -> list[CodeLink]:
    """Return the explicit links of all shared notes, including retired ones, sorted by code."""
    links = {
        CodeLink(path, glob, GOVERNS)
        for path, note in graph.shared.items()
        for glob in positive(note.governs or ())
    }
    if cited := CitedNotes(citation_keys(graph)):
        for path, citations in all_citations(graph.workspace, graph.snapshot).items():
            notes = (cited.get(each, path) for each in citations)
            links.update(CodeLink(note, path, CITES) for note in notes if note)
    return sorted(links, key=lambda link: (link.code, link.note))


def reminders(graph: Graph, links: list[CodeLink]) -> list[CodeLink]:
    """Drop the citations that say themselves that their record is retired, as a brief does."""
    retired = {x for x in links if x.reason == CITES and graph.is_retired(graph.notes[x.note])}
    if retired:
        cited = CitedNotes(citation_keys(graph))
        retired -= {
            CodeLink(cited.get(each, path), path, CITES)
            for path, citations in all_citations(graph.workspace, graph.snapshot).items()
            for each in citations
            if not each.acknowledges_retirement
        }
    return [link for link in links if link not in retired]


def adrs_without_governs(graph: Graph) -> list[Note]:
    """Return the ADRs in force that lack `governs`. An empty list counts as stated."""
    decisions = (note for note in graph.shared.values() if note.kind == "adr")
    return [note for note in decisions if note.governs is None and graph.in_force(note)]
