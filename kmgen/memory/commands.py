"""Create `MEMORY.md`, and pin or archive notes."""

from kmgen.core.edit import Content, modify
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.generate.blocks import block_edit
from kmgen.generate.provenance import Provenance
from kmgen.git.ignoring import ignored_paths
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.memory import block
from kmgen.memory.ranking import is_superseded, line_for
from kmgen.notes.front_matter_edit import set_fields
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace

_PREAMBLE = """# Memory

<!-- Write outside the block below; `kmgen memory pull` makes draft notes of it. -->
"""


def start(workspace: Workspace, warn: Warn) -> dict[str, Content]:
    """Add the block, creating the file if needed, and return the changed files."""
    path = workspace.home.path(block.FILE)
    with writer.writing(workspace):
        graph = Graph.load(workspace)
        if not graph.members.includes(path) or (
            workspace.repo and ignored_paths(workspace.repo, [path])
        ):
            raise KmgenError(
                f"{workspace.display_path(path)} is ignored by git or excluded in kmgen.toml, "
                "so it would not be kept up to date. Remove it from that list and try again."
            )
        for other in graph.documents:
            if other != path and other.casefold() == path.casefold():
                raise KmgenError(
                    f"{workspace.display_path(other)} would be the same file as {block.FILE} "
                    f"on macOS and Windows. Rename it, to {block.FILE} if it is the memory."
                )
        if workspace.rebuilds_here():
            inner = block.block_text(graph)
        elif block.has_block(graph):
            return {}
        else:
            warn("This team rebuilds on the default branch only, so the block is filled there.")
            inner = block.LAYOUT.render([])
        edit = block_edit(path, block.LAYOUT, inner, _PREAMBLE, Provenance(workspace))
        return writer.apply(workspace, [edit])


def decide(workspace: Workspace, name: str, choice: str, warn: Warn) -> dict[str, Content]:
    """Mark a note `pinned` or `archived`, and bring the block up to date."""
    with writer.writing(workspace):
        graph = Graph.load(workspace)
        note = find_note(graph, name)
        if choice == "pinned":
            _require_pinnable(graph, note)
        edit = modify(note.path, lambda data: set_fields(data, {"memory": choice}))
        changes = writer.apply(workspace, [edit] if note.memory != choice else [])
        graph = graph.after(changes)
        if workspace.rebuilds_here():
            changes |= writer.apply(workspace, block.memory_edits(graph), warn)
    if not block.has_block(graph):
        warn("There is no memory block yet. Make it with `kmgen memory init`.")
    elif choice == "pinned":
        _warn_of_overflow(graph, warn)
    return changes


def _require_pinnable(graph: Graph, note: Note) -> None:
    shown, view = graph.workspace.display_path, graph.view(note)
    if note.editable and not view.shared:
        raise KmgenError(
            f"{shown(note.path)} is a draft or in the inbox, and no block lists those. "
            "Finish it first: remove `draft: true`, and move it out of the inbox."
        )
    if is_superseded(view):
        successors = " or ".join(map(shown, view.current))
        raise KmgenError(
            f"{shown(note.path)} is superseded, so it would mislead. "
            f"Restore {successors or 'its successor'} instead."
        )


def _warn_of_overflow(graph: Graph, warn: Warn) -> None:
    lines = block.block_text(graph).split("\n")
    pinned = (graph.view(note) for note in graph.shared.values() if note.memory == "pinned")
    for view in pinned:
        if not is_superseded(view) and line_for(graph, view) not in lines:
            warn(
                f"{graph.workspace.display_path(view.path)} is pinned, but does not fit. "
                "Archive another pinned note, or raise `memory.budget` in kmgen.toml."
            )
