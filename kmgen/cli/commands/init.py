import os

import click

from kmgen.authoring.scaffold import other_record_folders, set_up
from kmgen.cli.options import dir_option
from kmgen.cli.output import say, warn
from kmgen.core.terminal import pluralize
from kmgen.github.workflows import workflow_edits
from kmgen.hooks.install import install
from kmgen.site.mkdocs_file import site_config_edits
from kmgen.workspace.choose import register_personal
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace


@click.command("init")
@click.option(
    "--publish", is_flag=True, help="Also write the workflow that deploys the site to GitHub Pages."
)
@click.option(
    "--source", metavar="SPEC", help="Where CI installs kmgen from: a git URL, with @COMMIT."
)
@click.option(
    "--user", is_flag=True, help="Create your personal knowledge base in ~/.kmgraph instead."
)
@dir_option
def command(publish: bool, source: str | None, user: bool, folder: str | None) -> None:
    """Create a notes folder, or adopt an existing one.

    Creates missing files, builds the generated blocks and installs the hooks. It does not
    overwrite, stamp or commit anything, so it is safe to run again.

    \b
    Examples:
      kmgen init
      kmgen init --dir docs/adr
    """
    if user and (publish or source or folder):
        raise click.UsageError("--user takes no other option: personal notes have no site or CI.")
    if user:
        _init_personal()
    else:
        _init_project(project_workspace(folder, start=os.getcwd()), source, publish=publish)


def _init_personal() -> None:

    workspace = register_personal()
    done = set_up(workspace, [], warn)
    _print_files(done.workspace, done.created, done.updated)
    say('\nNext: kmgen new lesson "TITLE" --user')


def _init_project(workspace: Workspace, source: str | None, *, publish: bool) -> None:

    workflows, messages = (
        workflow_edits(workspace, source, publish=publish) if workspace.repo else ([], [])
    )
    done = set_up(workspace, [*site_config_edits(workspace), *workflows], warn)
    if done.adopted and done.created:
        say(f"Adopted {pluralize(done.adopted, 'note')} in {workspace.home.dir or '.'}.")
    _print_files(workspace, done.created, done.updated)
    no_repo = [
        "Not a git repository, so no hooks were installed. Run `git init`, then `kmgen init`."
    ]
    for line in [*(install(done.workspace) if workspace.repo else no_repo), *messages]:
        say(line)
    for other in [] if done.adopted else other_record_folders(workspace):
        say(f"{other} also contains records. To use it instead, set `dir` in kmgen.toml.")
    say("\nNext:")
    if done.adopted:
        say("  kmgen check                 list problems; existing ones don't block commits")
    else:
        say('  kmgen new adr "TITLE"       write a decision; or `new lesson`')
    say("  git add -A && git commit    the hook checks, stamps and indexes")
    say("  kmgen serve                 browse the notes as a site")
    say("Each teammate runs `kmgen install` once in their clone.")


def _print_files(workspace: Workspace, created: list[str], updated: list[str]) -> None:
    for path in created:
        if os.path.basename(path) != ".gitkeep":
            say(f"created {workspace.display_path(path)}")
    for path in updated[:10]:
        say(f"updated {workspace.display_path(path)}")
    if len(updated) > 10:
        say(f"updated {pluralize(len(updated) - 10, 'more file')}")
    if not created and not updated:
        folder = workspace.display_path(workspace.home.dir) or "."
        say(f"{folder} is already set up; no files changed.")
