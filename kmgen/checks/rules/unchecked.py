"""A file, a folder or a rule was skipped.

No findings should mean that everything was checked, so kmgen reports whatever it could not check,
with the cause: an encrypted file, a Git LFS pointer, a file that a partial clone lacks, a
submodule, a source that is not fetched, a notes folder that is gone, or reStructuredText or
AsciiDoc without the `formats` extra.

## Example

A note is encrypted with git-crypt, and this clone is locked.

## Fix

Follow the message. If the file need not be checked, add it to `exclude` in `kmgen.toml`. To fail
on anything skipped, set `unchecked = "error"` under `[rules]`.
"""

from collections.abc import Iterator

from kmgen.checks.context import CheckContext
from kmgen.core import paths
from kmgen.core.finding import Finding, unchecked
from kmgen.git.content import SKIPPED
from kmgen.workspace.absent import SUBMODULE, gone_folders, unfetched_sources


def check(context: CheckContext) -> Iterator[Finding]:
    touched = context.change.touched if context.change else frozenset()
    for each in _skipped(context):
        # A change that could not be checked is news, even if its parent could not be either.
        yield each._replace(subject="changed") if each.path in touched else each


def _skipped(context: CheckContext) -> Iterator[Finding]:
    graph, listing = context.graph, context.graph.snapshot.listing
    yield from context.parse_findings("unchecked")
    yield from context.uncheckable_rules()
    yield from (each for each in context.scanned if each.rule == "unchecked")
    for each in context.parse_findings("unreadable-file"):
        if each.cause:  # The scan reports the other files that were skipped.
            skipped = unchecked(each.path, each.message, subject=paths.name_of(each.path))
            yield skipped._replace(cause=each.cause)
    for path in listing.submodules:
        # With the notes at the repository's root, a submodule is just more code.
        if graph.workspace.collection_of(path).dir and graph.members.includes(path):
            yield unchecked(path, SUBMODULE, subject=SKIPPED)
    listed = (listing.versions, listing.submodules)
    empty = [
        folder
        for folder in graph.workspace.dirs
        if not any(paths.is_within(path, folder) for each in listed for path in each)
    ]
    # The parent may lack the folder too, and that must not hide it.
    subject = "changed" if context.change else ""
    for each in (*gone_folders(graph.workspace, empty), *unfetched_sources(graph.workspace)):
        yield each._replace(subject=subject)
