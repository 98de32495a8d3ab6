import click

from kmgen.authoring.moving import Moved, move_note
from kmgen.cli.options import note_argument, workspace_options
from kmgen.cli.output import print_changes, say, warn
from kmgen.workspace.workspace import Workspace


@click.command("mv")
@note_argument("name")
@click.argument("destination", metavar="PATH", type=click.Path())
@workspace_options()
def command(workspace: Workspace, name: str, destination: str) -> None:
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
