import os

import click

from kmgen.cli.options import dir_option
from kmgen.cli.output import say
from kmgen.core.config import Config
from kmgen.git.repo import find_repo
from kmgen.workspace.collection import Collection
from kmgen.workspace.workspace import Workspace


@click.command("uninstall")
@dir_option
def command(folder: str | None) -> None:
    """Remove this clone's hooks and merge driver.

    Puts back the hooks that were there before. The notes stay as they are.

    \b
    Example:
      kmgen uninstall
    """
    from kmgen.hooks.install import uninstall

    # The way out must work with any kmgen.toml, so none is read.
    repo = find_repo(os.getcwd())
    for line in uninstall(
        Workspace(repo.root if repo else os.getcwd(), (Collection(""),), Config(), repo)
    ):
        say(line)
