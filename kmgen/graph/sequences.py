"""Number sequences: which ADRs are numbered together."""

import itertools
import re
from collections.abc import Iterable
from functools import cached_property

from kmgen.core import paths
from kmgen.notes.note import Note
from kmgen.workspace import nearest

SequenceKey = tuple[str, str, str | None]
"""A collection, a prefix, and the folder if it is numbered separately, else None."""

_LANGUAGE = (
    r"(?:\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?"
    r"|[-_](?i:en|de|fr|es|pt|nl|pl|ja|jp|zh|cn|ko|ru)(?:[-_](?i:br|cn|tw|us))?)(?=\.\w+$)"
)
_MAX_DUPLICATES = 20


class Sequences:
    """One sequence for each collection, unless prefixes differ or folders each count from 1."""

    def __init__(self, notes: Iterable[Note], dirs: tuple[str, ...] = ()) -> None:
        self.dirs = dirs
        self.by_number: dict[int, list[Note]] = {}
        for note in notes:
            if note.number is not None:
                self.by_number.setdefault(note.number, []).append(note)
        self._numbered = sorted({n.collection for notes in self.by_number.values() for n in notes})
        self._groups: dict[int, dict[tuple[SequenceKey, str], list[Note]]] = {}
        self._meanings: dict[object, dict[SequenceKey | None, list[Note]]] = {}
        self._separate_folders: dict[tuple[str, str], set[str]] = {}
        for first in (0, 1):
            starts: dict[tuple[str, str], set[str]] = {}
            for note in self.by_number.get(first, ()):
                folder = listing_folder(note.path)
                starts.setdefault((note.collection, note.prefix), set()).add(folder)
            for key, folders in starts.items():
                if len(folders) > 1:
                    self._separate_folders.setdefault(key, set()).update(folders)

    @cached_property
    def _title_prefixes(self) -> set[tuple[str, str]]:
        """Each collection with the prefixes before its titles' own numbers, as in `XEP-0107: X`."""
        return {
            (note.collection, found[1].upper())
            for number, notes in self.by_number.items()
            for note in notes
            if (found := re.match(r"\W*([A-Za-z]{2,6})[-_ #]*(\d{1,6})\b", note.title))
            and int(found[2]) == number
        }

    def of(self, note: Note) -> SequenceKey:
        return self.at(note.collection, listing_folder(note.path), note.prefix)

    def at(self, collection: str, folder: str, prefix: str) -> SequenceKey:
        counting = self._separate_folders.get((collection, prefix), set())
        if not counting:
            return collection, prefix, None
        above = folder
        while above and above not in counting:
            above = paths.folder_of(above)
        # If its siblings are numbered separately, so is a folder whose first record was deleted.
        return collection, prefix, above if above in counting else folder

    def duplicates(self, note: Note) -> list[Note]:
        """Return the first few other records that have this one's number."""
        if note.number is None or self.by_number.get(note.number, [note]) == [note]:
            return []
        if note.number not in self._groups:
            groups = self._groups[note.number] = {}
            for each in self.by_number[note.number]:
                groups.setdefault((self.of(each), _addendum(each)), []).append(each)
        same = self._groups[note.number].get((self.of(note), _addendum(note)), [])
        others = (each for each in same if not is_one_record(note, each))
        return list(itertools.islice(others, _MAX_DUPLICATES))

    def named(
        self, prefix: str, number: int, source: Note | None = None, *, qualifier: str = ""
    ) -> list[Note]:
        """Return the records that `ADR-7` may mean in a note. `qualifier` is the word before it."""
        if chosen := nearest.qualified(self.dirs, qualifier):
            return self.within(chosen, prefix, number, source)
        if source and source.collection in self._numbered:
            return self.within([source.collection], prefix, number, source)
        return self.near(nearest.package_of(source.collection) if source else "", prefix, number)

    def near(self, folder: str, prefix: str, number: int) -> list[Note]:
        """Return the records of this number in the nearest collections that have one."""
        groups = nearest.lookup_order(self._numbered, folder)
        return next(filter(None, (self.within(each, prefix, number) for each in groups)), [])

    def within(
        self, collections: list[str], prefix: str, number: int, source: Note | None = None
    ) -> list[Note]:
        """Return these collections' records of a number, preferring the sequence of `source`."""
        key = tuple(collections), prefix, number
        if key not in self._meanings:
            self._meanings[key] = self._by_sequence(collections, prefix, number)
        meanings = self._meanings[key]
        if len(meanings) > 1 and source and source.number is not None:
            here = self.at(source.collection, listing_folder(source.path), prefix or source.prefix)
            return meanings.get(here, meanings[None])
        return meanings[None]

    def _by_sequence(
        self, collections: list[str], prefix: str, number: int
    ) -> dict[SequenceKey | None, list[Note]]:
        """Return the records of a number under None and, if there are several, by sequence."""
        found = [n for each in collections for n in self._by_collection.get((each, number), ())]
        if prefix:
            exact = [n for n in found if n.prefix == prefix]
            found = exact or [
                n
                for n in found
                if n.prefix.endswith(f"-{prefix}")
                or (not n.prefix and (n.collection, prefix) in self._title_prefixes)
            ]
        groups: dict[SequenceKey | None, list[Note]] = {None: found}
        for note in found if len(found) > 1 else ():
            groups.setdefault(self.of(note), []).append(note)
        return {sequence: _without_translations(notes) for sequence, notes in groups.items()}

    @cached_property
    def _by_collection(self) -> dict[tuple[str, int], list[Note]]:
        index: dict[tuple[str, int], list[Note]] = {}
        for number, notes in self.by_number.items():
            for note in notes:
                index.setdefault((note.collection, number), []).append(note)
        return index


def _without_translations(notes: list[Note]) -> list[Note]:
    if len(notes) > 1 and all(is_one_record(notes[0], each) for each in notes):
        return [min(notes, key=lambda each: len(each.path))]
    return notes


def _addendum(note: Note) -> str:
    """Return the `a` of `ADR-007a` or the `.1` of `0007.1`, which share a number on purpose."""
    found = re.match(rf"\D*0*{note.number}([a-z]|\.\d\d?)[-_. ]", paths.name_of(note.path))
    return found[1] if found else ""


def listing_folder(path: str) -> str:
    """Return the folder that lists a note: one level up for a record with its own folder."""
    folder, _, name = path.rpartition("/")
    own = folder.rpartition("/")[2]
    if own and name.startswith((own, "README", "readme", "index")):
        stem = paths.stem_of(name)
        if stem.lower() in ("readme", "index") or (stem == own and any(map(str.isdigit, own))):
            return paths.folder_of(folder)
    return folder


def record_key(path: str) -> str:
    """Return what a record has in common with its translations."""
    folder = paths.folder_of(path)
    return re.sub(_LANGUAGE, "", path) if listing_folder(path) == folder else folder


def is_one_record(note: Note, other: Note) -> bool:
    """Whether two files are a record and its translation, or share the record's own folder."""
    if re.sub(_LANGUAGE, "", note.path) == re.sub(_LANGUAGE, "", other.path):
        return True
    folder = paths.folder_of(note.path)
    homes = {listing_folder(note.path), listing_folder(other.path)}
    return (
        note.number == other.number and folder == paths.folder_of(other.path) and homes != {folder}
    )
