"""Commands that move a note and update the references to it."""

import click

from kmgen.authoring.moving import Moved, move_note, renumber_note
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, say, warn
from kmgen.workspace.workspace import Workspace


@click.command("mv")
@note_argument("name")
@click.argument("destination", metavar="PATH", type=click.Path())
@workspace_options()
def mv_command(workspace: Workspace, name: str, destination: str) -> None:
    """Move or rename a note and update the links to it.

    PATH is a file or a folder in the notes folder; a bare name renames in place. Like
    `git mv`, it stages the rename, and nothing else.

    \b
    Example:
      kmgen mv cap-the-retries knowledge/lessons-learned/jobs/
    """

    print_move(workspace, move_note(workspace, name, destination, warn))


def print_move(workspace: Workspace, moved: Moved) -> None:
    old, new = workspace.display_path(moved.old), workspace.display_path(moved.new)
    say(f"moved {old} to {new}" if old != new else f"updated {new}")
    if moved.others:
        print_changes(workspace, moved.others)
    for line in moved.skipped_links:
        say(f"not updated: {line}")


@click.command("renumber")
@note_argument("name")
@click.argument("number", metavar="[N]", type=click.IntRange(0, 999_999), required=False)
@workspace_options()
def renumber_command(workspace: Workspace, name: str, number: int | None) -> None:
    """Renumber an ADR and update the references to it.

    Without N it uses the next number that is free on every branch. It lists references that it
    did not update, such as a bare number that could mean either of two records.

    \b
    Example:
      kmgen renumber knowledge/decisions/ADR-001-use-a-queue.md
    """

    print_move(workspace, renumber_note(workspace, name, number, warn))
