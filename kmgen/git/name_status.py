"""Parse the output of `git diff -z --name-status`, or of `--raw`, which adds blob ids."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class FileChange(NamedTuple):
    status: str
    """Git's status letter, such as `A`, `D`, `M` or `R`."""
    old: str
    new: str
    """The same as `old`, except for a rename or a copy."""
    blob: str = ""
    """The id of the new content. Only `--raw` gives it."""


def parse_name_status(fields: Iterable[str]) -> Iterator[FileChange]:
    """Yield the changes in output that has been split at each NUL."""
    fields = iter(fields)
    for field in fields:
        # `git log` puts a newline between a commit's header and its first change.
        if columns := field.split():
            status, old = columns[-1][0], next(fields)
            new = next(fields) if status in "RC" else old
            yield FileChange(status, old, new, columns[3] if len(columns) > 1 else "")
