import click

from kmgen.checks import engine, report
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_findings, print_json, say, warn
from kmgen.core.terminal import pluralize
from kmgen.git.change import Change
from kmgen.github.formats import render
from kmgen.graph.graph import Graph
from kmgen.workspace.workspace import Workspace


@click.command("check")
@click.option(
    "--since",
    metavar="REF",
    help="Report only findings that are new since the merge base with REF.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--fix",
    is_flag=True,
    help="Fix links to moved files, one-sided supersedes and legacy encodings.",
)
@json_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="The output format.",
)
@workspace_options()
def command(
    workspace: Workspace, since: str | None, strict: bool, fix: bool, as_json: bool, style: str
) -> int:
    """Check the notes against every rule, including secrets.

    Exits with 1 when there are errors.

    \b
    Examples:
      kmgen check --dir docs/adr
      kmgen check --since origin/main --format github
    """
    if as_json and style != "text":
        raise click.UsageError(f"Choose one of --json and --format {style}.")
    change = Change.since(workspace.require_repo("--since"), since) if since else None
    if fix:
        # Imported here to keep a plain check fast.
        from kmgen.authoring.repairs import repair

        for path in sorted(repair(workspace, warn)):
            hint(f"fixed {workspace.display_path(path)}")
    graph = Graph.load(workspace)
    found = engine.check_graph(graph) if change is None else engine.check_since(graph, change)
    findings = [each._replace(path=workspace.display_path(each.path)) for each in found]
    if as_json:
        print_json(report.as_json(findings))
    elif style == "text":
        print_findings(findings)
        new = f" new since {since}" if since else ""
        say(f"Checked {pluralize(len(graph.notes), 'note')}: {report.tally(findings)}{new}.")
    else:
        print(render(findings, style), end="")
    return int(engine.has_errors(findings) or (strict and bool(findings)))
