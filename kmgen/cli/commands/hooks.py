"""Commands that install and remove the git hooks."""

import contextlib
import os

import click

from kmgen.cli.options import dir_option, project_options
from kmgen.cli.output import say
from kmgen.cli.progress import show_progress
from kmgen.core.config import Config
from kmgen.core.errors import KmgenError
from kmgen.git.repo import find_repo
from kmgen.hooks.install import install, uninstall
from kmgen.hooks.notes_commit import warm_cache
from kmgen.workspace.collection import Collection
from kmgen.workspace.workspace import Workspace


@click.command("install")
@project_options(must_exist=False)
def install_command(workspace: Workspace) -> None:
    """Install the git hooks and merge driver in this clone.

    Existing hooks keep running. If another tool manages the hooks, this prints the line to add
    to its config. Run it once in each clone, and again if kmgen moves. It also reads the notes,
    so that the first commit is as quick as later ones.

    \b
    Example:
      kmgen install
    """

    for line in install(workspace):
        say(line)
    # A problem with the notes is for `check` and the hook to report.
    with show_progress() as progress, contextlib.suppress(KmgenError):
        warm_cache(workspace, progress)


@click.command("uninstall")
@dir_option
def uninstall_command(folders: tuple[str, ...]) -> None:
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
