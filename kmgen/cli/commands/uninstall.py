import os

import click

from kmgen.cli.options import dir_option
from kmgen.cli.output import say
from kmgen.core.config import Config
from kmgen.git.repo import find_repo
from kmgen.hooks.install import uninstall
from kmgen.workspace.collection import Collection
from kmgen.workspace.workspace import Workspace


@click.command("uninstall")
@dir_option
def command(folder: str | None) -> None:
    """Remove the git hooks and merge driver from this clone.

    Restores the previous hooks. The notes are not changed.

    \b
    Example:
      kmgen uninstall
    """

    # Don't read kmgen.toml, so that uninstalling works even if it is invalid.
    repo = find_repo(os.getcwd())
    for line in uninstall(
        Workspace(repo.root if repo else os.getcwd(), (Collection(""),), Config(), repo)
    ):
        say(line)
