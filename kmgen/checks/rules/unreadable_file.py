"""A file in the notes folder could not be read or scanned.

It is over 5 MB, is not text, cannot be opened, or is a symlink that points outside the repository.
Such a file could hide a secret, so it is always reported. Images, archives and office files are
not scanned, at any size.

Two names that differ only in case are a warning: Windows and macOS can't check out both.

## Example

`knowledge/notes.md` is a symlink to a file in a home folder.

## Fix

Follow the message, or add the file to `exclude` in `kmgen.toml`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.finding import Finding, finding
from kmgen.git.content import SKIPPED
from kmgen.git.snapshot import folders_of


def check(context: CheckContext) -> Iterator[Finding]:
    snapshot = context.graph.snapshot
    # A skipped file is reported as `unchecked`.
    yield from (f for f in context.parse_findings("unreadable-file") if f.subject != SKIPPED)
    yield from (each for each in context.scanned if each.rule == "unreadable-file")
    for path in snapshot.listing.symlinks.intersection(context.files):
        if snapshot.leaves_repo(path):
            message = "This symlink points outside the repository. Replace it with the file."
            yield finding("unreadable-file", path, 1, message)
    yield from _case_collisions(context)


def _case_collisions(context: CheckContext) -> Iterator[Finding]:
    files = context.graph.snapshot.listing.versions
    names = {*files, *folders_of(files)}
    if len(set(map(str.casefold, names))) == len(names):
        return
    first: dict[str, str] = {}
    for name in sorted(names):
        other = first.setdefault(name.casefold(), name)
        if other != name and paths.folder_of(other) == paths.folder_of(name):
            message = (
                f"`{name}` and `{other}` differ only in case, so they are one name on Windows "
                "and macOS. Rename one."
            )
            path = name if name in files else min(p for p in files if paths.is_within(p, name))
            yield finding("unreadable-file", path, 1, message, name, as_warning=True)
