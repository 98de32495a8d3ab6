import os

import click

from kmgen.brief import render
from kmgen.brief.briefing import DEFAULT_BUDGET, brief
from kmgen.brief.subject import Subject
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_json, say
from kmgen.workspace.earlier import require_notes_folder_after
from kmgen.workspace.workspace import Workspace


@click.command("brief")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--since", metavar="REF", help="Use the changes since the merge base with REF.")
@click.option("--about", metavar="TEXT", help="Describe a change that you plan to make.")
@click.option(
    "--budget",
    metavar="TOKENS",
    type=click.IntRange(min=1),
    default=DEFAULT_BUDGET,
    show_default=True,
    help="Maximum length of the output.",
)
@json_option
@workspace_options(must_exist=False)
def command(
    workspace: Workspace,
    paths: tuple[str, ...],
    since: str | None,
    about: str | None,
    budget: int,
    as_json: bool,
) -> None:
    """Show the decisions and lessons that apply to some code.

    Uses the uncommitted changes by default. PATH is a file or folder, and need not exist yet.

    \b
    Examples:
      kmgen brief src/queue/worker.py
      kmgen brief --since origin/main
      kmgen brief --about "poll the database for new jobs"
    """
    if about is not None and not about.strip():
        raise click.UsageError("--about is empty. Describe what you plan to do.")
    require_notes_folder_after(
        workspace, lambda: Subject(workspace, (), since, None).change if workspace.repo else None
    )
    absolute = [os.path.join(os.getcwd(), path) for path in paths]
    result = brief(workspace, paths=absolute, since=since, about=about, budget=budget)
    if as_json:
        print_json(render.as_json(result))
        return
    parts = [render.as_text(result)]
    if not (result.changes or result.notes or result.warnings or result.left_out):
        subject = "this plan" if about else "these files" if paths else "this change"
        parts.insert(0, f"No notes apply to {subject}.")
        for path in paths:
            if not os.path.lexists(path):
                hint(f"{path} does not exist.")
    say("\n".join(filter(None, parts)))
