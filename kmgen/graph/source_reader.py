"""Parse a source's fetched files."""

import os
from typing import Any

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.git.content import stand_in
from kmgen.graph.folder_context import resolve_ambiguities
from kmgen.graph.graph import SourceAwareResolver
from kmgen.graph.resolver import NameIndex
from kmgen.graph.sequences import Sequences
from kmgen.graph.web_addresses import urls_in
from kmgen.notes.note import NOTE, Link, Note
from kmgen.notes.reader import read_note, unreadable_note
from kmgen.notes.references import number_key, short_prefixes
from kmgen.sensitive.scanner import Patterns
from kmgen.workspace.collection import Source
from kmgen.workspace.membership import Membership
from kmgen.workspace.source_files import SourceFiles, read_manifest
from kmgen.workspace.workspace import Workspace


def read_source(source: Source, patterns: Patterns) -> tuple[Any, ...]:
    """Return the fields of `SourceNotes`, with the notes as a list."""
    if (manifest := read_manifest(source.manifest)) is None:
        raise KmgenError(f"The cache of the source {source.name} is damaged. Run `kmgen fetch`.")
    own, files = manifest.workspace(), SourceFiles(os.path.dirname(source.manifest), manifest.files)
    texts = files.contents(filter(Membership(own).is_document, manifest.files))
    documents = resolve_ambiguities(
        {path: read_source_note(path, data, own, patterns) for path, data in texts.items()}
    )
    notes = {
        path: note
        for path, note in documents.items()
        if note.role == NOTE and (is_unread(note) or not note.draft)
    }
    sequences = Sequences(notes.values(), own.dirs)
    resolver = SourceAwareResolver(
        documents, files, lambda: sequences, NameIndex(documents), own.config
    )

    def here(path: str) -> str:
        return f"{source.name}:/{path}".removesuffix("/")

    def moved(note: Note) -> Note:
        # Only links to its own files are kept, so that none can reach a note of this repository.
        links: list[Link] = []
        for link in note.links:
            target = None if resolver.in_source(link) else resolver.resolve(note, link)
            # A file that was not fetched, such as code, may still be on the source's host.
            place = target.path if target and target.path else link.place
            if place and paths.is_within(place, ""):
                links.append(link._replace(place=here(place), definite=False))
        return note._replace(
            collection=here(note.collection),
            path=here(note.path),
            label=note.label if note.number is None else f"{source.name}:{note.label}",
            links=tuple(links),
        )

    return (
        list(map(moved, notes.values())),
        {here(path): blob for path, blob in manifest.files.items()},
        {key: path and here(path) for key, path in _number_keys(sequences).items()},
        {here(path): urls for path in notes if (urls := urls_in(texts[path]))},
        manifest.branch,
    )


def read_source_note(path: str, data: bytes, own: Workspace, patterns: Patterns) -> Note:
    folder = own.collection_of(path).dir
    if unreadable := stand_in(data):
        return unreadable_note(path, unreadable.reason, folder)
    return read_note(path, data, folder, patterns, own.config.words)


def is_unread(note: Note) -> bool:
    """Whether a note is a draft only because its text can't be read. Links to it still hold."""
    return note.draft and any(
        each.rule in ("unreadable-file", "unchecked") for each in note.findings
    )


def _number_keys(sequences: Sequences) -> dict[str, str]:
    """Map each way to write a number to its record, as it would be read at the source's root."""
    keys = {}
    for number, notes in sequences.by_number.items():
        for prefix in {each for note in notes for each in short_prefixes(note.prefix)}:
            found = sequences.near("", prefix, number)
            keys[number_key(prefix, number)] = found[0].path if len(found) == 1 else ""
    return keys
