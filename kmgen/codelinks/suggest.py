"""Globs to offer for a note's `governs`."""

from collections.abc import Collection
from typing import NamedTuple

from kmgen.codelinks.file_kinds import is_source_file
from kmgen.codelinks.glob_parts import for_path
from kmgen.codelinks.inferred import clues_in, infer
from kmgen.codelinks.ledger import LARGEST_LANDING
from kmgen.codelinks.stated import CITES, code_map
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

_MOST_SUGGESTIONS = 5


class Suggestion(NamedTuple):
    glob: str
    reason: str


def globs_for_uncommitted_change(workspace: Workspace) -> list[str]:
    if workspace.repo is None or workspace.home.name != "project":
        return []
    files = _changed_code(workspace, Change.uncommitted(workspace.repo))
    return list(_as_globs(files, workspace.work_tree().all_paths)) if files else []


def globs_for_note(graph: Graph, note: Note) -> list[Suggestion]:
    """Best first, and none for code that the note governs already."""
    if graph.workspace.home.name == "personal":
        return []
    workspace, repo = graph.workspace, graph.workspace.require_repo("Suggesting globs")
    cites = (tie for tie in code_map(graph) if tie.note == note.path and tie.reason == CITES)
    reasons = {tie.code: f"{tie.code} cites it" for tie in cites}
    guesses = infer(workspace, clues_in(graph, [note.path]), refs.commit_of(repo))
    for guess in sorted(guesses, key=lambda each: (-each.signals, each.file)):
        reasons.setdefault(guess.file, f"it {guess.how} {guess.file}")
    change = Change.uncommitted(repo)
    for file in _changed_code(workspace, change) if note.path in change.added else ():
        reasons.setdefault(file, f"{file} is in the uncommitted change")
    governed, present = Globs(note.governs or ()), graph.snapshot.all_paths
    files = [file for file in reasons if file in present and not governed.matches(file)]
    return [Suggestion(glob, reasons[file]) for glob, file in _as_globs(files, present).items()]


def _changed_code(workspace: Workspace, change: Change) -> list[str]:
    """Nothing for a sweeping change, which is about no one thing."""
    written = change.differences[0].written
    outside = (
        p for p in written if not (workspace.home.dir and paths.is_within(p, workspace.home.dir))
    )
    files = sorted(path for path in outside if is_source_file(path) and not path.endswith("/"))
    return files if len(files) <= LARGEST_LANDING else []


def _as_globs(files: list[str], present: Collection[str]) -> dict[str, str]:
    """Each glob with the first file that led to it. A folder stands for most of its files."""
    whole = set()
    for folder in {paths.folder_of(file) for file in files} - {""}:
        start = f"{folder}/"
        chosen = sum(file.startswith(start) for file in files)
        if chosen > 1 and 2 * chosen >= sum(path.startswith(start) for path in present):
            whole.add(folder)
    globs: dict[str, str] = {}
    for file in files:
        above = min((each for each in whole if paths.is_within(file, each)), default=None)
        globs.setdefault(for_path(f"{above}/") + "**" if above else for_path(file), file)
    return dict(list(globs.items())[:_MOST_SUGGESTIONS])
