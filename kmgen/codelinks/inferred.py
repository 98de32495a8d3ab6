"""Infer which code a note is about. Low precision, so the results are shown only on request."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kmgen.codelinks.file_history import FileHistory, file_history_at
from kmgen.codelinks.file_kinds import in_notes_folder, is_source_file
from kmgen.codelinks.named_files import FileFinder, names_in_notes
from kmgen.core import paths
from kmgen.core.stemming import stem
from kmgen.notes.dialects.vocabulary import uncamel
from kmgen.notes.note import PATH
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

_MAX_NOTES_PER_COMMIT = 2
_STOP_WORDS = "with from that this into when over test index main util"


Mentions = dict[str, tuple[str, list[str], list[str]] | None]
"""Each note's title, linked paths and mentioned names. None if nothing is inferred for it."""


class InferredLink(NamedTuple):
    note: str
    file: str
    how: str
    """Completes "the note … the file"."""
    signals: int


def mentions_in(graph: "Graph", wanted: Collection[str]) -> Mentions:
    mentions: Mentions = dict.fromkeys(graph.notes)
    for path, names in names_in_notes(graph, wanted).items():
        note = graph.notes[path]
        places = [link.place for link in note.links if link.form == PATH and link.place]
        mentions[path] = (graph.view(note).title, places, names)
    return mentions


def infer(workspace: Workspace, mentions: Mentions, head: str | None) -> list[InferredLink]:
    """Return at most one link for each note and file. Without `head`, history is not used."""
    if not any(mentions.values()):
        return []
    history = (
        file_history_at(workspace, workspace.repo, head)
        if workspace.repo and head
        else FileHistory()
    )
    present = {number: path for path, number in history.numbers.items()}

    @cache
    def is_code(file: str) -> bool:
        in_notes = in_notes_folder(workspace, file)
        return not (in_notes or file.startswith("../")) and is_source_file(file)

    current = {old: present[number] for old, number in history.former.items() if number in present}
    current.update((path, path) for path in history.numbers)
    finder = FileFinder({old: new for old, new in current.items() if is_code(new)})
    evidence: dict[tuple[str, str], list[tuple[str, bool]]] = {}
    for note, file, how in _named(mentions, finder):
        evidence.setdefault((note, file), [(how, True)])
    for note, file, is_new in _committed_together(mentions, history, present):
        evidence.setdefault((note, file), []).append(("landed with", is_new))
    inferred = []
    for (note, file), found in evidence.items():
        if (mention := mentions[note]) and is_code(file) and not history.changes_often(file):
            title_matches = any(direct for _, direct in found) and _shares_a_word(mention[0], file)
            inferred.append(InferredLink(note, file, found[0][0], len(found) + title_matches))
    return inferred


def _named(mentions: Mentions, finder: FileFinder) -> Iterator[tuple[str, str, str]]:
    for note, mention in mentions.items():
        _, places, names = mention or ("", [], [])
        for place in places:
            yield note, finder.exact(place), "links to"
        for file in filter(None, map(finder.find, names)):
            yield note, file, "names"


def _committed_together(
    mentions: Mentions, history: FileHistory, present: dict[int, str]
) -> Iterator[tuple[str, str, bool]]:
    for _, added, others in history.note_commits:
        notes = [present[number] for number in added if present.get(number) in mentions]
        for note in notes if len(notes) <= _MAX_NOTES_PER_COMMIT else ():
            for number, is_new in others:
                if number in present:
                    yield note, present[number], is_new


def _shares_a_word(title: str, file: str) -> bool:
    """Return whether a word of the title appears in the file's name."""
    return not _stems(title).isdisjoint(_stems(paths.name_of(file).rsplit(".", 1)[0]))


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{4,}", uncamel(text).lower())
    return {stem(word) for word in words if word not in _STOP_WORDS.split()}
