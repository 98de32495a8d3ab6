import os

import click

from kmgen.authoring.scaffold import InitResult, may_name_folders, other_record_folders, set_up
from kmgen.cli.options import dir_option
from kmgen.cli.output import hint, say, warn
from kmgen.core.terminal import pluralize
from kmgen.github.workflows import workflow_edits
from kmgen.hooks.install import install
from kmgen.site.mkdocs_file import site_config_edits, team_site_hints
from kmgen.workspace import personal
from kmgen.workspace.project import project_workspace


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
@click.option("--dry-run", is_flag=True, help="Print what would change, and change nothing.")
@dir_option
def command(
    publish: bool, source: str | None, user: bool, dry_run: bool, folders: tuple[str, ...]
) -> None:
    """Create a notes folder, and adopt existing ones.

    Creates knowledge/ and adopts the folders of records that it finds, or with --dir uses those
    folders alone. It builds the generated blocks and installs the hooks. It does not overwrite,
    stamp or commit anything, so it is safe to run again.

    \b
    Examples:
      kmgen init
      kmgen init --dry-run
      kmgen init --dir docs/adr
    """
    if user and (publish or source or folders or dry_run):
        raise click.UsageError("--user takes no other option: personal notes have no site or CI.")
    if user:
        _init_personal()
    else:
        _init_project(folders, source, publish=publish, dry_run=dry_run)


def _init_personal() -> None:

    workspace = personal.create()
    done = set_up(workspace, [], warn)
    _print_files(done)
    say('\nNext: kmgen new lesson "TITLE" --user')


def _init_project(
    folders: tuple[str, ...], source: str | None, *, publish: bool, dry_run: bool
) -> None:
    workspace = project_workspace(folders, start=os.getcwd())
    others = other_record_folders(workspace)
    if not folders and may_name_folders(workspace):
        for each in others:
            hint(f"Found {each}.")
        workspace, others = workspace.with_dirs(*workspace.dirs, *(f.dir for f in others)), []
    workflows, messages = (
        workflow_edits(workspace, source, publish=publish) if workspace.repo else ([], [])
    )
    done = set_up(workspace, [*site_config_edits(workspace), *workflows], warn, write=not dry_run)
    for folder, count in done.adopted.items() if done.created else ():
        verb = "Would adopt" if dry_run else "Adopted"
        say(f"{verb} {pluralize(count, 'note')} in {folder or '.'}.")
    _print_files(done, dry_run=dry_run)
    for each in others:
        say(f"{each.dir or '.'} also contains records. To use it, add it to `dir` in kmgen.toml.")
    for line in team_site_hints(workspace):
        say(line)
    if dry_run:
        if workspace.repo:
            say("would install the git hooks in this clone")
        say("Nothing was changed.")
        return
    no_repo = [
        "Not a git repository, so no hooks were installed. Run `git init`, then `kmgen init`."
    ]
    for line in [*(install(done.workspace) if workspace.repo else no_repo), *messages]:
        say(line)
    say("\nNext:")
    if done.adopted:
        say("  kmgen check                 list problems; existing ones don't block commits")
    else:
        say('  kmgen new adr "TITLE"       write a decision; or `new lesson`')
    say("  git add -A && git commit    the hook checks, stamps and indexes")
    say("  kmgen serve                 browse the notes as a site")
    say("Each teammate runs `kmgen install` once in their clone.")


def _print_files(done: InitResult, *, dry_run: bool = False) -> None:
    workspace, updated = done.workspace, done.updated
    create, update = ("would create", "would update") if dry_run else ("created", "updated")
    for path in done.created:
        if dry_run or os.path.basename(path) != ".gitkeep":
            say(f"{create} {workspace.display_path(path)}")
    shown = updated if dry_run else updated[:10]
    for path in shown:
        say(f"{update} {workspace.display_path(path)}")
    if len(updated) > len(shown):
        say(f"{update} {pluralize(len(updated) - len(shown), 'more file')}")
    if not done.created and not updated:
        say(f"{workspace.display_dirs()} is already set up; no files changed.")
