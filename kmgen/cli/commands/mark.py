import click

from kmgen.authoring.lifecycle import mark
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.core.config import STATUSES
from kmgen.workspace.workspace import Workspace


@click.command("mark")
@note_argument("name")
@click.argument("status", metavar="STATUS", type=click.Choice(STATUSES, case_sensitive=False))
@workspace_options()
def command(workspace: Workspace, name: str, status: str) -> None:
    """Set a decision's status.

    STATUS is proposed, accepted, rejected, deprecated or superseded. The record keeps its own
    format. To name a successor too, use `kmgen supersede`.

    \b
    Example:
      kmgen mark ADR-1 accepted
    """

    print_changes(workspace, mark(workspace, name, status, warn))
