"""Write a link from one note to another, in the style that the note already uses."""

from kmgen.authoring.reading import parse_note
from kmgen.authoring.relinking import shortest_name
from kmgen.authoring.statuses import set_status, wording_of
from kmgen.core import paths
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, verified_splice
from kmgen.graph.graph import Graph
from kmgen.notes import markup
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    read_statements,
    section_meaning,
)
from kmgen.notes.dialects.status import read_statuses
from kmgen.notes.dialects.vocabulary import EMPTY_VALUES, fold
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import add_to_list, editable_text
from kmgen.notes.note import (
    AMENDED_BY,
    AMENDS,
    NUMBER,
    PATH,
    RELATED,
    SUPERSEDED_BY,
    SUPERSEDES,
    WIKI,
    ConceptEntry,
    Link,
    Note,
)
from kmgen.notes.titles import title_heading

_RELATED_KEYS = {"adr": "related_adrs", "lesson": "related_lessons"}


def add_link(
    graph: Graph, path: str, data: bytes, target: Note, entry: ConceptEntry | None, relation: str
) -> bytes:
    """Add a link to the front matter, or to the text if there is none. Skip an existing link."""
    if _has_link(graph, path, data, target, entry, relation):
        return data
    document = Document(editable_text(data).content)
    link = markup.link(
        _link_text(graph, path, target, entry),
        target.path,
        paths.folder_of(path),
        entry.anchor if entry else "",
    )
    if relation in (SUPERSEDES, SUPERSEDED_BY) and (
        filled := _fill_empty_field(data, document, relation, link)
    ):
        edited = filled
    elif document.front_matter.syntax:
        is_succession = relation in (SUPERSEDES, SUPERSEDED_BY, AMENDS, AMENDED_BY)
        name = _plain_number(graph, path, target) if is_succession and not entry else ""
        if is_succession and not (name or _prefers_wikilinks(graph, target)):
            name = link
        name = name or front_matter_link(graph, path, target, entry)
        edited = _in_front_matter(data, document, name, target, relation)
    else:
        edited = _in_text(data, document, relation, link)
    # A sentence may be read back as a plain link, which is enough unless it retires a record.
    readings = [relation] if relation in (SUPERSEDES, SUPERSEDED_BY) else [relation, RELATED]
    if not any(_has_link(graph, path, edited, target, entry, each) for each in readings):
        raise UnsafeEditError(f"the link to {target.path} can't be added safely; add it by hand")
    return edited


def mark_superseded(graph: Graph, old: Note, data: bytes, new: Note) -> bytes:
    """Set a record's status to superseded, and link its successor."""
    stated = _has_link(graph, old.path, data, new, None, SUPERSEDED_BY)
    document = Document(editable_text(data).content)
    has_field = any(each.field == "superseded_by" for each in read_statements(document))
    text = _link_text(graph, old.path, new)
    link = "" if stated or has_field else markup.link(text, new.path, paths.folder_of(old.path))
    data = set_status(data, "superseded", link, graph.config.words)
    return add_link(graph, old.path, data, new, None, SUPERSEDED_BY)


def front_matter_link(
    graph: Graph, path: str, target: Note, entry: ConceptEntry | None = None
) -> str:
    """Return a wikilink as KMGraph writes it, or a Markdown link if none can name the target."""
    name = shortest_name(graph, target.path)
    name = name and name.rpartition(".")[0]
    if name is None or any(character in name for character in "[]|#"):
        return markup.link(_link_text(graph, path, target), target.path, paths.folder_of(path))
    number = target.label.partition(":")[0] if target.number is not None else ""
    return f"[[{name}{'#' + entry.anchor if entry else ''}{'|' + number if number else ''}]]"


def _link_text(graph: Graph, path: str, target: Note, entry: ConceptEntry | None = None) -> str:
    """Return the target's title, or its file name if a plain file would give the title away."""
    if graph.snapshot.filters.encrypted([path, target.path]) == {target.path}:
        return paths.stem_of(target.path)
    return entry.title if entry else target.label


