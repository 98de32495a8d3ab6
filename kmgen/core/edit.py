"""A change to one file, which can be applied to any copy of that file."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.errors import UnsafeEditError
from kmgen.core.limits import MAX_FILE_BYTES

Content = bytes | None
"""A file's bytes, or None where there is no file."""


class Edit(NamedTuple):
    path: str
    change: Callable[[Content], Content]
    """Idempotent. Raises UnsafeEditError if it cannot verify its result."""


def create(path: str, data: bytes) -> Edit:
    """Return an edit that creates a file and refuses to overwrite one."""

    def change(old: Content) -> Content:
        if old not in (None, data):
            raise UnsafeEditError("it already exists")
        return data

    return Edit(path, change)


def create_if_missing(path: str, data: bytes) -> Edit:
    return Edit(path, lambda old: data if old is None else old)


def modify(path: str, change: Callable[[bytes], bytes]) -> Edit:
    """Return an edit that changes a file if it exists."""
    return Edit(path, lambda old: None if old is None else change(old))


def plan(
    edits: Iterable[Edit],
    before: Mapping[str, Content],
    on_refusal: Callable[[str], None] | None = None,
) -> dict[str, Content]:
    """Return the new content of each file that the edits change, without writing anything.

    An unsafe edit raises, unless `on_refusal` is given: then it is reported and skipped.
    """
    after: dict[str, Content] = {}
    for edit in edits:
        try:
            old = after.get(edit.path, before.get(edit.path))
            new = edit.change(old)
            if (
                (name := paths.other_format(edit.path))
                and old is not None
                and new not in (old, None)
            ):
                raise UnsafeEditError(f"kmgen does not write {name}; make the change by hand")
            if len(old or b"") <= MAX_FILE_BYTES < len(new or b""):
                raise UnsafeEditError(f"it would be over the limit of {MAX_FILE_BYTES >> 20} MB")
            after[edit.path] = new
        except UnsafeEditError as error:
            message = f"{edit.path} was left as it is: {error}."
            if on_refusal is None:
                raise UnsafeEditError(message) from None
            on_refusal(message)
    return {path: data for path, data in after.items() if data != before.get(path)}
