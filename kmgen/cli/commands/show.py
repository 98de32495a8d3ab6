import click

from kmgen.cli.commands.list import describe
from kmgen.cli.options import json_option, note_argument, workspace_options
from kmgen.cli.output import print_json, say
from kmgen.core.text import decode
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note_or_entry
from kmgen.notes.document import Document
from kmgen.notes.note import ConceptEntry, Note
from kmgen.sensitive.scanner import mask
from kmgen.workspace.workspace import Workspace


@click.command("show")
@note_argument("name")
@json_option
@workspace_options()
def command(workspace: Workspace, name: str, as_json: bool) -> None:
    """Show a note and its links.

    NOTE is a path, a file stem or ADR-7. `patterns#retry` is one entry of a concept file.

    \b
    Example:
      kmgen show ADR-7
    """
    graph = Graph.load(workspace, workspace.work_tree(ignored=True))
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
    document = Document(decode(graph.snapshot.content(note.path) or b"").content)
    text = document.written
    for heading in document.headings:
        if entry and heading.anchor == entry.anchor:
            text = document.text[heading.start : document.with_subsections(heading)[1]]
    return mask(text.strip(), graph.config.patterns, secrets_only=True)
