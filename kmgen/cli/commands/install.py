import click

from kmgen.cli.options import project_options
from kmgen.cli.output import say
from kmgen.hooks.install import install
from kmgen.workspace.workspace import Workspace


@click.command("install")
@project_options(must_exist=False)
def command(workspace: Workspace) -> None:
    """Install the git hooks and merge driver in this clone.

    Existing hooks keep running. If another tool manages the hooks, this prints the line to add
    to its config. Run it once in each clone, and again if kmgen moves.

    \b
    Example:
      kmgen install
    """

    for line in install(workspace):
        say(line)
