"""Find the notes that a new one should probably link."""

from collections.abc import Sequence

from kmgen.core.globs import Globs
from kmgen.graph.graph import Graph
from kmgen.search.search import is_strong, search
from kmgen.search.words import keyword_stems

_MAX_HINTS = 3
_MAX_CHARACTERS = 2000
_KINDS = ("adr", "lesson", "concept")


def notes_to_link(graph: Graph, path: str, text: str, files: Sequence[str] = ()) -> dict[str, str]:
    """Map notes in force to the reason for linking each. `files` is the code behind the note."""
    if (new := graph.notes.get(path)) is None:
        return {}
    linked = {path, *(edge.target for edge in graph.edges_from(new))}
    others = {
        each: note
        for each, note in graph.shared.items()
        if each not in linked and note.kind in _KINDS and graph.in_force(note)
    }
    if not others:
        return {}
    hits = search([graph.workspace], new.title, kinds=_KINDS, shared_only=True).hits
    in_title = keyword_stems(new.title)
    in_text = keyword_stems(f"{new.title} {text[:_MAX_CHARACTERS]}")
    # A short title's words are somewhere in most long records, so the titles must overlap too.
    reasons = {
        hit.note.path: "has a similar title"
        for hit in hits
        if hit.note.path in others
        and in_title & keyword_stems(hit.title)
        and is_strong(hit, new.title)
    }
    for each, note in others.items():
        if len(words := keyword_stems(note.title)) > 1 and words <= in_text:
            reasons.setdefault(each, "is about something that the text mentions")
    governing = {}
    for each, note in others.items():
        globs = Globs(note.governs or ())
        if code := next(filter(globs.matches, [*files, *(new.governs or ())]), None):
            governing[each] = globs.matching(code) or "", f"governs {code}"
    # A longer glob is usually a narrower one. Notes with both reasons come first.
    for each in sorted(governing, key=lambda each: -len(governing[each][0])):
        reasons[each] = governing[each][1]
    both = governing.keys() & {hit.note.path for hit in hits}
    return dict(sorted(reasons.items(), key=lambda pair: pair[0] not in both)[:_MAX_HINTS])
