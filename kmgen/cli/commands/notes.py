"""Commands that print notes."""

import sys
from typing import Any

import click
from rich.cells import cell_len, set_cell_size

from kmgen.cli.options import json_option, note_argument, workspace_options
from kmgen.cli.output import hint, print_json, say
from kmgen.core.paths import other_format
from kmgen.core.terminal import paint, plain, pluralize
from kmgen.core.text import decode
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note_or_entry
from kmgen.graph.store import why_skipped
from kmgen.graph.view import NoteView
from kmgen.notes.document import Document
from kmgen.notes.note import ConceptEntry, Note
from kmgen.sensitive.scanner import mask
from kmgen.workspace.absent import unfetched_sources
from kmgen.workspace.workspace import Workspace

_MIN_STATUS_WIDTH = len("superseded")


@click.command("list")
@click.option("--all", "all_notes", is_flag=True, help="List the notes of the sources too.")
@json_option
@workspace_options()
def list_command(workspace: Workspace, all_notes: bool, as_json: bool) -> None:
    """List the notes.

    \b
    Example:
      kmgen list --dir docs/adr --json
    """
    local = Graph.load(workspace, workspace.work_tree(ignored=True))
    graph = with_sources(local)
    notes = [graph.notes[path] for path in (graph if all_notes else local).notes]
    for each in unfetched_sources(workspace) if all_notes else ():
        hint(each.message)
    if unread := [note for note in notes if other_format(note.path) and why_skipped(note)]:
        hint(f"{pluralize(len(unread), 'note')} can't be read without kmgen's `formats` extra.")
    if as_json:
        print_json({"notes": [describe(graph, note) for note in notes]})
    elif notes:
        views = [graph.view(note) for note in notes]
        width = max(_MIN_STATUS_WIDTH, *(cell_len(_status_label(view)) for view in views))
        click.echo("\n".join(_row(graph, view, width) for view in views))
    else:
        hint('No notes yet. Write one with `kmgen new lesson "TITLE"`.')


def describe(graph: Graph, note: Note) -> dict[str, Any]:
    """Return a note as `list --json` and `show --json` print it."""
    view, shown = graph.view(note), graph.workspace.display_path
    return {
        "path": shown(view.path),
        "kind": view.kind,
        "title": note.title,  # Unlike the view's, it keeps personal data, as programs expect.
        "number": view.number,
        "status": view.status,
        "status_text": note.status_text,
        "date": view.date,
        "tags": view.tags,
        "links": sorted({shown(edge.target) for edge in graph.edges_from(note)}),
        "backlinks": sorted({shown(edge.source) for edge in graph.edges_to(note)}),
        "supersedes": [shown(path) for path in view.supersedes],
        "superseded_by": [shown(path) for path in view.superseded_by],
        "claimed_by": [shown(path) for path in view.claimed_by],
        "amends": [shown(path) for path in view.amends],
        "amended_by": [shown(path) for path in view.amended_by],
        "collection": shown(view.collection) or ".",
        "summary": view.summary,
    }


def _status_label(note: NoteView) -> str:
    return "draft" if note.draft else plain(note.status_word) or note.status or "-"


def _row(graph: Graph, note: NoteView, status_width: int) -> str:
    status = set_cell_size(_status_label(note), status_width)
    path = paint(graph.workspace.display_path(note.path), "dim", sys.stdout)
    row = f"{note.kind:<7}  {status}  {note.date or '-':<10}  {plain(note.label)}  {path}"
    remarks = "; ".join(note.remarks(graph.short_name))
    return f"{row}  ({plain(remarks)})" if remarks else row


@click.command("show")
@note_argument("name")
@json_option
@workspace_options()
def show_command(workspace: Workspace, name: str, as_json: bool) -> None:
    """Show a note and its links.

    NOTE is a path, a file stem or ADR-7. `patterns#retry` is one entry of a concept file.

    \b
    Example:
      kmgen show ADR-7
    """
    graph = with_sources(Graph.load(workspace, workspace.work_tree(ignored=True)))
    note, entry = find_note_or_entry(graph, name)
    view, described = graph.view(note), describe(graph, note)
    if as_json:
        print_json(described)
        return
    say(f"{view.label}\n")
    fields = {
        "Path": described["path"],
        "Kind": f"{view.kind} (draft)" if view.draft else view.kind,
        "Status": _status(view.status, note.status_text),
        "Date": view.date or (note.date_choices and f"unclear: {' or '.join(note.date_choices)}"),
        "Authors": ", ".join(note.authors),
        **{role.capitalize(): ", ".join(names) for role, names in note.roles},
        "Tags": ", ".join(view.tags),
        "Governs": ", ".join(note.governs or ()),
        "Collection": described["collection"],
        "Summary": view.summary,
    }
    shown = workspace.display_path
    linked = {
        "Supersedes": described["supersedes"],
        "Superseded by": map(shown, view.superseded_by),
        "Claim": [f"{shown(path)} claims to supersede it" for path in view.claimed_by],
        "Proposal": [f"{shown(path)} would supersede it" for path in view.proposed_successors],
        "Amends": described["amends"],
        "Amended by": described["amended_by"],
        "Links to": described["links"],
        "Linked from": described["backlinks"],
    }
    fields.update({label: f"\n{'':15}".join(lines) for label, lines in linked.items()})
    for label, value in fields.items():
        if value:
            say(f"{label + ':':<15}{value}")
    say(f"\n{_text(graph, note, entry)}")


def _status(status: str | None, stated: str | None) -> str | None:
    """Return the status, followed by the note's own wording if that differs."""
    return f"{status} ({stated})" if stated and stated.casefold() != status else status


def _text(graph: Graph, note: Note, entry: ConceptEntry | None) -> str:

    if unreadable := [each.message for each in note.findings if each.rule == "unreadable-file"]:
        return unreadable[0]
    source = decode(graph.snapshot.content(note.path) or b"").content
    if other_format(note.path):
        return mask(source.strip(), graph.config.patterns, secrets_only=True)
    document = Document(source)
    text = document.written
    for heading in document.headings:
        if entry and heading.anchor == entry.anchor:
            text = document.text[heading.start : document.with_subsections(heading)[1]]
    return mask(text.strip(), graph.config.patterns, secrets_only=True)
