"""Commands that change a note's status or relations."""

import click

from kmgen.authoring.lifecycle import link, mark, supersede
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.core.config import STATUSES
from kmgen.workspace.workspace import Workspace


@click.command("link")
@note_argument("source")
@note_argument("target")
@click.option(
    "--as",
    "relation",
    metavar="TYPE",
    default="related",
    help="The relation, such as amends or caused-by.",
)
@workspace_options()
def link_command(workspace: Workspace, source: str, target: str, relation: str) -> None:
    """Link the first note to the second.

    \b
    Example:
      kmgen link cap-the-retries ADR-1 --as caused-by
    """

    print_changes(workspace, link(workspace, source, target, relation, warn))


@click.command("mark")
@note_argument("name")
@click.argument("status", metavar="STATUS", type=click.Choice(STATUSES, case_sensitive=False))
@workspace_options()
def mark_command(workspace: Workspace, name: str, status: str) -> None:
    """Set a decision's status.

    STATUS is proposed, accepted, rejected, deprecated or superseded. The record keeps its own
    format. To name a successor too, use `kmgen supersede`.

    \b
    Example:
      kmgen mark ADR-1 accepted
    """

    print_changes(workspace, mark(workspace, name, status, warn))


@click.command("supersede")
@note_argument("old", "OLD")
@note_argument("new", "NEW")
@workspace_options()
def supersede_command(workspace: Workspace, old: str, new: str) -> None:
    """Mark one record as superseded by another, in both files.

    If NEW is only proposed, OLD stays in force until NEW is accepted with `kmgen mark`.

    \b
    Example:
      kmgen supersede ADR-1 ADR-2
    """

    print_changes(workspace, supersede(workspace, old, new, warn))
