"""Add globs to a note's `governs` field."""

import os
from collections.abc import Mapping, Sequence

from kmgen.authoring.create import apply_checked, require_editable
from kmgen.authoring.list_fields import key_for
from kmgen.codelinks.dead_globs import dead_globs
from kmgen.codelinks.glob_parts import for_path
from kmgen.core import paths
from kmgen.core.edit import Content, Edit, modify
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.notes.front_matter_edit import add_to_list
from kmgen.notes.note import Note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


def govern(workspace: Workspace, name: str, given: Sequence[str], warn: Warn) -> dict[str, Content]:
    """Add the globs and return the changed files. With no globs, add an empty list."""
    globs = [as_glob(workspace, each) for each in given]
    with writer.writing(workspace):
        graph = Graph.load(workspace)
        changes = apply_checked(graph, [_add_globs(graph, find_note(graph, name), globs)], warn)
        if changes:
            changes |= update.rebuild(workspace, warn)
    for glob in dead_globs(workspace, graph.snapshot, globs):
        warn(f"`{glob}` matches no file yet. Globs start at the repo's root, as in .gitignore.")
    return changes


def govern_each(
    workspace: Workspace, chosen: Mapping[str, Sequence[str]], warn: Warn
) -> dict[str, Content]:
    """Add globs to the notes at these paths, and warn of any that can't be edited.

    Generated text is left for the caller to update, as a review saves after each answer.
    """
    with writer.writing(workspace):
        graph, edits = Graph.load(workspace), []
        for path, globs in chosen.items():
            try:
                note = find_note(graph, path)
                require_editable(note, "Add `governs`")
                edits.append(_add_globs(graph, note, globs))
            except KmgenError as error:
                warn(str(error))
        _, safe = writer.prepare(workspace, edits, on_refusal=warn)
        return apply_checked(graph, [edit for edit in edits if edit.path in safe], warn)


def _add_globs(graph: Graph, note: Note, globs: Sequence[str]) -> Edit:
    # `governs` overrides `affects` and `scope`, so their globs are copied to it.
    wanted = [*(note.governs or ()), *globs]
    return modify(
        note.path, lambda data: add_to_list(data, key_for(graph, data, "governs"), wanted)
    )


def as_glob(workspace: Workspace, given: str) -> str:
    """Return a glob as typed, or an existing path as a glob relative to the repo's root."""
    glob = given.strip()
    from_root = not os.path.isabs(glob) and os.path.lexists(workspace.absolute(glob))
    typed = os.path.join(workspace.root, workspace.start, glob)
    if glob and os.path.lexists(typed):
        path = workspace.path_of(glob)
        if path and paths.is_within(path, "") and not (from_root and path != paths.join("", glob)):
            glob = for_path(f"{path}/") + "**" if os.path.isdir(typed) else for_path(path)
    if glob.strip("!./") == "" or ".." in glob.split("/") or not glob.isprintable():
        raise KmgenError(
            f"'{given}' is not a valid glob for this project. "
            'Give one from the repo\'s root, such as "src/queue/**", or "**" for everything.'
        )
    return glob
