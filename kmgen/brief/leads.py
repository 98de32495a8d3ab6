"""The reasons that bring a note into a brief."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kmgen.brief.catalog import Card, Catalog
from kmgen.brief.model import some
from kmgen.brief.shelf import Shelf
from kmgen.brief.subject import Subject
from kmgen.codelinks.citations import find_citations, may_cite
from kmgen.codelinks.glob_parts import fixed_names
from kmgen.git import refs
from kmgen.git.snapshot import Snapshot
from kmgen.workspace.workspace import Workspace

# Sources, the most trusted first.
STATED, PLANNED, INFERRED = range(3)
_CITED = 100.0  # Closer than any glob.


class Lead(NamedTuple):
    card: Card
    source: int
    closeness: float
    """Compares leads of one source."""
    files: tuple[str, ...]
    reason: str


def governing(catalog: Catalog, subject: Subject) -> Iterator[Lead]:
    for note, matched in catalog.governing(subject.files).items():
        globs = sorted(set(matched.values()))
        closeness = max(len(fixed_names(glob)) for glob in globs)
        reason = f"governs {some(globs)}"
        yield Lead(catalog.card(note), STATED, closeness, tuple(matched), reason)


def cited(catalog: Catalog, subject: Subject, snapshot: Snapshot) -> Iterator[Lead]:
    places: dict[str, dict[str, int]] = {}
    for file, data in _versions(subject, snapshot):
        for key, line, acknowledges_retirement in find_citations(data):
            if (card := catalog.cited_by(key)) and not (acknowledges_retirement and card.retired):
                places.setdefault(card.path, {}).setdefault(file, line)
    for note, lines in places.items():
        files = tuple(sorted(lines))
        reason = f"is cited in {some([f'{file}:{lines[file]}' for file in files])}"
        yield Lead(catalog.card(note), STATED, _CITED, files, reason)


def _versions(subject: Subject, snapshot: Snapshot) -> Iterator[tuple[str, bytes]]:
    """Each file as it is and, in a change, as it was: the citation may be what was removed."""
    files = may_cite(subject.workspace, subject.files)
    yield from ((file, data) for file, data in snapshot.read(files) if isinstance(data, bytes))
    if subject.is_change and (change := subject.change):
        from kmgen.git.code_files import contents_at

        for parent in change.parents:
            yield from contents_at(change.repo, parent, set(files) - change.added).items()


def inferred(catalog: Catalog, subject: Subject) -> Iterator[Lead]:
    workspace, head = subject.workspace, subject.head
    key = (catalog.version, head, workspace.repo and refs.shallow_edge(workspace.repo))
    guesses = Shelf(workspace, "guesses", key, lambda: _guesses(catalog, workspace, head))
    for file in subject.files:
        for note, how, signals in guesses.get(file) or ():
            yield Lead(catalog.card(note), INFERRED, signals, (file,), f"{how} {file}")


def _guesses(catalog: Catalog, workspace: Workspace, head: str | None) -> dict[str, list[Any]]:
    from kmgen.codelinks.inferred import Clues, clues_in, infer

    def find_clues() -> Clues:
        notes = catalog.graph.shared.values()
        open_ = [note.path for note in notes if note.governs is None and note.kind != "session"]
        return clues_in(catalog.graph, open_)

    # A commit of code changes the guesses, and leaves the clues as they were.
    clues = workspace.cache("clues", catalog.version).get(find_clues)
    rows: dict[str, list[Any]] = {}
    for note, file, how, signals in infer(workspace, clues, head):
        rows.setdefault(file, []).append((note, how, signals))
    return rows
