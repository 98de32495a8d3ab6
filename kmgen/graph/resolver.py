"""Resolving links to their targets."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from kmgen.core import paths
from kmgen.core.config import Config
from kmgen.core.globs import Globs
from kmgen.git.snapshot import Snapshot, folders_of
from kmgen.graph.sequences import Sequences
from kmgen.graph.sites import Sites, from_root, is_route
from kmgen.graph.store import why_skipped
from kmgen.notes.dialects.vocabulary import fold
from kmgen.notes.note import IMAGE, LABEL_PREFIX, NAME, NOTE, NUMBER, PATH, WIKI, Link, Note
from kmgen.notes.references import read_reference
from kmgen.workspace.nearest import with_name

if TYPE_CHECKING:
    from kmgen.graph.antora import Antora

# Relative links that climb out of the repo to these pages work on its host.
_HOST_PAGES = """issues pull pulls wiki commit commits compare tree blob raw releases tags actions
    discussions labels milestone milestones projects security merge_requests -"""


class Target(NamedTuple):
    path: str
    """Any file or folder of the repo. Empty when the link is valid but has no single target."""
    anchor: str = ""


UNDECIDED = Target("")


class NameIndex:
    """Documents by file stem and by title. Each table is built on first use."""

    def __init__(self, documents: dict[str, Note]) -> None:
        self._documents = documents

    def fits(self, documents: dict[str, Note]) -> bool:
        """Whether other documents would give the same tables."""
        return len(documents) == len(self._documents) and all(
            old is new or _names(old) == _names(new)
            for old, new in zip(self._documents.values(), documents.values(), strict=True)
        )

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        return _index_stems(self._documents)

    @cached_property
    def by_title(self) -> dict[str, list[tuple[str, str]]]:
        """The path and anchor of each note or entry."""
        index: dict[str, list[tuple[str, str]]] = {}
        for path, note in self._documents.items():
            if note.role == NOTE:
                index.setdefault(note.title.casefold(), []).append((path, ""))
                for entry in note.entries:
                    index.setdefault(entry.title.casefold(), []).append((path, entry.anchor))
        return index

    @cached_property
    def by_alias(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, note in self._documents.items():
            for alias in {each.casefold() for each in note.aliases}:
                index.setdefault(alias, []).append(path)
        return index


class Resolver:
    def __init__(
        self,
        documents: dict[str, Note],
        snapshot: Snapshot,
        sequences: Callable[[], Sequences],
        names: NameIndex,
        config: Config,
    ) -> None:
        self.sites = Sites(documents, snapshot)
        self._roots, self._ignored = config.links_roots, Globs(config.links_ignore)
        # At format 1 an example keeps its backlink, which older clones would put back.
        self._skips_examples = config.format > 1
        self._documents, self._snapshot = documents, snapshot
        self._sequences, self._names = sequences, names
        self._absolute: dict[tuple[str, str, str], Target | None] = {}
        self._folder_exists = cache(snapshot.exists)
        self._numbered: dict[tuple[str, str, str], Target | None] = {}

    def resolve(self, source: Note, link: Link) -> Target | None:
        """Return a link's target, or None if it is not found."""
        if link.form in (PATH, IMAGE):
            if link.place in self._documents:
                return Target(link.place, link.anchor)
            if link.target.startswith(LABEL_PREFIX):
                return self._by_label(source, link.target.removeprefix(LABEL_PREFIX))
            if link.target[:1] != "/":
                return self._by_path(source, link)
            # A route has many candidates, and the notes of one folder repeat the same routes.
            key = paths.folder_of(source.path), link.target, link.anchor
            if key not in self._absolute:
                self._absolute[key] = self._by_path(source, link)
            return self._absolute[key]
        if link.form == NUMBER:
            found = self._by_number(source, link.target, link.word_before)
            may_be_example = link.quoted_title and self._skips_examples
            note = self._documents.get(found.path) if found and may_be_example else None
            # Quoted with a wholly different title, it is an example or another project's record.
            return None if note and _are_unrelated(note.title, link.quoted_title) else found
        if not link.target:
            return Target(source.path, link.anchor)
        found = self._by_name(source, link)
        return found and Target(found.path, link.anchor or found.anchor)

    def needs_site(self, source: Note, link: Link) -> bool:
        """Whether a link is written by the conventions of the team's site, not as a path."""
        if paths.is_document(link.target) or not self.sites.publishing(source.path):
            return False
        is_absolute = link.target.startswith("/")
        places = _candidate_paths(source, link, ()) if is_absolute else _with_extensions(link.place)
        return not any(map(self._snapshot.exists, places)) and bool(
            self.sites.targets(source, link)
        )

    def with_name(self, name: str) -> list[str]:
        """Return the documents whose path ends in this stem or partial path, in any letter case."""
        return _ending_in(name, self._names.by_stem)

    @cached_property
    def lacks_titles(self) -> bool:
        """Whether a note is locked or not fetched, so that any name may be its title."""
        return any(map(why_skipped, self._documents.values()))

    def titled(self, title: str) -> Target | None:
        return _single_target(
            [Target(*each) for each in self._names.by_title.get(title.casefold(), ())]
        )

    def _by_label(self, source: Note, label: str) -> Target | None:
        """Resolve a label or a heading of this file, else a label that one other file has."""
        if source.has_anchor(label):
            return Target(source.path, label)
        found = self._labelled.get(label, ())
        own = [path for path in found if self._documents[path].collection == source.collection]
        return _single_target([Target(path, label) for path in own or found])

    @cached_property
    def _labelled(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, note in self._documents.items():
            for label in note.labels.split():
                index.setdefault(label, []).append(path)
        return index

    def _by_path(self, source: Note, link: Link) -> Target | None:
        for place in _candidate_paths(source, link, self._roots):
            if place in self._documents or self._exists(place, link):
                record = self._documents.get(f"{place}/README.md")
                return Target(record.path if record and record.role == NOTE else place, link.anchor)
        is_asciidoc = paths.other_format(source.path) == paths.ASCIIDOC
        if is_asciidoc and (moved := self._antora.target(link.place)):
            return Target(moved, link.anchor)
        if self._is_ignored(link):
            return UNDECIDED
        if on_site := self.sites.targets(source, link):
            return _single_target([Target(path, link.anchor) for path in on_site])
        if not link.target.startswith((".", "/")) and self._is_in_vault(source):
            # Obsidian finds a file by the end of its path, in a Markdown link too.
            found = self.with_name(link.target) or _ending_in(link.target, self._others_by_stem)
            return _single_target([Target(path, link.anchor) for path in found])
        if link.place.startswith("../"):
            page = link.place.lstrip("./").partition("/")[0]
            return UNDECIDED if page in _HOST_PAGES.split() else None
        # An absolute URL path that matches no top-level folder points to a published site.
        if link.target.startswith("/") and not paths.is_document(link.target):
            return None if self._snapshot.exists(link.place.partition("/")[0]) else UNDECIDED
        return None

    def _is_in_vault(self, note: Note) -> bool:
        folders = ("", *folders_of([note.path]))
        return any(self._folder_exists(paths.join(each, ".obsidian")) for each in folders)

    @cached_property
    def _antora(self) -> "Antora":
        from kmgen.graph.antora import Antora

        return Antora(self._snapshot)

    def _exists(self, place: str, link: Link) -> bool:
        # Most places that are only guessed lie in folders that don't exist.
        folder = "" if place == link.place else place.rpartition("/")[0]
        return (not folder or self._folder_exists(folder)) and self._snapshot.exists(place)

    def _is_ignored(self, link: Link) -> bool:
        """Whether `[links] ignore` has the target, as it is written or as a repository path."""
        if not self._ignored:
            return False
        page = "/index.html" if is_route(link.target) else ""
        names = (from_root(link.target).rstrip("/"), link.place)
        return any(self._ignored.matches(name + page) for name in names)

    def numbered(self, source: Note, text: str, qualifier: str = "") -> list[Note]:
        """Return the records that `ADR-7` or `NAME:ADR-7` may mean in a note."""
        sequences, (name, _, code) = self._sequences(), text.rpartition(":")
        if not (reference := read_reference(code)):
            return []
        if name:
            return sequences.within(with_name(sequences.dirs, name), *reference)
        return sequences.named(*reference, source, qualifier=qualifier)

    def _by_number(self, source: Note, text: str, qualifier: str = "") -> Target | None:
        # Only a numbered note has a sequence of its own to prefer.
        key = text, qualifier, source.collection if source.number is None else source.path
        if key not in self._numbered:
            found = self.numbered(source, text, qualifier)
            self._numbered[key] = _single_target([Target(note.path) for note in found[:2]])
        return self._numbered[key]

    def _by_name(self, source: Note, link: Link) -> Target | None:
        name, may_be_path, beside = link.target, link.form == NAME, paths.folder_of(source.path)
        is_path = may_be_path or name.startswith(".")
        for folder in (beside, source.collection, "") if is_path else ():
            if (place := paths.join(folder, name.lstrip("/"))) in self._documents:
                return Target(place)
        found = self.with_name(name)
        if not found:
            numbered = self._by_number(source, name) if "adr" in name.lower() else None
            other = numbered or self.titled(name)
            # Don't list the whole repository for words that may be plain prose.
            if other or (may_be_path and not link.definite):
                return other
            found = _ending_in(name, self._others_by_stem)
        if not found and link.form == WIKI:
            # Foam also reads an alias, and a folder's name for its index.
            indexes = (self.with_name(f"{name.rstrip('/')}/{each}") for each in ("index", "readme"))
            found = self._names.by_alias.get(name.casefold()) or next(filter(None, indexes), [])
        if len(found) > 1:
            here = [path for path in found if paths.folder_of(path) == beside]
            own = [path for path in found if paths.is_within(path, source.collection)]
            here = here or (own if len(own) == 1 and own[0] in self._documents else [])
            return Target(here[0]) if here else UNDECIDED
        return Target(found[0]) if found else None

    @cached_property
    def _others_by_stem(self) -> dict[str, list[str]]:
        """Files outside the notes, because wikilinks can point anywhere in an Obsidian vault."""
        return _index_stems(sorted(self._snapshot.all_paths.difference(self._documents)))


def _names(note: Note) -> tuple[object, ...]:
    return note.path, note.role, note.title, note.entries, note.aliases


def _are_unrelated(title: str, other: str) -> bool:
    stems = [{word[:4] for word in fold(each).split() if len(word) > 2} for each in (title, other)]
    return stems[0].isdisjoint(stems[1] - {"the", "and", "for", "use", "with", "over"})


def _single_target(found: list[Target]) -> Target | None:
    if len(found) > 1:
        return UNDECIDED
    return found[0] if found else None


def _candidate_paths(source: Note, link: Link, roots: Iterable[str]) -> Iterator[str]:
    """Yield the path as written, then as site generators would read it."""
    bases = [link.place]
    if link.target.startswith("/"):
        for folder in paths.folders_above(source.path):
            bases += [
                paths.join(folder, inner + link.place) for inner in ("", "static/", "public/")
            ]
    elif "." not in paths.name_of(link.target):
        bases.append(paths.join(source.path.rpartition(".")[0], link.target))
    bases += [paths.join(root.strip("/"), from_root(link.target)) for root in roots]
    for base in bases:
        yield from _with_extensions(base)


def _with_extensions(place: str) -> Iterator[str]:
    yield place
    if not paths.is_document(place):
        bare = place.removesuffix(".html")
        yield from (bare + suffix for suffix in paths.DOCUMENT_SUFFIXES)
        if paths.name_of(bare) == "index":
            yield paths.join(paths.folder_of(bare), "README.md")


def _index_stems(files: Iterable[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for path in files:
        stem = path[path.rfind("/") + 1 : -3] if path[-3:] == ".md" else paths.stem_of(path)
        index.setdefault(stem.casefold(), []).append(path)
    return index


def _ending_in(name: str, index: dict[str, list[str]]) -> list[str]:
    found = index.get(paths.stem_of(name).casefold(), [])
    if "/" not in name:
        return found
    folder = "".join(f"/{part}" for part in name.casefold().split("/")[:-1] if part.strip("."))
    return [path for path in found if f"/{paths.folder_of(path)}".casefold().endswith(folder)]
