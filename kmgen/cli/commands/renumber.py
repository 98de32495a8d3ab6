import click

from kmgen.authoring.moving import renumber_note
from kmgen.cli.commands.mv import print_move
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import warn
from kmgen.workspace.workspace import Workspace


@click.command("renumber")
@note_argument("name")
@click.argument("number", metavar="[N]", type=click.IntRange(0, 999_999), required=False)
@workspace_options()
def command(workspace: Workspace, name: str, number: int | None) -> None:
    """Renumber an ADR and update the references to it.

    Without N it uses the next number that is free on every branch. It lists references that it
    did not update, such as a bare number that could mean either of two records.

    \b
    Example:
      kmgen renumber knowledge/decisions/ADR-001-use-a-queue.md
    """

    print_move(workspace, renumber_note(workspace, name, number, warn))
