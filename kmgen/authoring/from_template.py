"""Create a file from a template and its variables."""

import datetime
import os
import re

from kmgen.authoring import prose, templating
from kmgen.authoring.create import NoteExistsError, apply_checked
from kmgen.authoring.placement import FOLDERS
from kmgen.authoring.reading import load_with_ignored
from kmgen.core import paths
from kmgen.core.edit import create
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.yaml_writer import scalar
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.notes.dialects.vocabulary import fold
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import editable_text
from kmgen.notes.note import TEMPLATE
from kmgen.notes.reader import read_note
from kmgen.workspace.workspace import Workspace


def create_from_template(
    workspace: Workspace, template: str, path: str, variables: dict[str, str], warn: Warn
) -> None:
    """Write a new file at `path` from a template, with its variables filled in."""
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        if not graph.members.is_document(path):
            shown = workspace.display_path(path)
            raise KmgenError(f"{shown} would not be a note. Name a .md file in the notes folder.")
        if os.path.lexists(workspace.absolute(path)):
            raise NoteExistsError(workspace, path)
        values = {k: prose.without_addresses(prose.writable(v)) for k, v in variables.items()}
        text = _filled(_template(graph, template, path), path, values)
        apply_checked(graph, [create(path, text.encode())], warn)


def _template(graph: Graph, name: str, output: str) -> str:
    """Return a template's text, given its path, its kind or KMGraph's name for it."""
    workspace, portable = graph.workspace, name.replace("\\", "/")
    collections = workspace.collection_of(output), workspace.home
    given = [
        each.path(inner) for each in collections for inner in (f"templates/{portable}", portable)
    ]
    for path in (*given, workspace.path_of(os.path.join(workspace.root, name.replace("\0", "")))):
        if path in graph.documents and graph.documents[path].role == TEMPLATE:
            return editable_text(graph.snapshot.content(path) or b"").content
    stem = fold(paths.stem_of(portable)).replace("entry", "concept")
    kind = stem.removesuffix(" template")
    if kind not in FOLDERS or os.path.isabs(name) or ".." in portable:
        own = [
            paths.below(p, n.collection) for p, n in graph.documents.items() if n.role == TEMPLATE
        ]
        raise KmgenError(f"There is no template {name}. Use one of: {', '.join([*FOLDERS, *own])}.")
    return templating.template_for(graph, kind, paths.folder_of(output), None)


def _filled(template: str, path: str, values: dict[str, str]) -> str:
    today = datetime.date.today().isoformat()
    text = _substituted(template, {"date": today, "YYYY-MM-DD": today, **values})
    if text != template and "title" in values and values["title"] in text:
        return text
    # Some templates, such as the built-in ones, have a sample title and no placeholder.
    note = read_note(path, b"")
    title = " ".join((values.get("title") or note.title).split())
    heading = f"{note.label.partition(':')[0]}: {title}" if note.number is not None else title
    return templating.fill(text, note.kind, heading, title, today)


def _substituted(template: str, values: dict[str, str]) -> str:
    """Replace variables in one pass, so values are never expanded. Quote them in front matter."""
    forms = {
        form: value
        for key, value in values.items()
        for name in (key, key.upper())
        for form in (f"{{{{{name}}}}}", f"{{{{ {name} }}}}", f"{{{name}}}", key.upper())
        if key and (form[0] == "{" or key.lower() != key.upper())
    }
    longest_first = sorted(forms, key=len, reverse=True)
    pattern = "|".join(
        re.escape(f) if f[0] == "{" else rf"\b{re.escape(f)}\b" for f in longest_first
    )

    def fill(text: str) -> str:
        return re.sub(pattern, lambda found: forms[found[0]], text)

    def fill_field(line: re.Match[str]) -> str:
        old = line[3]
        if fill(old) == old or (old.startswith("[") and not line[2]):
            return fill(line[0])
        return line[1] + scalar(fill(old))

    start = read_front_matter(template).body_start
    head = re.sub(r"""(?m)^( *[\w-]+: +)(["']?)(.*)\2$""", fill_field, template[:start])
    return head + fill(template[start:])
