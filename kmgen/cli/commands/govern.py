import shlex

import click

from kmgen.authoring.governing import govern
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import hint, is_interactive, print_changes, say, warn
from kmgen.codelinks.suggest import globs_for_note
from kmgen.core.terminal import plain
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.workspace.workspace import Workspace


@click.command("govern")
@note_argument("name")
@click.argument("globs", metavar="[GLOB]...", nargs=-1)
@workspace_options()
def command(workspace: Workspace, name: str, globs: tuple[str, ...]) -> None:
    """Record which code a note applies to.

    Globs are relative to the repository root, as in .gitignore. Without GLOB, kmgen suggests some.
    In a terminal it asks you to confirm each; otherwise it only prints them.

    \b
    Examples:
      kmgen govern ADR-7 "src/queue/**"
      kmgen govern ADR-7
    """

    chosen = list(globs) or _suggest(workspace, name)
    if chosen is not None:
        print_changes(workspace, govern(workspace, name, chosen, warn))


def _suggest(workspace: Workspace, name: str) -> list[str] | None:
    """Return the confirmed globs: empty if the note applies to no code, None for no change."""

    graph = Graph.load(workspace)
    note = find_note(graph, name)
    suggestions, command_line = globs_for_note(graph, note), f"kmgen govern {shlex.quote(name)}"
    if not suggestions:
        hint(f"No suggestions. Specify the code with: {command_line} GLOB")
        return None
    if not is_interactive():
        width = max(len(each.glob) for each in suggestions)
        for glob, reason in suggestions:
            say(f"{glob:<{width}}  ({reason})")
        hint(f"To add them, run: {command_line} {shlex.join(each.glob for each in suggestions)}")
        return None
    hint(note.label)
    chosen = [glob for glob, reason in suggestions if _ask(f"Govern {glob} ({reason})?")]
    if chosen or (
        note.governs is None and _ask("Record that it governs no code, and stop suggesting?")
    ):
        return chosen
    return None


def _ask(question: str) -> bool:
    return click.confirm(plain(question), err=True)
