"""The `mv` and `renumber` commands. Each applies all of its edits or none."""

import os
import re
from typing import NamedTuple

from kmgen.authoring.create import paths_on_branches, require_editable
from kmgen.authoring.moves import Move, Renumbering
from kmgen.authoring.placement import free_number
from kmgen.core import paths
from kmgen.core.edit import Content
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.git.code_files import lines_matching
from kmgen.git.staging import stage_moves
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.graph.sequences import listing_folder
from kmgen.notes import names
from kmgen.notes.note import Note
from kmgen.notes.reader import read_note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


class Moved(NamedTuple):
    old: str
    new: str
    others: dict[str, Content]
    skipped_links: list[str]


def move_note(workspace: Workspace, name: str, destination: str, warn: Warn) -> Moved:
    with writer.writing(workspace):
        graph = Graph.load(workspace, workspace.work_tree(ignored=True))
        note = _editable(graph, name)
        new = _destination(graph, note, destination)
        after = graph.after({note.path: None, new: graph.snapshot.content(note.path)})
        if new not in after.notes:
            raise KmgenError(f"{new} would not be recognized as a note. Choose another path.")
        number, renumbering = after.notes[new].number, None
        if note.number is not None and number not in (None, note.number):
            _must_be_free(after, after.notes[new])
            renumbering = Renumbering(note.path, note.number, number or 0)
        return _apply_move(graph, note, {note.path: new}, renumbering, warn)


def renumber_note(workspace: Workspace, name: str, number: int | None, warn: Warn) -> Moved:
    with writer.writing(workspace):
        graph = Graph.load(workspace, workspace.work_tree(ignored=True))
        note = _editable(graph, name)
        if note.number is None:
            raise KmgenError(f"{note.path} has no number. To rename it, use `kmgen mv`.")
        if number is None:
            number = free_number(
                graph, listing_folder(note.path), note.prefix, paths_on_branches(workspace)
            )
        if number == note.number:
            raise KmgenError(
                f"{note.path} has the number {number} already. Omit N to pick a free one."
            )
        _must_be_free(graph, note._replace(number=number))
        change = Renumbering(note.path, note.number, number)
        return _apply_move(graph, note, _renumbered_paths(graph, note, change), change, warn)


def _editable(graph: Graph, name: str) -> Note:
    note = find_note(graph, name)
    require_editable(note)
    return note


def _destination(graph: Graph, note: Note, given: str) -> str:
    workspace, portable = graph.workspace, given.replace("\\", "/")
    candidates = (workspace.path_of(given), paths.join("", portable), workspace.home.path(portable))
    inside = [each for each in candidates if paths.is_within(each, workspace.home.dir)]
    if "/" not in portable and paths.is_markdown(portable) and candidates[0] not in inside:
        inside = [paths.join(paths.folder_of(note.path), portable)]
    elif candidates[0] not in inside and os.path.exists(portable.partition("/")[0] or "/"):
        inside = []
    if not inside:
        raise KmgenError(
            f"{given} is outside the notes folder. Give a path under {workspace.home.dir or '.'}/."
        )
    new = inside[0]
    if portable.endswith("/") or os.path.isdir(workspace.absolute(new)):
        return paths.join(new, paths.name_of(note.path))
    return new if paths.is_markdown(new) else f"{new}.md"


def _must_be_free(graph: Graph, note: Note) -> None:
    if duplicates := graph.sequences.duplicates(note):
        raise KmgenError(f"{duplicates[0].path} has the number {note.number}. Choose a free one.")


def _renumbered_paths(graph: Graph, note: Note, change: Renumbering) -> dict[str, str]:
    """Map old paths to new ones. A record that has its own folder moves with the folder."""
    stem = names.naming_stem(note.path)
    name = names.read_name(stem)
    start, end = name.digits
    new_stem = (
        stem if name.number is None else stem[:start] + change.digits(stem[start:end]) + stem[end:]
    )
    home, folder = listing_folder(note.path), paths.folder_of(note.path)
    new_name = paths.name_of(note.path).replace(stem, new_stem)
    if home == folder:
        return {note.path: paths.join(folder, new_name)}
    inside = [path for path in graph.snapshot.listing.versions if paths.is_within(path, folder)]
    moves = {path: paths.join(home, f"{new_stem}/{paths.below(path, folder)}") for path in inside}
    return moves | {note.path: paths.join(home, f"{new_stem}/{new_name}")}


def _apply_move(
    graph: Graph, note: Note, moves: dict[str, str], change: Renumbering | None, warn: Warn
) -> Moved:
    workspace = graph.workspace
    real_moves = {old: new for old, new in moves.items() if old != new}
    for new in real_moves.values() if change else moves.values():
        if os.path.lexists(workspace.absolute(new)):
            raise KmgenError(f"{workspace.display_path(new)} already exists. Choose another path.")
    if too_large := moves.keys() - graph.snapshot.contents(moves).keys():
        raise KmgenError(f"{min(too_large)} is too large for kmgen to move. Use `git mv`.")
    move = Move(graph, moves, change)
    mentions = _mentions_outside(graph, note, change)
    outside = graph.snapshot.contents({path for path, _ in mentions if paths.is_markdown(path)})
    external = [read_note(path, data) for path, data in outside.items()]
    # Outside the notes folder a bare number could mean anything, so update only real links.
    external = [
        each._replace(links=tuple(link for link in each.links if link.place)) for each in external
    ]
    changes = writer.apply(workspace, move.edits(external))
    if workspace.repo and real_moves:
        stage_moves(workspace.repo, real_moves)
    changes |= update.refresh(graph, warn)
    left = [
        f"{path}:{line}: it is outside the notes folder"
        for path, line in _mentions_outside(graph, note, change)
        if path not in changes
    ]
    others = {p: data for p, data in changes.items() if p not in (note.path, moves[note.path])}
    return Moved(note.path, moves[note.path], others, sorted({*move.skipped_links, *left}))


def _mentions_outside(
    graph: Graph, note: Note, change: Renumbering | None
) -> list[tuple[str, int]]:
    if graph.workspace.repo is None:
        return []
    pattern = re.sub(r"[^\w-]", ".{1,9}", names.naming_stem(note.path), flags=re.ASCII)
    pattern = rf"{pattern}(\.[mM][dD]|/README)" + (
        rf"|ADR[-_ ]?0*{change.old}([^0-9]|$)" if change else ""
    )
    found = lines_matching(graph.workspace.repo, pattern)
    return [(path, line) for path, line in found if not graph.members.is_document(path)]
