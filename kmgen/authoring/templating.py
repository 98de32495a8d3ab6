"""Find a folder's template, in any dialect, and fill it in."""

import os
import re
from collections.abc import Iterator

from kmgen.authoring.outline import outline
from kmgen.authoring.statuses import set_status
from kmgen.core import paths
from kmgen.core.config import NO_TEAM_WORDS, TeamWords
from kmgen.core.errors import KmgenError
from kmgen.core.text import CONVERT_FIRST, Splice, decode, text_or_empty
from kmgen.graph.graph import Graph
from kmgen.notes import markup, titles
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.dialects.dating import DATE_FIELDS
from kmgen.notes.dialects.statements import (
    ELSEWHERE,
    FRONT_MATTER,
    TOP,
    read_statements,
)
from kmgen.notes.dialects.vocabulary import LABELS, fold
from kmgen.notes.document import Document
from kmgen.notes.documents import read_document
from kmgen.notes.front_matter import FieldNode, key_name, read_front_matter
from kmgen.notes.front_matter_edit import set_fields
from kmgen.notes.links import rewriter
from kmgen.notes.markdown import Heading
from kmgen.notes.note import TEMPLATE, Note

BUILT_IN = {
    **{kind: kind for kind in ("lesson", "adr", "concept", "session")},
    "postmortem": "lesson",
}
"""The names of kmgen's own templates, each with the kind of note that it is for."""
# These describe the template itself, or are stamped when the note is committed.
_NOT_COPIED = """git email author updated lastupdated commit asofcommit branch navorder number id
    draft""".split()  # noqa: SIM905
_FILLED_IN = ("title", "status", "date", "created")
_PLACEHOLDER = r"[{\[<].*[}\]>]|.*(?:YYYY|XXX|NNN).*|[\w -]+(?:\|[\w -]+)+"
_TITLE_SLOT = "\x1a"  # Cannot occur in a title, which has no control characters.
_SAMPLE_TITLE = rf"(?i:\btitle\b)|\bADR\b|XXX|NNN|[\d{{<\[{_TITLE_SLOT}]"


def built_in(name: str) -> str:
    """Return the text of one of kmgen's own templates."""
    with open(
        os.path.join(os.path.dirname(__file__), "templates", f"{name}.md"), encoding="utf-8"
    ) as file:
        return file.read()


def team_templates(graph: Graph, folder: str) -> dict[str, str]:
    """Map the names of the team's templates to their paths. The folder's own collection wins."""
    root = graph.workspace.collection_of(folder).dir
    found: dict[str, str] = {}
    for note in sorted(graph.documents.values(), key=lambda n: (n.collection != root, len(n.path))):
        name = paths.stem_of(note.path).lower()
        if note.role == TEMPLATE and name != "readme":
            found.setdefault(name, note.path)
    return found


def named_template(graph: Graph, name: str, folder: str) -> str:
    """Return the team's template of that name, or else the built-in one."""
    own, key = team_templates(graph, folder), paths.name_of(name).lower().removesuffix(".md")
    if key in own:
        if not (text := _text_of(graph, own[key])).strip():
            shown = graph.workspace.display_path(own[key])
            raise KmgenError(
                f"{shown} is empty or is not text. Write the template's sections in it."
            )
        return _legible(graph, own[key], text)
    if key not in BUILT_IN:
        file = graph.workspace.collection_of(folder).path(f"templates/{key}.md")
        raise KmgenError(
            f"There is no template '{name}'. Use one of {', '.join(sorted({*own, *BUILT_IN}))}, "
            f"or create {graph.workspace.display_path(file)}."
        )
    return built_in(key)


def template_for(graph: Graph, kind: str, folder: str, example: Note | None) -> str:
    """Return the folder's template, else an outline of its latest ADR, else the built-in one."""
    root = graph.workspace.collection_of(folder).dir
    found = [
        note
        for note in graph.documents.values()
        if _is_template_of(note, kind) and paths.is_markdown(note.path)
    ]
    own = [note.path for note in found if note.collection == root]
    # Another collection's template is only for one that has no record to follow yet.
    fitting = own if own or example else [note.path for note in found]
    fitting.sort(key=lambda p: (paths.folder_of(p) != folder, paths.stem_of(p) != kind, len(p), p))
    for path in fitting:
        if (text := _text_of(graph, path)) and text.strip():
            return _legible(graph, path, _without_first_record(text))
    if kind == "adr" and example and (example.is_parsed or paths.is_markdown(example.path)):
        document = Document(_text_of(graph, example.path))
        if not (
            document.front_matter.root.get("created") and document.front_matter.root.get("status")
        ):
            return outline(document)
    return built_in(kind)


