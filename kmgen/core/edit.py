"""A change to one file, as a value that can be applied to any copy of that file."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kmgen.core.errors import UnsafeEditError

Content = bytes | None
"""A file's bytes, or None where there is no file."""


class Edit(NamedTuple):
    path: str
    change: Callable[[Content], Content]
    """Idempotent. Raises UnsafeEditError when it can't be sure of its result."""


def create(path: str, data: bytes) -> Edit:
    """Write a new file, and never over another."""

    def change(old: Content) -> Content:
        if old not in (None, data):
            raise UnsafeEditError("it already exists, and kmgen overwrites nothing")
        return data

    return Edit(path, change)


def create_if_missing(path: str, data: bytes) -> Edit:
    return Edit(path, lambda old: data if old is None else old)


def modify(path: str, change: Callable[[bytes], bytes]) -> Edit:
    """Change a file where it exists."""
    return Edit(path, lambda old: None if old is None else change(old))


def plan(
    edits: Iterable[Edit],
    before: Mapping[str, Content],
    on_refusal: Callable[[str], None] | None = None,
) -> dict[str, Content]:
    """The new content of each file that the edits change. Nothing is written.

    A refused edit raises, unless `on_refusal` takes its message; then it is left out.
    """
    after: dict[str, Content] = {}
    for edit in edits:
        try:
            after[edit.path] = edit.change(after.get(edit.path, before.get(edit.path)))
        except UnsafeEditError as error:
            message = f"{edit.path} was left as it is: {error}."
            if on_refusal is None:
                raise UnsafeEditError(message) from None
            on_refusal(message)
    return {path: data for path, data in after.items() if data != before.get(path)}
