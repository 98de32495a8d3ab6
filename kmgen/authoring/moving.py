"""The `mv` and `renumber` commands. Each applies all of its edits or none."""

import os
import re
from typing import NamedTuple

from kmgen.authoring.create import paths_on_branches, refuse_secrets, require_editable
from kmgen.authoring.moves import Move
from kmgen.authoring.placement import free_number
from kmgen.authoring.reading import load_with_ignored
from kmgen.authoring.renumbering import Renumbering
from kmgen.core import paths
from kmgen.core.edit import Content
from kmgen.core.errors import KmgenError, Warn
from kmgen.generate import writer
from kmgen.git.code_files import lines_matching
from kmgen.git.content import TOO_LARGE, Unreadable
from kmgen.git.ignoring import ignored_paths
from kmgen.git.snapshot import folders_of
from kmgen.git.staging import stage_moves, unmerged
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.graph.sequences import listing_folder
from kmgen.notes import names
from kmgen.notes.note import Note
from kmgen.sync import update
from kmgen.workspace.workspace import Workspace


class Moved(NamedTuple):
    old: str
    new: str
    others: dict[str, Content]
    skipped_links: list[str]


def move_note(workspace: Workspace, name: str, destination: str, warn: Warn) -> Moved:
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        note = _editable(graph, name)
        new = _destination(graph, note, destination)
        refuse_secrets(workspace, {"new path": new})  # Links and indexes would repeat it.
        after = graph.after({note.path: None, new: graph.snapshot.content(note.path)})
        if new not in after.notes:
            raise KmgenError(f"{new} would not be recognized as a note. Choose another path.")
        if _is_same_file_in_another_case(workspace, note.path, new):
            # Writing the new name would write the old file, so go by way of a third.
            interim = paths.join(paths.folder_of(new), f"{paths.stem_of(new)}-renaming.md")
            first = move_note(workspace, note.path, interim, warn)
            return move_note(workspace, first.new, new, warn)._replace(old=note.path)
        number, renumbering = after.notes[new].number, None
        if note.number is not None and number not in (None, note.number):
            _must_be_free(after, after.notes[new])
            renumbering = Renumbering(note, number or 0)
        return _apply_move(graph, note, new, renumbering, warn)


def renumber_note(workspace: Workspace, name: str, number: int | None, warn: Warn) -> Moved:
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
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
        change = Renumbering(note, number)
        return _apply_move(graph, note, _renumbered_path(note, change), change, warn)


def _is_same_file_in_another_case(workspace: Workspace, old: str, new: str) -> bool:
    return (
        old != new
        and old.casefold() == new.casefold()
        and paths.folder_of(old) == paths.folder_of(new)
        and os.path.exists(target := workspace.absolute(new))
        and os.path.samefile(workspace.absolute(old), target)
    )


def _editable(graph: Graph, name: str) -> Note:
    note = find_note(graph, name)
    if not paths.other_format(note.path):  # Such a file moves with its bytes unchanged.
        require_editable(note)
    return note


def _destination(graph: Graph, note: Note, given: str) -> str:
    workspace, portable = graph.workspace, given.replace("\\", "/")
    collection = workspace.collection_of(note.path)
    candidates = (workspace.path_of(given), paths.join("", portable), collection.path(portable))
    inside = [each for each in candidates if workspace.holds(each)]
    top = os.path.join(workspace.root, workspace.start, portable.partition("/")[0] or "/")
    own = _own_folder(graph, note)
    is_new_name = paths.is_document(portable) or (
        own and not any(map(graph.snapshot.exists, inside))
    )
    if "/" not in portable and is_new_name and candidates[0] not in inside:
        inside = [paths.join(paths.folder_of(own or note.path), portable)]
    elif candidates[0] not in inside and os.path.exists(top):
        inside = []
    if not inside:
        raise KmgenError(
            f"{given} is outside the notes folder. Give a path under {collection.dir or '.'}/."
        )
    new = inside[0]
    if portable.endswith("/") or os.path.isdir(workspace.absolute(new)):
        return paths.join(new, paths.below(note.path, paths.folder_of(own or note.path)))
    if paths.is_document(new):
        if paths.other_format(new) != paths.other_format(note.path):
            raise KmgenError(f"kmgen does not convert {note.path}. Keep its extension.")
        return new
    suffix = note.path.rpartition(".")[2] if paths.other_format(note.path) else "md"
    return _in_own_folder(note, new) if own else f"{new}.{suffix}"


def _own_folder(graph: Graph, note: Note) -> str | None:
    """Return the folder that belongs to a note such as `0007-x/README.md`."""
    folder = paths.folder_of(note.path)
    if listing_folder(note.path) == folder or folder in graph.workspace.dirs:
        return None
    others = (path for path in graph.notes if path != note.path and paths.is_within(path, folder))
    return folder if note.kind == "adr" or not any(others) else None


def _in_own_folder(note: Note, folder: str) -> str:
    """Return the note's path once its own folder is `folder`."""
    name = paths.name_of(note.path)
    return paths.join(folder, name.replace(names.naming_stem(note.path), paths.name_of(folder)))


