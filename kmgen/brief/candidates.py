"""Find the notes that may belong in a brief, each with its reason."""

import marshal
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.model import join_some
from kmgen.brief.subject import Subject
from kmgen.codelinks.citations import find_citations, may_cite
from kmgen.codelinks.glob_parts import fixed_names
from kmgen.codelinks.inferred import Mentions, infer, mentions_in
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


class Candidate(NamedTuple):
    note: NoteView
    source: int
    closeness: float
    """Comparable only between candidates from the same source."""
    files: tuple[str, ...]
    reason: str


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
        for key, line, acknowledges_retirement in find_citations(data):
            if (note := catalog.cited_by(key)) and not (acknowledges_retirement and note.retired):
                places.setdefault(note.path, {}).setdefault(file, line)
    for path, lines in places.items():
        files = tuple(sorted(lines))
        reason = f"is cited in {join_some([f'{file}:{lines[file]}' for file in files])}"
        yield Candidate(catalog.view(path), STATED, _CITED, files, reason)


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
