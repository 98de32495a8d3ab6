import click

from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.workspace.workspace import Workspace


@click.command("link")
@note_argument("source")
@note_argument("target")
@click.option(
    "--as", "relation", metavar="TYPE", default="related", help="Such as caused-by or amends."
)
@workspace_options()
def command(workspace: Workspace, source: str, target: str, relation: str) -> None:
    """Link the first note to the second.

    \b
    Example:
      kmgen link cap-the-retries ADR-1 --as caused-by
    """
    from kmgen.authoring.lifecycle import link

    print_changes(workspace, link(workspace, source, target, relation, warn))
