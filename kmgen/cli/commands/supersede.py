import click

from kmgen.authoring.lifecycle import supersede
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.workspace.workspace import Workspace


@click.command("supersede")
@note_argument("old", "OLD")
@note_argument("new", "NEW")
@workspace_options()
def command(workspace: Workspace, old: str, new: str) -> None:
    """Mark one record as superseded by another, in both files.

    \b
    Example:
      kmgen supersede ADR-1 ADR-2
    """

    print_changes(workspace, supersede(workspace, old, new, warn))
