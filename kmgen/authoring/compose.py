"""Work out the path and the text of a new note."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kmgen.authoring import placement, templating
from kmgen.authoring.note_writer import new_note
from kmgen.authoring.reading import parse_note
from kmgen.authoring.relations import add_link
from kmgen.authoring.statuses import set_status
from kmgen.authoring.with_body import proposed_and_dated, with_body, without_title
from kmgen.core import paths
from kmgen.core.config import TeamWords
from kmgen.core.errors import KmgenError
from kmgen.core.yaml_writer import Value
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note_or_entry
from kmgen.notes import names
from kmgen.notes.front_matter import key_name
from kmgen.notes.front_matter_edit import set_fields
from kmgen.notes.note import NOTE, NOTE_OR_GUIDE, RELATED


class Draft(NamedTuple):
    kind: str
    title: str
    category: str | None = None
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    """The notes to link to, by any name that the command line accepts."""
    governs: tuple[str, ...] | None = None
    body: str | None = None
    """Markdown without front matter, which replaces the template's sections."""
    status: str | None = None
    """One of the five normalised words. An ADR is `proposed` by default."""
    fields: Mapping[str, Value] = {}
    """Extra front matter fields."""
    folder: str | None = None
    """A folder to put it in, such as the inbox, in place of its kind's."""
    stem: str | None = None
    """A file name to give it, in place of one made from the title."""
    template: str | None = None
    """The name of a team's or a built-in template, in place of its kind's."""
    is_unfinished: bool = False
    """True if a person will complete the body, and so needs the prompts under the title."""


def compose(
    graph: Graph, draft: Draft, date: str, on_branches: Callable[[], Iterable[str]]
) -> tuple[str, bytes]:
    """Return the path and the bytes of a new note, without writing it.

    `on_branches` returns the paths on other branches, whose ADR numbers are already taken.
    """
    title = " ".join(draft.title.split())
    if not title or (not title.isprintable() and re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", title)):
        raise KmgenError('The title must be a line of text, such as "Cap the retries".')
    folder = draft.folder or placement.folder_for(graph, draft.kind, draft.category, date)
    style = placement.style_for(graph, draft.kind, folder)
    number = None
    if style.is_numbered and not draft.stem:
        number = placement.free_number(
            graph, folder, style.example.prefix if style.example else "", on_branches()
        )
    stem = draft.stem or style.stem(title, date, number)
    template = template_of(graph, draft, folder)
    heading = title
    if number is not None:
        digits = stem[slice(*names.read_name(stem).digits)]
        prefix = templating.heading_prefix(graph, style.example, template)
        heading = prefix.format(number=number, digits=digits) + title
    file = f"{stem}.md" if draft.stem or draft.folder else style.file(stem)
    body = draft.body if draft.body and draft.body.strip() else ""
    if body and template == templating.built_in(draft.kind):
        # The body replaces the sections, so nothing of the built-in template would be left.
        content = f"# {templating.escape_heading(heading)}\n\n{without_title(body)}"
        status = {"status": "Proposed"} if draft.kind == "adr" else {}
        basic = {"title": title, **status, "created": date}
        data = new_note(basic, content)
        path = _note_path(graph, folder, file, stem, data)
        data = new_note(_merged(basic, _fields(graph, draft, path, data)), content)
        if draft.status:
            # Also rewords a status in the body. The draft's own `status` field still wins.
            data = set_fields(set_status(data, draft.status), draft.fields)
    else:
        # Only the keys: a team's first word for `proposed` may be one such as "Parked".
        words, category = TeamWords(fields=graph.config.fields), _category(draft, folder)
        text = templating.fill(template, draft.kind, heading, title, date, category, words)
        text = with_body(text, body, date, keep_prompts=draft.is_unfinished) if body else text
        if body and draft.kind == "adr":
            text = proposed_and_dated(text, date, words)
        data = text.encode()
        path = _note_path(graph, folder, file, stem, data)
        data = set_status(data, draft.status, words=words) if draft.status else data
        data = set_fields(data, _fields(graph, draft, path, data))
    for name in draft.links:
        data = add_link(graph, path, data, *find_note_or_entry(graph, name), RELATED)
    return path, data


def template_of(graph: Graph, draft: Draft, folder: str) -> str:
    if draft.template is not None:
        return templating.named_template(graph, draft.template, folder)
    example = placement.style_for(graph, draft.kind, folder).example
    return templating.template_for(graph, draft.kind, folder, example)


def _category(draft: Draft, folder: str) -> str:
    """Return the category that the folder's name gives the note, if any."""
    name = paths.name_of(folder)
    is_category = draft.category or (draft.kind == "lesson" and not names.kind_of_folder(name))
    return name if is_category and not draft.folder else ""


def _merged(basic: Mapping[str, Value], more: Mapping[str, Value]) -> dict[str, Value]:
    """Merge two sets of fields. Keys that differ only in spelling count as one."""
    keys: dict[str, str] = {}
    pairs = [*basic.items(), *more.items()]
    return {keys.setdefault(key_name(key), key): value for key, value in pairs}


def _fields(graph: Graph, draft: Draft, path: str, data: bytes) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    note = parse_note(graph, path, data)
    if note.kind != draft.kind:
        fields["kind"] = draft.kind
    if tags := list(dict.fromkeys(filter(None, (" ".join(tag.split()) for tag in draft.tags)))):
        fields["tags"] = list(dict.fromkeys([*note.tags, *tags])) if draft.template else tags
    if draft.governs is not None:
        fields["governs"] = list(draft.governs)
    return fields | dict(draft.fields)


def _note_path(graph: Graph, folder: str, file: str, stem: str, data: bytes) -> str:
    """Return the note's path, with a suffix if it would be taken for an index or a template."""
    path = paths.join(folder, file)
    role = parse_note(graph, path, data).role
    reserved = role not in (NOTE, NOTE_OR_GUIDE) or stem.lower() in ("readme", "index")
    return paths.join(folder, f"{stem}-notes.md") if reserved else path
