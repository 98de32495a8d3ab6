import click

from kmgen.brief.briefing import DEFAULT_BUDGET
from kmgen.cli.brief_output import print_brief
from kmgen.cli.options import json_option, workspace_options
from kmgen.workspace.workspace import Workspace


@click.command("brief")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--since", metavar="REF", help="All that changed since the merge base with REF.")
@click.option("--about", metavar="TEXT", help="A plan in words, before any file has changed.")
@click.option(
    "--budget",
    metavar="TOKENS",
    type=click.IntRange(min=1),
    default=DEFAULT_BUDGET,
    show_default=True,
    help="The most to print.",
)
@json_option
@workspace_options()
def command(
    workspace: Workspace,
    paths: tuple[str, ...],
    since: str | None,
    about: str | None,
    budget: int,
    as_json: bool,
) -> None:
    """Show the decisions and lessons that bear on some code.

    By default, on the uncommitted change. A PATH is a file or a folder, and need not exist yet.

    \b
    Examples:
      kmgen brief src/queue/worker.py
      kmgen brief --since origin/main
      kmgen brief --about "poll the database for new jobs"
    """
    if about is not None and not about.strip():
        raise click.UsageError("--about needs some words. Say what you plan to do.")
    print_brief(workspace, paths, as_json=as_json, since=since, about=about, budget=budget)
