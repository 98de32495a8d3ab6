import click

from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.core.config import STATUSES
from kmgen.workspace.workspace import Workspace


@click.command("mark")
@note_argument("name")
@click.argument("status", metavar="STATUS", type=click.Choice(STATUSES, case_sensitive=False))
@workspace_options()
def command(workspace: Workspace, name: str, status: str) -> None:
    """Set a decision's status, in the record's own dialect.

    STATUS is proposed, accepted, rejected, deprecated or superseded. To name a successor too,
    use `kmgen supersede`.

    \b
    Example:
      kmgen mark ADR-1 accepted
    """
    from kmgen.authoring.lifecycle import mark

    print_changes(workspace, mark(workspace, name, status, warn))