def _legible(graph: Graph, path: str, template: str) -> str:
    """Return a template taken from a file, unless its encoding would garble the new note."""
    if "\ufffd" in template and decode(graph.snapshot.content(path) or b"").is_legacy:
        shown = graph.workspace.display_path(path)
        raise KmgenError(f"{shown} can't be used as a template: {CONVERT_FIRST}.")
    return template


def _without_first_record(template: str) -> str:
    """Some teams' template is the record that `adr init` writes. Its prose is no guidance."""
    document = Document(template)
    if not fold(_stated_title(document)).endswith("record architecture decisions"):
        return template
    bare = outline(document)
    front_matter = template[: document.front_matter.body_start]
    return front_matter + bare[read_front_matter(bare).body_start :]


def heading_prefix(graph: Graph, example: Note | None, template: str) -> str:
    """Return a format string for the text before an ADR's title, such as `ADR-{digits}: `."""
    for text in (_text_of(graph, example.path) if example else None, template):
        if text is not None and (heading := _stated_title(Document(text))):
            lead = re.match(
                r"((?:[A-Za-z]+-)*ADR[A-Za-z-]*?[-_ #]*|[A-Z]{1,6}-?(?=\d\d)|)"
                r"(\d+|[XN]{3,}|NUMBER)(\s*[.:)–—-]\s+|：| )",
                heading,
            )
            if not lead:
                return ""
            bare = lead[2] == "NUMBER" or (
                lead[2].isdigit() and lead[2][0] != "0" and len(lead[2]) < 3
            )
            return f"{lead[1]}{'{number}' if bare else '{digits}'}{lead[3]}"
    return ""


def template_title(document: Document) -> Heading | None:
    """Return the heading that a note's title replaces. An opening `## Why` is a section."""
    heading = titles.title_heading(document)
    if heading is None or heading.level == 1 or re.search(_SAMPLE_TITLE, heading.text):
        return heading
    is_above_sections = min((h.level for h in document.headings[1:]), default=0) > heading.level
    return heading if is_above_sections else None


def _stated_title(document: Document) -> str:
    stated = titles.title_heading(document) or document.front_matter.root.get("title")
    return stated.text if stated else ""


def fill(
    template: str,
    kind: str,
    heading: str,
    title: str,
    date: str,
    category: str = "",
    words: TeamWords = NO_TEAM_WORDS,
) -> str:
    """Fill in a template's title, status and date, and remove its sample values."""
    text = re.sub(r"(?m)\bDATE$|\{\{\s*date\s*\}\}|\\?\{(?i:date)\\?\}", date, template)
    text = _without_samples(re.sub(r"(?m)^(?:STATUS|\{STATUS\})$", "Proposed", text))
    text = _with_labels_filled(text, date, category)
    start = read_front_matter(text).body_start
    text = text[:start] + re.sub(r"\{\{\s*title\s*\}\}", _TITLE_SLOT, text[start:])
    document = Document(text)
    statements = read_statements(document)
    dates = [s for s in statements if s.field in DATE_FIELDS[1:] and s.trust != ELSEWHERE]
    # Keyed by offset, because two statements may cover the same date.
    splices = list(
        {s.start: Splice(s.start, s.end, date) for s in dates if s.trust != FRONT_MATTER}.values()
    )
    splices += [
        Splice(each.start + sample.start, each.start + sample.end, date)
        for each in statements
        if each.field == "status" and each.trust == TOP and (sample := find_date(each.value))
    ]
    if old := template_title(document):
        splices.append(Splice(old.start, old.end, f"# {escape_heading(heading)}\n"))
        splices += _toc_links(text, old.anchor, escape_heading(heading))
    data = decode(text.encode()).splice(splices)
    if kind == "adr":
        data = set_status(data, "proposed", words=words)
    if document.front_matter.syntax:
        root, fields = document.front_matter.root, {}
        if root.get("title") or not old:
            fields["title"] = title if old else heading
        dated = {key: date for key in ("date", "created") if root.get(key)}
        fields |= dated if dated or dates else {"created": date}
        if category and read_front_matter(template).root.get("category"):
            fields["category"] = category
        data = set_fields(data, fields)
    elif not old:
        data = f"# {escape_heading(heading)}\n\n".encode() + data
    return data.decode().replace(_TITLE_SLOT, markup.escape(title))


