"""Choose and order the notes of a brief."""

from collections.abc import Iterable, Iterator

from kmgen.brief.candidates import INFERRED, Candidate
from kmgen.brief.catalog import BriefCatalog

_MAX_INFERRED = 3
_KINDS = ("adr", "lesson", "concept", "note", "session")


def rank(catalog: BriefCatalog, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Return the best candidate for each note: decisions, lessons, then a few inferred ones."""
    current = [each for candidate in candidates for each in _current(catalog, candidate)]
    current.sort(key=lambda each: (each.note.path, each.reason))
    current.sort(key=lambda each: each.note.date or "", reverse=True)
    current.sort(key=lambda each: _sort_key(catalog, each))
    best: dict[str, Candidate] = {}
    for each in current:
        best.setdefault(each.note.path, each)
    inferred = [each for each in best.values() if each.source == INFERRED]
    return [each for each in best.values() if each.source != INFERRED] + inferred[:_MAX_INFERRED]


def _current(catalog: BriefCatalog, candidate: Candidate) -> Iterator[Candidate]:
    """Yield the candidate if its note is in force, or else the note's current successors."""
    if candidate.note.in_force:
        yield candidate
    for path in candidate.note.current:
        # A note with `governs` is never inferred, even through the note that it replaced.
        if candidate.source != INFERRED or catalog.fields(path).governs is None:
            yield candidate._replace(
                note=catalog.view(path),
                reason=f"replaces {candidate.note.label}, which {candidate.reason}",
                closeness=candidate.closeness - 0.5,
            )


def _sort_key(catalog: BriefCatalog, candidate: Candidate) -> tuple[float, ...]:
    note, source, closeness, files, _ = candidate
    kind = _KINDS.index(note.kind)
    if source == INFERRED:
        return True, -closeness, kind
    return False, kind, source, not catalog.fields(note.path).pinned, -closeness, -len(files)
