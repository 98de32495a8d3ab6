"""The block in each folder's README: a line for each subfolder, then a line for each note."""

import marshal
import re
from collections.abc import Iterable, Iterator

from kmgen.core import paths
from kmgen.core.edit import Edit
from kmgen.generate.blocks import Layout, block_edit, is_current
from kmgen.generate.provenance import Provenance
from kmgen.generate.team_index import leaves_to_team
from kmgen.git.snapshot import checksums
from kmgen.graph.graph import Graph
from kmgen.graph.sequences import listing_folder
from kmgen.graph.view import NoteView
from kmgen.notes import markup
from kmgen.notes.note import INDEX

LAYOUT = Layout(
    "index",
    "## In this folder",
    rf"- \[{markup.LABEL}\]\((?!\.\./)[^\s():#]+\.(?i:md|markdown|mdx|rst|adoc|asciidoc)\)"
    r"(?: · \*\*[^*]+\*\*)?(?: · \d{4}-\d\d-\d\d)?(?: ·(?: `[^`]+`)+)?(?: — .+)?",
)
_DIGITS = re.compile(r"(\d+)")
_ACRONYM = r"\b(m?adr|rf[cd]|kep|rca|api)(s?)\b"


def index_edits(graph: Graph) -> Iterator[Edit]:
    for collection in graph.workspace.collections:
        yield from _collection_edits(graph, collection.dir)


def _collection_edits(graph: Graph, root: str) -> Iterator[Edit]:
    readmes = _existing_readmes(graph, root)
    is_wanted = graph.config.indexes and not leaves_to_team(graph, root)
    notes = _notes_by_folder(graph, root) if is_wanted else {}
    subfolders = _subfolder_lines(notes, readmes, root)
    # Rendering every index takes a sixth of a commit at 10,000 notes, so record the current ones.
    cache, current = graph.workspace.cache("current-indexes"), {}
    provenance = Provenance(graph.workspace, graph.snapshot.commit)
    for folder in sorted({*notes, *subfolders, *readmes}):
        path = readmes.get(folder) or paths.join(folder, "README.md")
        readme, views = graph.documents.get(path), notes.get(folder, [])
        lines = sorted(subfolders.get(folder, ()), key=sort_key)
        texts = [*map(graph.block_summary, views)]
        shown = [(v.path, v.code, v.title, v.versioned_status, v.date, v.tags) for v in views]
        inputs = checksums(marshal.dumps((readme and readme.blocks, lines, shown, texts), 2))
        if cache.rows.get(path) == inputs:
            continue
        lines += _note_lines(views, texts, folder)
        inner = LAYOUT.render(lines) if lines else None
        if is_current(readme, LAYOUT, inner):
            current[path] = inputs
        elif _may_write(graph, path):
            heading = markup.escape(folder_heading(folder, graph.config.format))
            yield block_edit(path, LAYOUT, inner, f"# {heading}\n", provenance)
    cache.update(current, graph.documents.__contains__)


def sort_key(line: str) -> tuple[bool, str, str]:
    """Return a line's place in the index from its text alone, for the merge driver."""
    link = re.search(markup.LINK, line)
    if not link:
        return True, "", line
    return not (link[1].endswith("/") and "/" in link[2]), natural_order(link[2]), line


def _may_write(graph: Graph, path: str) -> bool:
    if document := graph.documents.get(path):
        return document.editable and document.role == INDEX
    return graph.members.includes(path) and path not in graph.snapshot.listing.symlinks


def _existing_readmes(graph: Graph, root: str) -> dict[str, str]:
    indexes = [
        path
        for path, document in graph.documents.items()
        if document.role == INDEX and document.collection == root
    ]
    return {
        paths.folder_of(path): path
        for path in reversed(indexes)
        if paths.name_of(path).lower() in ("readme.md", "readme.markdown")
    }


def _notes_by_folder(graph: Graph, root: str) -> dict[str, list[NoteView]]:
    notes: dict[str, list[NoteView]] = {}
    for path, note in graph.shared_views.items():
        if note.collection == root:
            folder = listing_folder(path)
            notes.setdefault(folder if len(folder) >= len(root) else root, []).append(note)
    return notes


def _subfolder_lines(
    folders: Iterable[str], readmes: dict[str, str], root: str
) -> dict[str, set[str]]:
    lines: dict[str, set[str]] = {}
    for folder in folders:
        while folder != root:
            parent, readme = paths.folder_of(folder), readmes.get(folder, f"{folder}/README.md")
            line = "- " + markup.link(f"{paths.name_of(folder)}/", readme, parent)
            lines.setdefault(parent, set()).add(line)
            folder = parent
    return lines


def _note_lines(notes: list[NoteView], texts: list[str], folder: str) -> list[str]:
    addresses = (markup.address(paths.below(note.path, folder)) for note in notes)
    ordered = sorted(
        (natural_order(address), _line(note, address, text))
        for note, address, text in zip(notes, addresses, texts, strict=True)
    )
    return [line for _, line in ordered]


def natural_order(address: str) -> str:
    """Return a sort key that puts 9 before 10."""
    parts = _DIGITS.split(address.lower())
    for index in range(1, len(parts), 2):
        parts[index] = parts[index].zfill(10)
    return "".join(parts)


def _line(note: NoteView, address: str, text: str) -> str:
    line = f"- [{markup.escape(note.label)}]({address})"
    if note.versioned_status:
        line += f" · **{note.versioned_status}**"
    if note.date:
        line += f" · {note.date}"
    if note.tags:
        line += " · " + " ".join(map(markup.code, note.tags))
    return f"{line} — {markup.escape(text)}" if text else line


def folder_heading(folder: str, block_format: int = 2) -> str:
    """Turn a folder name into a heading. A date such as `2026-02` keeps its dash."""
    name = paths.name_of(folder).strip(".") or "knowledge"
    words = " ".join(re.split(r"(?<!\d)[-_ ]+|[-_ ]+(?!\d)", name)).strip() or name
    if block_format > 1:
        words = re.sub(_ACRONYM, lambda found: found[1].upper() + found[2], words)
    return words.upper() if words == "adr" else words[:1].upper() + words[1:]
