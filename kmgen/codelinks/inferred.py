"""Guesses at what a note is about. They are right too seldom to speak unasked."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kmgen.codelinks.file_kinds import is_source_file
from kmgen.codelinks.ledger import Ledger, ledger_at
from kmgen.codelinks.named_files import FileFinder, names_in_notes
from kmgen.codelinks.stems import stems
from kmgen.core import paths
from kmgen.notes.dialects.vocabulary import uncamel
from kmgen.notes.note import PATH
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MOST_NOTES_A_LANDING = 2
_PLAIN_WORDS = "with from that this into when over test index main util"


Clues = dict[str, tuple[str, list[str], list[str]] | None]
"""Each note's title, the places that it links to and the names in it; None to make no guess."""


class Guess(NamedTuple):
    note: str
    file: str
    how: str
    """Completes "the note … the file"."""
    signals: int


def clues_in(graph: "Graph", wanted: Collection[str]) -> Clues:
    clues: Clues = dict.fromkeys(graph.notes)
    for path, names in names_in_notes(graph, wanted).items():
        note = graph.notes[path]
        places = [link.place for link in note.links if link.form == PATH and link.place]
        clues[path] = (note.title, places, names)
    return clues


def infer(workspace: Workspace, clues: Clues, head: str | None) -> list[Guess]:
    """One guess for each note and file. With no `head`, from the notes' text alone."""
    if not any(clues.values()):
        return []
    ledger = ledger_at(workspace, workspace.repo, head) if workspace.repo and head else Ledger()
    present = {number: path for path, number in ledger.numbers.items()}

    @cache
    def tells(file: str) -> bool:
        in_graph = workspace.home.dir and paths.is_within(file, workspace.home.dir)
        return not (in_graph or file.startswith("../")) and is_source_file(file)

    today = {old: present[number] for old, number in ledger.former.items() if number in present}
    today.update((path, path) for path in ledger.numbers)
    finder = FileFinder({old: new for old, new in today.items() if tells(new)})
    signs: dict[tuple[str, str], list[tuple[str, bool]]] = {}
    for note, file, how in _named(clues, finder):
        signs.setdefault((note, file), [(how, True)])
    for note, file, is_new in _landed(clues, ledger, present):
        signs.setdefault((note, file), []).append(("landed with", is_new))
    guesses = []
    for (note, file), found in signs.items():
        if (clue := clues[note]) and tells(file) and not ledger.is_busy(file):
            echoed = any(firm for _, firm in found) and _echoes(clue[0], file)
            guesses.append(Guess(note, file, found[0][0], len(found) + echoed))
    return guesses


def _named(clues: Clues, finder: FileFinder) -> Iterator[tuple[str, str, str]]:
    for note, clue in clues.items():
        _, places, names = clue or ("", [], [])
        for place in places:
            yield note, finder.exact(place), "links to"
        for file in filter(None, map(finder.find, names)):
            yield note, file, "names"


def _landed(
    clues: Clues, ledger: Ledger, present: dict[int, str]
) -> Iterator[tuple[str, str, bool]]:
    for _, added, others in ledger.landings:
        notes = [present[number] for number in added if present.get(number) in clues]
        for note in notes if len(notes) <= _MOST_NOTES_A_LANDING else ():
            for number, is_new in others:
                if number in present:
                    yield note, present[number], is_new


def _echoes(title: str, file: str) -> bool:
    """Whether a word of the title is in the file's name."""
    return not _stems(title).isdisjoint(_stems(paths.name_of(file).rsplit(".", 1)[0]))


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{4,}", uncamel(text).lower())
    return stems(set(words).difference(_PLAIN_WORDS.split()))
