"""The one writer: applies edits to the work tree under a lock, all or nothing."""

import contextlib
import os
import threading
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from kmgen.core import paths
from kmgen.core.edit import Content, Edit, plan
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.core.files import locked, permissions, read_if_present, write_atomically
from kmgen.git.filters import UNCONVERTED, Filters
from kmgen.workspace.workspace import Workspace

_held = threading.local()


@contextlib.contextmanager
def writing(workspace: Workspace) -> Iterator[None]:
    """Hold the write lock. Take it before reading the notes to be changed. May be nested."""
    folder = workspace.cache_folder()
    held: set[str] = _held.__dict__.setdefault("folders", set())
    if folder is None or folder in held:
        yield
        return
    with locked(os.path.join(folder, "lock")):
        held.add(folder)
        try:
            yield
        finally:
            held.discard(folder)


def apply(
    workspace: Workspace,
    edits: Iterable[Edit],
    on_refusal: Callable[[str], None] | None = None,
    moves: Mapping[str, str] = {},
) -> dict[str, Content]:
    """Apply edits to the work tree, and return the new content of each file that changed.

    `moves` maps old paths to new ones, which take over their permissions.
    """
    with writing(workspace):
        before, after = prepare(workspace, edits, on_refusal)
        write(workspace, before, after, moves=moves)
    return after


def prepare(
    workspace: Workspace,
    edits: Iterable[Edit],
    on_refusal: Callable[[str], None] | None = None,
    filters: Filters | None = None,
) -> tuple[dict[str, Content], dict[str, Content]]:
    """Return the current content of the edited files, and the new content of those that change."""
    before: dict[str, Content] = {}
    checked, edits = [], list(edits)
    converted = (filters or Filters(workspace.repo)).of({edit.path for edit in edits})
    for edit in edits:
        try:
            if edit.path not in before:
                before[edit.path] = _read_for_writing(workspace, edit.path)
            checked.append(converted.get(edit.path, UNCONVERTED).on_working_file(edit))
        except UnsafeEditError as error:
            checked.append(Edit(edit.path, _refuse(error)))
    return before, plan(checked, before, on_refusal)


def write(
    workspace: Workspace,
    before: Mapping[str, Content],
    after: Mapping[str, Content],
    recoverable: Container[str] = (),
    moves: Mapping[str, str] = {},
) -> None:
    """Write files, new ones first and deletions last, so that an interruption loses no text.

    `recoverable` files are not flushed to disk, because git can restore them after a power cut.
    """
    done: dict[str, int | None] = {}
    origins = {new: old for old, new in moves.items()}
    try:
        for path in sorted(after, key=lambda each: (after[each] is None, before[each] is not None)):
            if read_if_present(workspace.absolute(path)) != before[path]:
                raise OSError(0, "it changed while kmgen was running")
            mode = permissions(workspace.absolute(origins.get(path, path)))
            _write_file(workspace, path, after[path], mode, durable=path not in recoverable)
            done[path] = mode
    except BaseException as error:
        for undone in reversed(done):
            with contextlib.suppress(OSError):
                _write_file(workspace, undone, before[undone], done[undone])
        if not isinstance(error, OSError):
            raise
        raise KmgenError(
            f"{workspace.display_path(path)} could not be written: {error.strerror}. "
            "Nothing was changed. Fix that and try again."
        ) from None


def _write_file(
    workspace: Workspace, path: str, data: Content, mode: int | None, *, durable: bool = True
) -> None:
    absolute = workspace.absolute(path)
    if data is not None:
        write_atomically(absolute, data, mode=mode, durable=durable)
    elif os.path.lexists(absolute):
        os.unlink(absolute)
        # Remove folders that are now empty, as git does.
        with contextlib.suppress(OSError):
            while (path := paths.folder_of(path)) not in ("", *workspace.dirs):
                os.rmdir(workspace.absolute(path))


def _read_for_writing(workspace: Workspace, path: str) -> Content:
    absolute = workspace.absolute(path)
    if os.path.islink(absolute):
        raise UnsafeEditError("it is a symlink, and kmgen does not write through symlinks")
    bounds = (os.path.realpath(workspace.absolute(each)) for each in ("", *workspace.dirs))
    if not os.path.realpath(absolute).startswith(tuple(os.path.join(each, "") for each in bounds)):
        raise UnsafeEditError("it lies outside the project")
    try:
        return read_if_present(absolute)
    except OSError as error:
        raise UnsafeEditError(f"it can't be opened ({error.strerror})") from None


def _refuse(error: UnsafeEditError) -> Callable[[Content], Content]:
    def change(_: Content) -> Content:
        raise error

    return change
