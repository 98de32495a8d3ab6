"""Suggest globs for a note's `governs`."""

from collections.abc import Collection
from typing import NamedTuple

from kmgen.codelinks.file_history import MAX_RELATED_FILES
from kmgen.codelinks.file_kinds import in_notes_folder, is_source_file
from kmgen.codelinks.glob_parts import for_path
from kmgen.codelinks.inferred import infer, mentions_in
from kmgen.codelinks.stated import CITES, code_map
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.graph.graph import Graph
from kmgen.notes.note import Note
from kmgen.workspace.collection import PERSONAL, PROJECT
from kmgen.workspace.workspace import Workspace

_MAX_SUGGESTIONS = 5


class Suggestion(NamedTuple):
    glob: str
    reason: str


def globs_for_uncommitted_change(workspace: Workspace) -> list[str]:
    if workspace.repo is None or workspace.home.name != PROJECT:
        return []
    files = _changed_code(workspace, Change.uncommitted(workspace.repo))
    return list(_as_globs(files, workspace.work_tree().all_paths)) if files else []


def globs_for_note(graph: Graph, note: Note) -> list[Suggestion]:
    """Return suggestions, best first, leaving out code that the note already governs."""
    if graph.workspace.home.name == PERSONAL:
        return []
    workspace, repo = graph.workspace, graph.workspace.require_repo("Suggesting globs")
    cites = (link for link in code_map(graph) if link.note == note.path and link.reason == CITES)
    reasons = {link.code: f"{link.code} cites it" for link in cites}
    inferred = infer(workspace, mentions_in(graph, [note.path]), refs.commit_of(repo))
    for link in sorted(inferred, key=lambda each: (-each.signals, each.file)):
        reasons.setdefault(link.file, f"it {link.how} {link.file}")
    change = Change.uncommitted(repo)
    for file in _changed_code(workspace, change) if note.path in change.added else ():
        reasons.setdefault(file, f"{file} is in the uncommitted change")
    governed, present = Globs(note.governs or ()), graph.snapshot.all_paths
    files = [file for file in reasons if file in present and not governed.matches(file)]
    return [Suggestion(glob, reasons[file]) for glob, file in _as_globs(files, present).items()]


def _changed_code(workspace: Workspace, change: Change) -> list[str]:
    """Return the changed source files, or none if the change is too large to have one subject."""
    written = change.differences[0].written
    outside = (path for path in written if not in_notes_folder(workspace, path))
    files = sorted(path for path in outside if is_source_file(path) and not path.endswith("/"))
    return files if len(files) <= MAX_RELATED_FILES else []


def _as_globs(files: list[str], present: Collection[str]) -> dict[str, str]:
    """Map each glob to its first file. A folder replaces its files if half of them are listed."""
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
    return dict(list(globs.items())[:_MAX_SUGGESTIONS])
