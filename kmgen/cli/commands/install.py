import click

from kmgen.cli.options import project_options
from kmgen.cli.output import say
from kmgen.workspace.workspace import Workspace


@click.command("install")
@project_options(must_exist=False)
def command(workspace: Workspace) -> None:
    """Install this clone's hooks and merge driver.

    A hook that is there keeps running. Where another tool owns the hooks, this prints the line
    to add. Run it once in each clone, and again if kmgen moves.

    \b
    Example:
      kmgen install
    """
    from kmgen.hooks.install import install

    for line in install(workspace):
        say(line)
