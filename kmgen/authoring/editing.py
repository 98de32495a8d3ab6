"""Read and save a note's whole text, for an editor. Bytes outside the edits are kept."""

import difflib
import itertools
import os
import re
from collections.abc import Iterator

from kmgen.authoring.create import apply_checked
from kmgen.authoring.reading import load_with_ignored
from kmgen.core import paths
from kmgen.core.edit import Content, Edit
from kmgen.core.errors import KmgenError, UnsafeEditError, Warn
from kmgen.core.text import CONVERT_FIRST, NotTextError, Splice, decode, verified_splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.graph.store import why_skipped
from kmgen.notes.front_matter_edit import editable_text
from kmgen.workspace.workspace import Workspace


class ChangedOnDiskError(KmgenError):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(f"{path} changed on disk after you opened it, so it was not saved.")
        self.text = text


def require_writable(graph: Graph, path: str) -> bytes:
    """Raise unless the path is a Markdown note in a collection, and return its bytes."""
    if source := graph.workspace.source_of(path):
        raise KmgenError(
            f"{graph.workspace.display_path(path)} is in the read-only source `{source}`. "
            "Edit it in its own repository."
        )
    note = graph.notes.get(path)
    if note is None:
        raise KmgenError(
            f"{path} is not a note in {graph.workspace.display_dirs()}. It may have been moved."
        )
    if name := paths.other_format(path):
        raise KmgenError(f"{path} is {name}, which kmgen does not write. Edit it by hand.")
    refuse_symlinks(graph.workspace, path)
    data = None if why_skipped(note) else graph.snapshot.content(path)
    if data is None or not os.path.isfile(graph.workspace.absolute(path)):
        raise KmgenError(f"{path} can't be read in this clone. See `kmgen check`.")
    return data


def note_text(graph: Graph, path: str) -> str:
    try:
        return decode(require_writable(graph, path)).content
    except NotTextError as error:
        raise KmgenError(f"{path} can't be edited: {error}.") from None


def refuse_symlinks(workspace: Workspace, path: str) -> None:
    """Raise if the path, or a folder between it and its collection, is a symlink."""
    top = workspace.collection_of(path).dir
    while path and path != top:
        if os.path.islink(workspace.absolute(path)):
            raise KmgenError(f"{path} is a symlink, and kmgen does not write through symlinks.")
        path = paths.folder_of(path)


def save_text(workspace: Workspace, path: str, base: str, text: str, warn: Warn) -> bool:
    """Save `text`, provided that the note still says `base`. Return whether the file changed."""

    def change(data: Content) -> Content:
        if data is None:
            raise UnsafeEditError("it was deleted")
        if (current := editable_text(data).content) not in (base, text):
            raise ChangedOnDiskError(workspace.display_path(path), current)
        return with_text(data, text)

    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        require_writable(graph, path)
        return bool(apply_checked(graph, [Edit(path, change)], warn))


def with_text(data: bytes, text: str) -> bytes:
    """Return the file with this text, in its own encoding and with each line's own ending."""
    old = editable_text(data)
    if old.content == text:
        return data
    if re.search("[\0\ud800-\udfff]", text):
        raise UnsafeEditError("the text has a NUL or half of a character; delete it")
    is_uniform = not old.is_legacy and old.content.replace("\n", old.newline) == old.raw
    whole = [Splice(0, len(old.content), text)]
    edited = old.splice(whole if is_uniform else _changed_parts(old.content, text))
    if editable_text(edited).content != text:
        reason = "the text can't be written in the file's encoding and line endings"
        raise UnsafeEditError(CONVERT_FIRST if old.is_legacy else reason)
    return edited


def _changed_parts(old: str, new: str) -> Iterator[Splice]:
    before, after = (re.findall(r".*\n|.+", each) for each in (old, new))
    starts = [0, *itertools.accumulate(map(len, before))]
    opcodes = difflib.SequenceMatcher(None, before, after).get_opcodes()
    for change, first, last, new_first, new_last in opcodes:
        removed, added = before[first:last], after[new_first:new_last]
        if len(removed) != len(added):
            removed, added = ["".join(removed)], ["".join(added)]
        for offset, (one, other) in enumerate(zip(removed, added, strict=True)):
            if change != "equal" and one != other:
                yield verified_splice(old, starts[first + offset], one, other)
