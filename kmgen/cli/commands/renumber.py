import click

from kmgen.cli.commands.mv import print_move
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import warn
from kmgen.workspace.workspace import Workspace


@click.command("renumber")
@note_argument("name")
@click.argument("number", metavar="[N]", type=click.IntRange(0, 999_999), required=False)
@workspace_options()
def command(workspace: Workspace, name: str, number: int | None) -> None:
    """Give an ADR another number, and repair all that names it.

    Without N it takes the next number that no branch has. It lists what it left alone, such as a
    bare number that could mean either of two records.

    \b
    Example:
      kmgen renumber knowledge/decisions/ADR-001-use-a-queue.md
    """
    from kmgen.authoring.moving import renumber_note

    print_move(workspace, renumber_note(workspace, name, number, warn))
