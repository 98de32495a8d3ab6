import click

from kmgen.cli.check_output import print_check
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, warn
from kmgen.git.change import Change
from kmgen.workspace.workspace import Workspace


@click.command("check")
@click.option(
    "--since", metavar="REF", help="Only findings that are new since the merge base with REF."
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--fix", is_flag=True, help="Repair links to moved files, and one-sided supersedes.")
@json_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="How to print the findings.",
)
@workspace_options()
def command(
    workspace: Workspace, since: str | None, strict: bool, fix: bool, as_json: bool, style: str
) -> int:
    """Check the notes against every rule, secrets too.

    Exits with 1 when there are errors.

    \b
    Examples:
      kmgen check --dir docs/adr
      kmgen check --since origin/main --format github
    """
    if as_json and style != "text":
        raise click.UsageError(f"Choose one of --json and --format {style}.")
    change = (since, Change.since(workspace.require_repo("--since"), since)) if since else None
    if fix:
        from kmgen.authoring.repairs import repair

        for path in sorted(repair(workspace, warn)):
            hint(f"fixed {workspace.display_path(path)}")
    return print_check(workspace, "json" if as_json else style, change, strict=strict)