def _must_be_free(graph: Graph, note: Note) -> None:
    if duplicates := graph.sequences.duplicates(note):
        raise KmgenError(f"{duplicates[0].path} has the number {note.number}. Choose a free one.")


def _renumbered_path(note: Note, change: Renumbering) -> str:
    stem = names.naming_stem(note.path)
    name = names.read_name(stem)
    start, end = name.digits
    new_stem = (
        stem if name.number is None else stem[:start] + change.digits(stem[start:end]) + stem[end:]
    )
    home, folder = listing_folder(note.path), paths.folder_of(note.path)
    if home == folder:
        return paths.join(folder, paths.name_of(note.path).replace(stem, new_stem))
    return _in_own_folder(note, paths.join(home, new_stem))


def _moved_paths(graph: Graph, note: Note, new: str) -> tuple[dict[str, str], dict[str, str]]:
    """Map old paths to new ones, for files and for folders. A note takes its own folder along."""
    own, new_folder = _own_folder(graph, note), paths.folder_of(new)
    if not own or own == new_folder or listing_folder(new) == new_folder:
        return {note.path: new}, {}
    if paths.is_within(new_folder, own):
        raise KmgenError(f"{own} can't be moved into itself. Choose another path.")
    inside = [path for path in graph.snapshot.listing.versions if paths.is_within(path, own)]
    files, folders = (
        {path: new_folder + path[len(own) :] for path in each if paths.is_within(path, own)}
        for each in (inside, folders_of(inside))
    )
    return files | {note.path: new}, folders


def _apply_move(
    graph: Graph, note: Note, new: str, change: Renumbering | None, warn: Warn
) -> Moved:
    workspace = graph.workspace
    moves, folders = _moved_paths(graph, note, new)
    real_moves = {old: path for old, path in moves.items() if old != path}
    sparse_paths = set(workspace.work_tree().sparse_paths)
    _must_be_movable(graph, real_moves if change else moves, sparse_paths)
    move = Move(graph, moves, folders, change)
    mentions = _mentions_outside(graph, note, change)
    outside = graph.snapshot.contents({path for path, _ in mentions if paths.is_markdown(path)})
    outside = {path: data for path, data in outside.items() if path not in moves}
    changes = writer.apply(workspace, move.edits(outside, sparse_paths), moves=real_moves)
    if workspace.repo and real_moves:
        stage_moves(workspace.repo, real_moves)
    changes |= update.refresh(graph, warn)
    left = [
        f"{path}:{line}: it is outside the notes folder"
        for path, line in set(mentions).intersection(_mentions_outside(graph, note, change))
        if (path, line) not in move.handled_lines
    ]
    if folders and os.path.isdir(workspace.absolute(own := paths.folder_of(note.path))):
        left.append(f"{workspace.display_path(own)}: its symlinks and ignored files were not moved")
    others = {path: data for path, data in changes.items() if path not in (note.path, new)}
    return Moved(note.path, new, others, sorted({*move.skipped_links, *left}))


def _must_be_movable(graph: Graph, moves: dict[str, str], sparse_paths: set[str]) -> None:
    workspace = graph.workspace
    for new in moves.values():
        if os.path.lexists(workspace.absolute(new)) or new in sparse_paths:
            raise KmgenError(f"{workspace.display_path(new)} already exists. Choose another path.")
    if absent := sparse_paths.intersection(moves):
        raise KmgenError(
            f"{min(absent)} is outside the sparse checkout. Add it with `git sparse-checkout add`."
        )
    if conflicted := workspace.repo and unmerged(workspace.repo).intersection(moves):
        raise KmgenError(f"{min(conflicted)} has a conflict. Resolve it and `git add` it first.")
    hidden = [new for old, new in moves.items() if old in graph.snapshot.listing.ignored]
    if exposed := workspace.repo and hidden and set(hidden) - ignored_paths(workspace.repo, hidden):
        raise KmgenError(
            f"git ignores this note, but not {min(exposed)}, so the move would share it. "
            "Ignore the new path too, or `git add -f` the note first."
        )
    graph.snapshot.filters.require_same_storage(moves)
    for path, data in graph.snapshot.read(moves):
        if data == TOO_LARGE:
            raise KmgenError(f"{path} is too large for kmgen to move. Use `git mv`.")
        if isinstance(data, Unreadable):
            raise KmgenError(f"{path} can't be moved. {data.reason}")


def _mentions_outside(
    graph: Graph, note: Note, change: Renumbering | None
) -> list[tuple[str, int]]:
    if graph.workspace.repo is None:
        return []
    stem = re.sub(r"[^\w-]", ".{1,9}", names.naming_stem(note.path), flags=re.ASCII)
    ending = (
        "[/)#]"
        if _own_folder(graph, note)
        else r"\.[mM][dD]|\.markdown|\.rst|\.a(scii)?doc|/README"
    )
    # Sphinx names a page without its extension.
    ending += "|[`>]|$" if paths.other_format(note.path) == paths.RST else ""
    pattern = rf"(^|[^A-Za-z0-9_-]){stem}({ending})"
    pattern += rf"|ADR[-_ ]?0*{note.number}([^0-9]|$)" if change else ""
    found = lines_matching(graph.workspace.repo, pattern)
    return [(path, line) for path, line in found if not graph.members.is_document(path)]
