import click

from kmgen.authoring.lifecycle import link
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, warn
from kmgen.workspace.workspace import Workspace


@click.command("link")
@note_argument("source")
@note_argument("target")
@click.option(
    "--as", "relation", metavar="TYPE", default="related", help="The relation, such as caused-by."
)
@workspace_options()
def command(workspace: Workspace, source: str, target: str, relation: str) -> None:
    """Link the first note to the second.

    \b
    Example:
      kmgen link cap-the-retries ADR-1 --as caused-by
    """

    print_changes(workspace, link(workspace, source, target, relation, warn))
