import shlex

import click

from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import at_a_terminal, hint, print_changes, say, warn
from kmgen.core.terminal import plain
from kmgen.graph.graph import Graph
from kmgen.graph.lookup import find_note
from kmgen.workspace.workspace import Workspace


@click.command("govern")
@note_argument("name")
@click.argument("globs", metavar="[GLOB]...", nargs=-1)
@workspace_options()
def command(workspace: Workspace, name: str, globs: tuple[str, ...]) -> None:
    """Say which code a note is about.

    Globs start at the repo's root, as in .gitignore. With none, kmgen suggests some: to confirm at
    a terminal, or else a line each, changing nothing.

    \b
    Examples:
      kmgen govern ADR-7 "src/queue/**"
      kmgen govern ADR-7
    """
    from kmgen.authoring.governing import govern

    chosen = list(globs) or _suggest(workspace, name)
    if chosen is not None:
        print_changes(workspace, govern(workspace, name, chosen, warn))


def _suggest(workspace: Workspace, name: str) -> list[str] | None:
    """The globs that were confirmed: empty for a note about no code, None to change nothing."""
    from kmgen.codelinks.suggest import globs_for_note

    graph = Graph.load(workspace)
    note = find_note(graph, name)
    suggestions, again = globs_for_note(graph, note), f"kmgen govern {shlex.quote(name)}"
    if not suggestions:
        hint(f"There is nothing to suggest. Name the code yourself: {again} GLOB")
        return None
    if not at_a_terminal():
        width = max(len(each.glob) for each in suggestions)
        for glob, reason in suggestions:
            say(f"{glob:<{width}}  ({reason})")
        hint(f"To add them, run: {again} {shlex.join(each.glob for each in suggestions)}")
        return None
    hint(note.label)
    chosen = [glob for glob, reason in suggestions if _ask(f"Govern {glob} ({reason})?")]
    if chosen or (
        note.governs is None and _ask("Record that it governs no code, to stop guesses?")
    ):
        return chosen
    return None


def _ask(question: str) -> bool:
    return click.confirm(plain(question), err=True)
