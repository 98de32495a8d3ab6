import click

from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import hint, print_changes, say, warn
from kmgen.core.terminal import pluralize
from kmgen.workspace.workspace import Workspace


@click.group("memory")
def command() -> None:
    """Keep MEMORY.md: what an assistant should know at the start.

    \b
    Examples:
      kmgen memory init
      kmgen memory restore ADR-1
    """


@command.command("init")
@workspace_options()
def init(workspace: Workspace) -> None:
    """Add the block to MEMORY.md in the graph's folder.

    It lists the rules, the decisions in force and the weightiest lessons, within a budget of
    tokens. From then on the hook and `kmgen sync` keep it current.

    \b
    Example:
      kmgen memory init
    """
    from kmgen.memory.block import FILE
    from kmgen.memory.commands import start

    state = "written" if start(workspace, warn) else "current already"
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
    _decide(workspace, note, "archived")


@command.command("restore")
@note_argument("note")
@workspace_options()
def restore(workspace: Workspace, note: str) -> None:
    """Pin a note in MEMORY.md, whether you or the budget left it out.

    \b
    Example:
      kmgen memory restore cap-the-retries
    """
    _decide(workspace, note, "pinned")


def _decide(workspace: Workspace, note: str, choice: str) -> None:
    from kmgen.memory.commands import decide

    changes = decide(workspace, note, choice, warn)
    print_changes(workspace, changes)


@command.command("pull")
@click.argument("file", type=click.Path(), required=False)
@workspace_options()
def pull_entries(workspace: Workspace, file: str | None) -> None:
    """Turn the entries of a memory file into draft notes, and print their paths.

    By default it reads what stands outside the block in MEMORY.md. Entries from outside the repo
    land in inbox/, which git ignores. None is pulled twice, and FILE is left as it is.

    \b
    Example:
      kmgen memory pull ~/.claude/CLAUDE.md
    """
    from kmgen.importers.memory_file import pull

    created, refusals = pull(workspace, file, warn)
    for path in created:
        say(workspace.display_path(path))
    for refusal in refusals:
        warn(refusal, "error")
    if created:
        private = created[0].startswith(workspace.home.path("inbox") + "/")
        step = ", and `kmgen mv` it out of the inbox" if private else ""
        hint(
            f"Made {pluralize(len(created), 'draft')}. To keep one, remove its `draft: true`{step}."
        )
    elif not refusals:
        hint("Nothing new to pull.")
    if refusals:
        raise click.exceptions.Exit(1)
