import click

from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import hint, print_changes, say, warn
from kmgen.core.terminal import pluralize
from kmgen.importers.memory_file import pull
from kmgen.memory.block import FILE
from kmgen.memory.commands import decide, start
from kmgen.workspace.workspace import Workspace


@click.group("memory")
def command() -> None:
    """Manage MEMORY.md, which assistants read at startup.

    \b
    Examples:
      kmgen memory init
      kmgen memory restore ADR-1
    """


@command.command("init")
@workspace_options()
def init(workspace: Workspace) -> None:
    """Add the block to MEMORY.md in the notes folder.

    It lists the rules, the decisions in force and the most important lessons, within a token
    budget. The hook and `kmgen sync` then keep it up to date.

    \b
    Example:
      kmgen memory init
    """

    state = "written" if start(workspace, warn) else "already up to date"
    say(f"{workspace.display_path(workspace.home.path(FILE))} is {state}.")


@command.command("archive")
@note_argument("note")
@workspace_options()
def archive(workspace: Workspace, note: str) -> None:
    """Keep a note out of MEMORY.md. `recall` still finds it.

    \b
    Example:
      kmgen memory archive cap-the-retries
    """
    print_changes(workspace, decide(workspace, note, "archived", warn))


@command.command("restore")
@note_argument("note")
@workspace_options()
def restore(workspace: Workspace, note: str) -> None:
    """Pin a note in MEMORY.md, even if it was archived or over the budget.

    \b
    Example:
      kmgen memory restore cap-the-retries
    """
    print_changes(workspace, decide(workspace, note, "pinned", warn))


@command.command("pull")
@click.argument("file", type=click.Path(), required=False)
@workspace_options()
def pull_entries(workspace: Workspace, file: str | None) -> None:
    """Turn the entries of a memory file into draft notes, and print their paths.

    By default it reads the text outside the generated block in MEMORY.md. Entries from outside
    the repository go to inbox/, which git ignores. No entry is pulled twice. FILE is not changed.

    \b
    Example:
      kmgen memory pull ~/.claude/CLAUDE.md
    """

    created, errors = pull(workspace, file, warn)
    for path in created:
        say(workspace.display_path(path))
    for error in errors:
        warn(error, "error")
    if created:
        private = created[0].startswith(workspace.home.path("inbox") + "/")
        step = ", and `kmgen mv` it out of the inbox" if private else ""
        hint(
            f"Created {pluralize(len(created), 'draft')}. "
            f"To keep one, remove its `draft: true`{step}."
        )
    elif not errors:
        hint("Nothing new to pull.")
    if errors:
        raise click.exceptions.Exit(1)
