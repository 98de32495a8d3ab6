"""Turn the new entries of a memory file into draft notes."""

import datetime
import os
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.authoring import placement
from kmgen.authoring.compose import Draft
from kmgen.authoring.create import create_notes
from kmgen.authoring.reading import load_with_ignored
from kmgen.authoring.scaffold import ignore_private_files
from kmgen.checks import engine
from kmgen.checks.scanning import scan_text
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.finding import ERROR, Finding
from kmgen.core.text import truncate
from kmgen.generate import writer
from kmgen.git.ignoring import ignored_paths
from kmgen.graph.graph import Graph
from kmgen.memory.entries import MemoryEntry, new_entries
from kmgen.memory.origin import MemoryFile, read_memory_file, rebase_links
from kmgen.notes.document import Document
from kmgen.notes.names import slugify
from kmgen.sensitive.scanner import find_sensitive, mask
from kmgen.workspace.workspace import Workspace

_MAX_TITLE_LENGTH = 80


class PullResult(NamedTuple):
    created: list[str]
    refusals: list[str]
    """The location of each entry that was not pulled, and the reason."""


def pull(workspace: Workspace, file: str | None, warn: Warn) -> PullResult:
    """Create a draft for each new entry in `file`, by default the notes folder's `MEMORY.md`."""
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        origin = read_memory_file(graph, file)
        entries, refusals = _scan_entries(graph, origin)
        today = datetime.date.today().isoformat()
        folder = placement.folder_for(graph, "lesson", None, today)
        folder = workspace.home.path("inbox") if origin.path is None else folder
        if not graph.members.includes(f"{folder}/draft.md"):
            raise KmgenError(
                f"{workspace.display_path(folder)} is excluded in kmgen.toml, so kmgen could not "
                "track what it has pulled there. Remove it from `exclude` and try again."
            )
        drafts = dict(zip(entries, _drafts(graph, origin, entries, folder), strict=True))
        if drafts and origin.path is None:
            _require_private_inbox(
                workspace, [f"{folder}/{draft.stem}.md" for draft in drafts.values()]
            )
        created = []
        for entry, outcome in _create(workspace, drafts, warn):
            if isinstance(outcome, KmgenError):
                refusals.append(f"{origin.shown}:{entry.line}: not pulled.\n{outcome}")
            else:
                created.append(outcome)
    return PullResult(created, refusals)


def _scan_entries(graph: Graph, origin: MemoryFile) -> tuple[list[MemoryEntry], list[str]]:
    """Return the new entries that pass the scan, and a message for each that does not."""
    pulled = {m for note in graph.notes.values() for m in note.source.rpartition("#")[2].split()}
    entries, refusals = [], []
    found = scan_text(origin.shown, origin.text, graph.config.patterns)
    errors = [each for each in engine.finish(found, graph.config) if each.severity == ERROR]
    document = Document(origin.text)
    # A private key can run on into the next paragraph.
    matches = find_sensitive(origin.text) if errors else []
    ends = {match.line: document.line_of(match.end - 1) for match in matches}
    for entry in new_entries(document, pulled):
        if within := [each for each in errors if _overlaps(each, ends.get(each.line), entry)]:
            refusals += [f"{e.path}:{e.line}: not pulled. [{e.rule}] {e.message}" for e in within]
        else:
            entries.append(entry)
            pulled.update(entry.checksums)
    return entries, list(dict.fromkeys(refusals))


def _overlaps(error: Finding, last_line: int | None, entry: MemoryEntry) -> bool:
    overlaps = error.line <= entry.last_line and entry.line <= (last_line or error.line)
    return overlaps or error.rule == "unreadable-file"


def _drafts(
    graph: Graph, origin: MemoryFile, entries: list[MemoryEntry], folder: str
) -> Iterator[Draft]:
    stems = placement.FreeStems(graph)
    # The path of a file elsewhere would reveal the user's home folder.
    name = mask(origin.path or os.path.basename(origin.shown), graph.config.patterns)
    for entry in entries:
        title = truncate(mask(entry.title, graph.config.patterns), _MAX_TITLE_LENGTH)
        yield Draft(
            "lesson",
            title,
            body=rebase_links(graph, entry.body, origin.path, folder),
            fields={"draft": True, "source": f"{name}#{' '.join(entry.checksums)}"},
            folder=folder,
            stem=stems.take(slugify(title) or "memory"),
        )


def _require_private_inbox(workspace: Workspace, wanted: list[str]) -> None:
    writer.apply(workspace, [ignore_private_files(workspace)])
    inbox = workspace.home.path("inbox")
    exposed = set(wanted) - ignored_paths(workspace.repo, wanted) if workspace.repo else ()
    if exposed or os.path.islink(workspace.absolute(inbox)):
        raise KmgenError(
            f"Git would not ignore new files in {workspace.display_path(inbox)}, so "
            "nothing was pulled. Make it a plain folder, and `/inbox/` the last line of "
            f"{workspace.display_path(workspace.home.path('.gitignore'))}."
        )


def _create(
    workspace: Workspace, drafts: dict[MemoryEntry, Draft], warn: Warn
) -> Iterator[tuple[MemoryEntry, str | KmgenError]]:
    """Create the drafts in one batch. On an error, bisect, so that only bad entries fail."""
    try:
        created = create_notes(workspace, drafts.values(), warn) if drafts else []
    except KmgenError as error:
        pairs, half = list(drafts.items()), len(drafts) // 2
        if half:
            yield from _create(workspace, dict(pairs[:half]), warn)
            yield from _create(workspace, dict(pairs[half:]), warn)
        else:
            yield pairs[0][0], error
    else:
        yield from zip(drafts, created, strict=True)