def _with_labels_filled(text: str, date: str, category: str) -> str:
    """Fill in a category line, and a date line that is empty or has only a comment."""
    start = read_front_matter(text).body_start

    def filled(line: re.Match[str]) -> str:
        label, value = fold(line[1]), line[2]
        if label == "category" and category:
            return f"{line[1]} {markup.escape(category)}"
        is_date = LABELS.get(label) in DATE_FIELDS[1:] and re.fullmatch("(<!--.*-->)?", value)
        return f"{line[1]} {date}" if is_date and not is_dated else line[0]

    document = Document(text)
    is_dated = any(each.field in DATE_FIELDS and each.value for each in read_statements(document))
    sections = (h.start for h in document.headings if h != template_title(document))
    end = next(sections, len(text))
    top = re.sub(r"(?m)^([^\n:|]{2,32}:[*_]*) *(.*?)(?= *$| \| )", filled, text[start:end])
    return text[:start] + top + text[end:]


def _toc_links(text: str, old_anchor: str, heading: str) -> Iterator[Splice]:
    """Update the table of contents entries that link to the title."""
    for link in re.finditer(rf"\[[^\[\]\n]*\]\(#{re.escape(old_anchor)}\)", text):
        yield Splice(*link.span(), f"[{heading}](#{Document(f'# {heading}').headings[0].anchor})")


def escape_heading(title: str) -> str:
    """Escape a title for use in an ATX heading."""
    return re.sub(r"#+$", r"\\\g<0>", markup.escape(title))


def _is_template_of(note: Note, kind: str) -> bool:
    if note.role != TEMPLATE or note.entries or paths.stem_of(note.path).lower() == "readme":
        return False
    name = paths.stem_of(note.path)
    named = kind_named_in(name)
    is_scaffold = note.kind == "concept" and "template" not in fold(name).split() and not named
    return not is_scaffold and (named or note.kind) == kind


def kind_named_in(name: str) -> str:
    """Return the kind of note that a template's name mentions, or nothing."""
    words = fold(name).replace("decision", "adr").split()
    return next((each for each in ("adr", "lesson", "concept", "session") if each in words), "")


def _text_of(graph: Graph, path: str) -> str:
    """Return a file as Markdown."""
    text = text_or_empty(graph.snapshot.content(path))
    return read_document(path, text).text if paths.other_format(path) else text


def _without_samples(text: str) -> str:
    """Drop front matter fields that are placeholders, and turn sample links into text."""
    document = Document(text)
    front_matter = document.front_matter
    if front_matter.problem:
        keys = [key for key in front_matter.fields if key_name(key) in _FILLED_IN] or ["title"]
        lines = "".join(f"{key}: Proposed\n" for key in keys)
        return _without_samples(f"---\n{lines}---\n{text[front_matter.body_start :]}")
    splices = [
        Splice(node.key_start, text.index("\n", node.end - 1) + 1, "")
        for key, node in front_matter.fields.items()
        if front_matter.syntax == "yaml" and _is_sample(text, key_name(key), node)
    ]
    splices += [
        rewriter.as_text(text, link)
        for link in document.body.references
        if link.syntax in ("Inline", "WikiLink") and not re.match(r"\w+:|#", link.url)
    ]
    splices += [Splice(block.start, block.end, "") for block in document.blocks]
    return rewriter.rewrite(text, splices)


def _is_sample(text: str, key: str, node: FieldNode) -> bool:
    if key in _FILLED_IN:
        return False
    sources = (text[item.start : item.end].strip("\"' ") for item in node.items)
    return key in _NOT_COPIED or any(
        re.fullmatch(_PLACEHOLDER, each, re.DOTALL) for each in sources
    )
