"""Find and rank the notes that belong in a brief, each with its reason."""

import marshal
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.subject import Subject
from kmgen.codelinks.citations import find_citations, may_cite
from kmgen.codelinks.glob_parts import fixed_names
from kmgen.codelinks.inferred import Mentions, infer, mentions_in
from kmgen.core.paths import name_of
from kmgen.core.terminal import join_some
from kmgen.git import refs
from kmgen.git.code_files import contents_at
from kmgen.git.snapshot import Snapshot
from kmgen.graph.derived import derived
from kmgen.graph.view import NoteView

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

# How a candidate was found, most reliable first.
STATED, PLANNED, INFERRED = range(3)
_CITED = 100.0  # Closer than any glob.
_MAX_INFERRED = 3
_KINDS = ("adr", "lesson", "concept", "note", "session")


class Candidate(NamedTuple):
    note: NoteView
    source: int
    closeness: float
    """Comparable only between candidates from the same source."""
    files: tuple[str, ...]
    reason: str
    short_reason: str = ""
    """Set if `reason` may be long."""


def governing(catalog: BriefCatalog, subject: Subject) -> Iterator[Candidate]:
    """Yield the notes whose `governs` matches one of the subject's files."""
    for path, matched in catalog.governing(subject.files).items():
        globs = sorted(set(matched.values()))
        closeness = max(len(fixed_names(glob)) for glob in globs)
        reason = f"governs {join_some(globs)}"
        yield Candidate(catalog.view(path), STATED, closeness, tuple(matched), reason)


def cited(catalog: BriefCatalog, subject: Subject, snapshot: Snapshot) -> Iterator[Candidate]:
    """Yield the ADRs that the subject's files cite."""
    places: dict[str, dict[str, int]] = {}
    for file, data in _versions(subject, snapshot):
        for each in find_citations(data):
            note = catalog.cited_by(each, file)
            if note and not (each.acknowledges_retirement and note.retired):
                places.setdefault(note.path, {}).setdefault(file, each.line)
    for path, lines in places.items():
        files = tuple(sorted(lines))
        reason = f"is cited in {join_some([f'{file}:{lines[file]}' for file in files])}"
        short = f"cited in {join_some([f'{name_of(file)}:{lines[file]}' for file in files], 1)}"
        yield Candidate(catalog.view(path), STATED, _CITED, files, reason, short)


def _versions(subject: Subject, snapshot: Snapshot) -> Iterator[tuple[str, bytes]]:
    """Yield each file's content, and its old content too, as a change may remove a citation."""
    files = may_cite(subject.workspace, subject.files)
    yield from snapshot.contents(files).items()
    if subject.is_change and (change := subject.change):
        for parent in change.parents:
            yield from contents_at(change.repo, parent, set(files) - change.added).items()


def inferred(catalog: BriefCatalog, subject: Subject) -> Iterator[Candidate]:
    """Yield the notes that mention one of the subject's files, or were committed with one."""
    workspace, snapshot, head = subject.workspace, catalog.snapshot, subject.head

    def links_by_file() -> dict[str, bytes]:
        # Cached separately, because a commit of code changes the links but not the mentions.
        mentions = derived(workspace, snapshot, "mentions", _mentions)
        rows: dict[str, list[tuple[str, str, int]]] = {}
        for note, file, how, signals in infer(workspace, mentions, head):
            rows.setdefault(file, []).append((note, how, signals))
        # Serialised one by one, so that a brief decodes only the files that it asks about.
        return {file: marshal.dumps(links) for file, links in rows.items()}

    shallow = workspace.repo and refs.shallow_boundary(workspace.repo)
    links = workspace.cache("inferred", (catalog.cache_key, head, shallow)).get(links_by_file)
    for file in subject.files:
        for path, how, signals in marshal.loads(links[file]) if file in links else ():
            yield Candidate(catalog.view(path), INFERRED, signals, (file,), f"{how} {file}")


def _mentions(graph: "Graph") -> Mentions:
    notes = graph.shared.values()
    return mentions_in(graph, [n.path for n in notes if n.governs is None and n.kind != "session"])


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
                short_reason=f"replaces {candidate.note.code or candidate.note.title}",
                closeness=candidate.closeness - 0.5,
            )


def _sort_key(catalog: BriefCatalog, candidate: Candidate) -> tuple[float, ...]:
    note, source, closeness, files, *_ = candidate
    kind = _KINDS.index(note.kind)
    if source == INFERRED:
        return True, -closeness, kind
    return False, kind, source, not catalog.fields(note.path).pinned, -closeness, -len(files)
