"""Choose a new note's folder and file name, following the existing notes."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.git.snapshot import folders_of
from kmgen.graph.graph import Graph
from kmgen.graph.sequences import listing_folder
from kmgen.notes import names
from kmgen.notes.note import Note
from kmgen.workspace import nearest

FOLDERS = {
    "adr": "decisions",
    "lesson": "lessons-learned",
    "concept": "concepts",
    "session": "sessions",
}
_DEFAULT_PATTERNS = {"adr": "ADR-{number:03}-{slug}", "session": "{date}-{slug}"}
_MAX_NAME_BYTES = 200
_UNSAFE_IN_NAME = r'[<>:"/\\|?*#^\[\]\x00-\x1f]'


class NamingStyle(NamedTuple):
    pattern: str
    """A format string with the placeholders that `stem` fills in."""
    example: Note | None
    """The latest note named this way."""

    @property
    def is_numbered(self) -> bool:
        return "{number" in self.pattern

    def file(self, stem: str) -> str:
        """Return the file name, inside a new folder if each existing record has its own."""
        if not (self.example and _has_own_folder(self.example)):
            return f"{stem}.md"
        inner = paths.stem_of(self.example.path)
        return f"{stem}/{inner if inner.lower() in ('readme', 'index') else stem}.md"

    def stem(self, title: str, date: str, number: int | None) -> str:
        slug = names.slugify(title) or "note"
        safe_title = " ".join(re.sub(_UNSAFE_IN_NAME, " ", title).split()).rstrip(".")
        capitalised = [word.capitalize() for word in slug.split("-")]
        stem = self.pattern.format(
            number=number,
            date=date,
            compact_date=date.replace("-", ""),
            month=date[:4] + date[5:7],
            slug=slug,
            title=safe_title[:80].strip() or slug,
            words="_".join(capitalised),
            camel="".join(capitalised),
        )
        return stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")


def folder_for(graph: Graph, kind: str, category: str | None, date: str) -> str:
    """Return the folder for a new note of this kind and category."""
    base = _kind_folder(graph, kind)
    if category is None:
        if kind == "session":
            return paths.join(base, date[:7])
        flat = any(n.kind == kind and paths.folder_of(n.path) == base for n in graph.notes.values())
        return paths.join(base, "general") if kind == "lesson" and not flat else base
    parts = category.replace("\\", "/").rstrip("/").split("/")
    if not all(map(names.slugify, parts)):
        raise KmgenError(
            f"'{category}' can't be a category. Give a plain name, such as `debugging`."
        )
    # Folders that differ only in case are one folder on Windows and macOS.
    existing = {each.casefold(): each for each in folders_of(graph.snapshot.listing.versions)}
    for part in parts:
        typed, slug = (paths.join(base, name) for name in (part, names.slugify(part)))
        known = existing.get(typed.casefold()) or existing.get(slug.casefold(), slug)
        base = typed if graph.snapshot.exists(typed) else known
    return base


def _collection_for(graph: Graph, kind: str) -> str:
    """Return the home collection, or for an ADR the nearest one that has decisions."""
    workspace = graph.workspace
    if kind != "adr" or len(workspace.dirs) == 1:
        return workspace.home.dir
    here = workspace.path_of(".")
    used = {n.collection for n in graph.notes.values() if n.kind == kind}
    having = [
        each
        for each in workspace.dirs
        if each in used or names.kind_of_folder(each) == kind
        if not nearest.is_for_proposals(each) or paths.is_within(here, each)
    ]
    found = next(iter(nearest.search_order(having, here)), having[:1] if len(having) == 1 else [])
    if not found and workspace.home.dir in having:
        listed = "".join(f"\n  {workspace.display_path(each)}" for each in having)
        raise KmgenError(f"Choose a folder with --dir, or run this from its package:{listed}")
    return found[0] if found else workspace.home.dir


def _kind_folder(graph: Graph, kind: str) -> str:
    """Return the shallowest folder that is named for the kind or contains notes of it."""
    root = _collection_for(graph, kind)
    notes = (n for n in graph.notes.values() if n.kind == kind and n.collection == root)
    folders = Counter(listing_folder(note.path) for note in notes)
    named = {_named_ancestor(folder, kind, root) for folder in [*folders, root]} - {None}
    usual = paths.join(root, FOLDERS[kind])
    if usual in named or not (named or folders):
        return usual
    candidates = [each for each in named if each is not None] or list(folders)
    holding = [each for each in candidates if each in folders] or candidates
    if kind == "adr" and folders and not any(each in folders for each in candidates):
        filed = any(names.status_of_folder(f"{folder}/", root) for folder in folders)
        holding = candidates if len(folders) > 1 or filed else list(folders)
    return min(holding, key=lambda folder: (folder.count("/"), -folders[folder], folder))


def _named_ancestor(folder: str, kind: str, root: str) -> str | None:
    while paths.is_within(folder, root) and folder:
        is_lessons = kind == "lesson" and folder == root and names.suggests_lessons(folder)
        if is_lessons or names.kind_of_folder(paths.name_of(folder)) == kind:
            return folder
        folder = paths.folder_of(folder)
    return None


def style_for(graph: Graph, kind: str, folder: str) -> NamingStyle:
    """Return the most common naming style in the folder, or else in its collection."""
    root = graph.workspace.collection_of(folder).dir
    notes = [n for n in graph.notes.values() if n.kind == kind and n.collection == root]
    nearby = [note for note in notes if listing_folder(note.path) == folder] or notes
    # A single page above the record folders does not set a convention.
    if (
        kind == "adr"
        and len(nearby) == 1
        and not re.search("number|date|month", _pattern_of(nearby[0]))
    ):
        nearby = notes
    by_pattern: dict[str, list[Note]] = {}
    for note in nearby[-200:]:
        by_pattern.setdefault(_pattern_of(note), []).append(note)
    if not by_pattern:
        return NamingStyle(_DEFAULT_PATTERNS.get(kind, "{slug}"), None)
    pattern = max(by_pattern, key=lambda each: (len(by_pattern[each]), each == "{slug}"))
    alike = by_pattern[pattern]
    flat = [note for note in alike if not _has_own_folder(note)]
    usual = flat if 2 * len(flat) >= len(alike) else list(filter(_has_own_folder, alike))
    return NamingStyle(pattern, max(usual, key=lambda n: (n.number or 0, n.recency, n.path)))


def _has_own_folder(note: Note) -> bool:
    return note.kind == "adr" and listing_folder(note.path) != paths.folder_of(note.path)


def _pattern_of(note: Note) -> str:
    stem = names.naming_stem(note.path)
    name = names.read_name(stem)
    lead = stem[: len(stem) - len(name.slug)].replace("{", "{{").replace("}", "}}")
    rest = "{title}" if " " in name.slug else "{slug}" if name.slug else ""
    if name.date:
        return (
            re.sub(r"\d{8,}", "{compact_date}", re.sub(r"\d{4}\D\d\d\D\d\d", "{date}", lead)) + rest
        )
    if name.number is not None and note.kind == "adr":
        start, end = name.digits
        width = end - start if stem[start] == "0" or end - start > 2 else 1
        if rest and end == len(lead):
            # With nothing after the number, only a capital letter separates the words from it.
            rest = "{camel}" if re.match("[A-Z][a-z]", name.slug) else f"-{rest}"
        return f"{lead[:start]}{{number:0{width}}}{lead[end:]}{rest}"
    if monthly := re.match(r"20[12]\d[01]\d([-_])", stem):
        return f"{{month}}{monthly[1]}{rest}"
    if stem.startswith("Lessons_Learned_"):
        return "Lessons_Learned_{words}"
    return (lead if name.number is None else "") + (rest or "{slug}")


class FreeStems:
    """Hands out file stems that no file in the notes folders has, so no wikilink is ambiguous."""

    def __init__(self, graph: Graph) -> None:
        self._taken = {paths.stem_of(path).casefold() for path in graph.snapshot.listing.versions}

    def take(self, wanted: str) -> str:
        stem, count = wanted, 1
        while stem.casefold() in self._taken:
            count += 1
            stem = f"{wanted}-{count}"
        self._taken.add(stem.casefold())
        return stem


def free_number(graph: Graph, folder: str, prefix: str, elsewhere: Iterable[str]) -> int:
    """Return the next number in the sequence, counting the paths on other branches."""
    sequences = graph.sequences
    collection = graph.workspace.collection_of(folder).dir
    sequence = sequences.at(collection, folder, prefix)
    taken = [n for n, notes in sequences.by_number.items() if sequence in map(sequences.of, notes)]
    for path in set(elsewhere) - graph.documents.keys():
        name = names.read_name(names.naming_stem(path))
        is_adr = name.says_adr or names.kind_of_folder(paths.folder_of(path)) == "adr"
        if name.number is None or names.is_template_name(name):
            continue
        root, listed_in = graph.workspace.collection_of(path).dir, listing_folder(path)
        is_record = is_adr or listed_in == folder
        if is_record and sequences.at(root, listed_in, name.prefix) == sequence:
            taken.append(name.number)
    return max(taken, default=0) + 1
