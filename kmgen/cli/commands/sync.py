import click

from kmgen.cli.options import workspace_options
from kmgen.cli.output import print_changes, say, warn
from kmgen.core.terminal import pluralize
from kmgen.sync.update import sync
from kmgen.workspace.workspace import Workspace


@click.command("sync")
@click.option(
    "--check", "only_check", is_flag=True, help="Write nothing; exit with 1 if a file is stale."
)
@click.option("--backfill", is_flag=True, help="Also stamp old notes, from history.")
@click.option("--upgrade", is_flag=True, help="Move to the newest format of the blocks.")
@workspace_options()
def command(workspace: Workspace, only_check: bool, backfill: bool, upgrade: bool) -> int:
    """Stamp new notes and rebuild the generated blocks.

    The hook does this at each commit. This command changes the work tree and stages nothing.

    \b
    Example:
      kmgen sync --check
    """

    changes = sync(workspace, warn, write=not only_check, backfill=backfill, upgrade=upgrade)
    if not changes:
        here = workspace.rebuilds_here()
        say(
            "Everything is up to date."
            if here
            else "Nothing to stamp. Blocks are rebuilt on the default branch only."
        )
    elif only_check:
        for path in sorted(changes):
            say(f"stale {workspace.display_path(path)}")
        say(f"{pluralize(len(changes), 'file')} out of date. Run `kmgen sync`.")
    else:
        print_changes(workspace, changes)
    return int(only_check and bool(changes))
