import shlex

import click

from kmgen.authoring.governing import govern, govern_each
from kmgen.cli.govern_review import Review
from kmgen.cli.options import json_option, note_argument, workspace_options
from kmgen.cli.output import hint, is_interactive, print_changes, print_json, say, warn
from kmgen.cli.progress import show_progress
from kmgen.codelinks.glob_choice import Suggestion
from kmgen.codelinks.suggest import notes_without_governs, suggest_globs
from kmgen.core.edit import Content
from kmgen.core.terminal import pluralize
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.sync.update import refresh
from kmgen.workspace.workspace import Workspace

Suggestions = dict[str, list[Suggestion]]


@click.command("govern")
@note_argument("name", "[NOTE]", required=False)
@click.argument("globs", metavar="[GLOB]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Suggest for each note in force with no globs.")
@click.option("--yes", is_flag=True, help="Write the sure suggestions, and ask nothing.")
@json_option
@workspace_options()
def command(
    workspace: Workspace,
    name: str | None,
    globs: tuple[str, ...],
    every: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Record which code a note applies to.

    Globs are relative to the repository root, as in .gitignore. Without GLOB, kmgen suggests some.
    In a terminal you review them; otherwise it only prints them. With --yes, --json lists those
    that were written.

    \b
    Examples:
      kmgen govern --all
      kmgen govern ADR-7
      kmgen govern ADR-7 "src/queue/**"
    """
    if every == (name is not None):
        raise click.UsageError("Give either NOTE or --all.")
    if name is not None and globs:
        if yes or as_json:
            raise click.UsageError("--yes and --json are for suggestions. Leave out GLOB.")
        print_changes(workspace, govern(workspace, name, globs, warn))
        return
    graph = Graph.load(workspace)
    notes = notes_without_governs(graph) if name is None else [find_note(graph, name)]
    with show_progress() as progress:
        found = suggest_globs(graph, notes, progress)
    if yes:
        _write_sure(workspace, found, as_json)
    elif as_json:
        _print_json(found)
    elif not notes:
        say("Every note in force says what it governs.")
    elif is_interactive():
        review = Review(graph)
        review.run(notes, found)
        print_changes(workspace, _with_generated(workspace, review.changes))
        if every and (left := sum(note.path not in review.changes for note in notes)):
            hint(f"{pluralize(left, 'note')} left. `kmgen govern --all` goes on from here.")
    elif name is None:
        _print_all(graph, found, len(notes))
    else:
        _print_one(name, found.get(notes[0].path, []))


def _write_sure(workspace: Workspace, found: Suggestions, as_json: bool) -> None:
    sure = {path: kept for path, own in found.items() if (kept := [s for s in own if s.sure])}
    chosen = {path: [each.glob for each in own] for path, own in sure.items()}
    changes = _with_generated(workspace, govern_each(workspace, chosen, warn))
    written = {path: own for path, own in sure.items() if path in changes}
    if as_json:
        _print_json(written)
        return
    print_changes(workspace, changes)
    if left := len(found) - len(written):
        hint(f"Suggestions for {pluralize(left, 'note')} need a review. Run it without --yes.")


def _with_generated(workspace: Workspace, changes: dict[str, Content]) -> dict[str, Content]:
    return changes | refresh(Graph.load(workspace), warn) if changes else {}


def _print_json(found: Suggestions) -> None:
    rows = [
        {"note": path, "globs": [{"glob": each.glob, "reason": each.reason} for each in own]}
        for path, own in found.items()
    ]
    print_json({"suggestions": rows})


def _print_all(graph: Graph, found: Suggestions, total: int) -> None:
    for path, own in found.items():
        say(f"{graph.view(graph.notes[path]).label} ({graph.workspace.display_path(path)})")
        for each in own:
            say(f"  {each.glob}  ({'sure: ' if each.sure else ''}{each.reason})")
    sure = sum(any(each.sure for each in own) for own in found.values())
    hint(f"Suggestions for {len(found):,} of {pluralize(total, 'note')}. Nothing was written.")
    if found:
        how = f"--yes writes the {sure:,} sure" if sure else "`kmgen govern NOTE GLOB` adds one"
        hint(f"Run it in a terminal to review them; {how}.")


def _print_one(name: str, suggestions: list[Suggestion]) -> None:
    command_line, globs = f"kmgen govern {shlex.quote(name)}", [s.glob for s in suggestions]
    for each in suggestions:
        say(f"{each.glob:<{max(map(len, globs))}}  ({each.reason})")
    if suggestions:
        hint(f"To add them, run: {command_line} {shlex.join(globs)}")
    else:
        hint(f"No suggestions. Specify the code with: {command_line} GLOB")
