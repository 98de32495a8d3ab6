import sys
from typing import Any

import click

from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_json
from kmgen.core.terminal import paint, plain
from kmgen.graph.graph import Graph
from kmgen.graph.view import NoteView
from kmgen.notes.note import Note
from kmgen.workspace.workspace import Workspace


@click.command("list")
@json_option
@workspace_options()
def command(workspace: Workspace, as_json: bool) -> None:
    """List the notes.

    \b
    Example:
      kmgen list --dir docs/adr --json
    """
    graph = Graph.load(workspace, workspace.work_tree(ignored=True))
    if as_json:
        print_json({"notes": [describe(graph, note) for note in graph.notes.values()]})
    elif graph.notes:
        click.echo("\n".join(_row(graph, graph.view(note)) for note in graph.notes.values()))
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
        "superseded_by": [shown(path) for path in (*view.superseded_by, *view.claimed_by)],
        "amends": [shown(path) for path in view.amends],
        "amended_by": [shown(path) for path in view.amended_by],
        "collection": shown(view.collection) or ".",
        "summary": view.summary,
    }


def _row(graph: Graph, note: NoteView) -> str:
    status = "draft" if note.draft else plain(note.status_word) or note.status or "-"
    path = paint(graph.workspace.display_path(note.path), "dim", sys.stdout)
    row = f"{note.kind:<7}  {status:<10}  {note.date or '-':<10}  {plain(note.label)}  {path}"
    remarks = "; ".join(note.remarks(graph.short_name))
    return f"{row}  ({plain(remarks)})" if remarks else row