def _prefers_wikilinks(graph: Graph, target: Note) -> bool:
    """Whether most of a folder's notes with links use wikilinks. A stray one sets no style."""
    notes = [note for note in graph.notes.values() if note.collection == target.collection]
    with_wikilinks = sum(any(link.form == WIKI for link in note.links) for note in notes)
    with_others = sum(
        any(x.form == PATH or (x.form == NUMBER and x.qualifier is not None) for x in note.links)
        and not any(x.form == WIKI for x in note.links)
        for note in notes
    )
    return with_wikilinks >= with_others


def _plain_number(graph: Graph, path: str, target: Note) -> str:
    """Return the target's number as the folder writes it, unless the folder prefers wikilinks."""
    code = graph.view(target).code
    notes = [note for note in graph.notes.values() if note.collection == target.collection]
    links = [link for note in notes for link in note.links]
    if not code or path not in graph.notes or _prefers_wikilinks(graph, target):
        return ""
    stated = [x.target for x in links if x.form == NUMBER and x.qualifier is not None]
    name = code.rpartition("-")[2] if stated and stated[0].isdigit() else code
    found = graph.resolve(graph.notes[path], Link(NUMBER, name, "", "", "", 0, -1, -1))
    return name if found and found.path == target.path else ""


def _has_link(
    graph: Graph, path: str, data: bytes, target: Note, entry: ConceptEntry | None, relation: str
) -> bool:
    note = parse_note(graph, path, data)
    return any(
        relation in (link.relation, link.scope, RELATED)
        and (found := graph.resolve(note, link))
        and found.path == target.path
        and (entry is None or found.anchor in (entry.anchor, entry.title))
        and (link.definite or relation != RELATED)
        for link in note.links
    )


def _in_front_matter(
    data: bytes, document: Document, name: str, target: Note, relation: str
) -> bytes:
    if relation == RELATED:
        return add_to_list(data, _RELATED_KEYS.get(target.kind, "related_docs"), [name])
    key = relation.replace("-", "_")
    root = document.front_matter.root
    has_own_key = relation in (SUPERSEDES, SUPERSEDED_BY, AMENDS, AMENDED_BY)
    if has_own_key and (root.get(key) or not root.get("relations")):
        return add_to_list(data, key, [name])
    return add_to_list(data, "relations", [{"type": relation, "target": name}])


def _fill_empty_field(data: bytes, document: Document, relation: str, link: str) -> bytes | None:
    """Put the link in an existing metadata field, such as a table row that says `N/A`."""
    for each in read_statements(document):
        if each.field == relation.replace("-", "_") and each.trust not in (FRONT_MATTER, ELSEWHERE):
            empty = not fold(each.value) or fold(each.value) in EMPTY_VALUES
            new = link if empty else f"{each.value}, {link}"
            splice = verified_splice(document.text, each.start, each.value, new)
            return editable_text(data).splice([splice])
    return None


def _in_text(data: bytes, document: Document, relation: str, link: str) -> bytes:
    """Add the link under `## Status` (adr-tools), `## Links` (MADR) or the metadata."""
    statuses = read_statuses(document, read_statements(document))
    wording = wording_of(document, statuses)
    verbs = {
        SUPERSEDES: wording.supersedes,
        SUPERSEDED_BY: wording.superseded_by,
        RELATED: wording.related,
    }
    sentence = (
        f"{verbs.get(relation) or markup.escape(relation.replace('-', ' ').capitalize())} {link}"
    )
    text = document.text
    if sentence in text:
        return data
    spans = [
        span
        for h, span in document.sections
        if fold(h.text) == "links" or section_meaning(h) == "status"
    ]
    if spans:
        end = spans[-1][0] + len(document.prose[slice(*spans[-1])].rstrip())
    else:
        heading = title_heading(document)
        end = statuses[0].statement.end if statuses else heading.end if heading else 0
    # A wrapped paragraph, a list or a table goes on until a blank line.
    blank = text.find("\n\n", max(end - 1, 0)) if not spans else text.find("\n", max(end - 1, 0))
    end = len(text.rstrip("\n")) if blank < 0 else blank
    last_line = text[text.rfind("\n", 0, end) + 1 : end]
    lead = f"\n{last_line[:2]}" if last_line[:2] in ("- ", "* ") else "\n\n"
    return editable_text(data).splice([Splice(end, end, lead + sentence)])
