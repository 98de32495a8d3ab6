import os

import click

from kmgen.authoring.reading import load_with_ignored
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_json, say, warn
from kmgen.cli.progress import show_progress
from kmgen.core.terminal import pluralize
from kmgen.git import commits, refs
from kmgen.importers.commits.lesson import write_drafts
from kmgen.importers.commits.mining import mine
from kmgen.importers.commits.selection import code_repo
from kmgen.workspace.workspace import Workspace


@click.command("mine")
@click.option("--since", metavar="REF", help="Read only the commits after this one.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many commits to list.",
)
@json_option
@click.option("--write", is_flag=True, help="Save a draft lesson for each commit listed.")
@workspace_options(must_exist=False)
def command(
    workspace: Workspace, since: str | None, limit: int, as_json: bool, write: bool
) -> None:
    """List the commits that deserve a note, best first.

    These are reverts with a reason, fixes that explain a cause, fixes of fixes, and choices
    between alternatives. Bots, bumps, typos and what a note already covers are left out.

    \b
    Examples:
      kmgen mine
      kmgen mine --since v2.0 --limit 3 --write
    """

    repo = code_repo(workspace, os.getcwd())
    ids = commits.history(repo, since)
    if refs.shallow_boundary(repo):
        warn("This clone is shallow. To read all of the history, run `git fetch --unshallow`.")
    graph = load_with_ignored(workspace)
    with show_progress() as progress:
        found, covered = mine(graph, repo, ids, limit, progress)
    if as_json:
        fields = ("commit", "title", "reason")
        print_json({"candidates": [{key: getattr(c, key) for key in fields} for c in found]})
    else:
        for each in found:
            say(f"{each.commit[:10]}  {each.title}\n{'':12}{each.date}, {each.reason}")
    if covered:
        hint(f"Left out {pluralize(covered, 'commit')} that a note or a draft covers.")
    if not found:
        hint(f"Found nothing for a new note in {pluralize(len(ids), 'commit')}.")
    elif not write:
        hint(f"To start a lesson from one: kmgen new lesson --from {found[0].commit[:10]}")
    elif saved := list(write_drafts(graph, repo, [each.commit for each in found], warn)):
        for path in saved:
            (hint if as_json else say)(f"created {workspace.display_path(path)}")
        hint("To finish a draft, answer its prompts, delete its `draft: true` line, and commit it.")
