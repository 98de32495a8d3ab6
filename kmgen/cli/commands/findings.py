"""Commands that report findings."""

import os

import click

from kmgen.checks import engine, report
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import is_binary, is_text, scan_files
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import hint, print_findings, print_json, say, warn
from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.finding import Finding
from kmgen.core.terminal import pluralize
from kmgen.git.change import Change
from kmgen.git.worktree import WorkTree
from kmgen.github.formats import render
from kmgen.graph.graph import Graph
from kmgen.workspace import places
from kmgen.workspace.earlier import require_notes_folder_after
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


@click.command("check")
@click.option(
    "--since",
    metavar="REF",
    help="Report only findings that are new since the merge base with REF.",
)
@click.option(
    "--audit",
    is_flag=True,
    help="Also list the violations of `enforce` and `forbid` that the code already has.",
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
@workspace_options(must_exist=False)
def check_command(
    workspace: Workspace,
    since: str | None,
    audit: bool,
    strict: bool,
    fix: bool,
    as_json: bool,
    style: str,
) -> int:
    """Check the notes against every rule, including secrets.

    Exits with 1 when there are errors.

    \b
    Examples:
      kmgen check --dir docs/adr
      kmgen check --since origin/main --format github
      kmgen check --audit
    """
    if as_json and style != "text":
        raise click.UsageError(f"Choose one of --json and --format {style}.")
    change = Change.since(workspace.require_repo("--since"), since) if since else None
    require_notes_folder_after(workspace, lambda: change)
    if fix:
        # Imported here to keep a plain check fast.
        from kmgen.authoring.repairs import repair

        for path in sorted(repair(workspace, warn)):
            hint(f"fixed {workspace.display_path(path)}")
    graph = Graph.load(workspace)
    found = engine.check_graph(graph) if change is None else engine.check_since(graph, change)
    audited, audit_lines = _audit(graph, found) if audit else ([], [])
    if as_json or style != "text":
        found += audited
    findings = [each._replace(path=workspace.display_path(each.path)) for each in found]
    if as_json:
        print_json(report.as_json(findings))
    elif style == "text":
        for line in audit_lines:
            say(line)
        print_findings(findings)
        new = f" new since {since}" if since else ""
        say(f"Checked {pluralize(len(graph.notes), 'note')}: {report.tally(findings)}{new}.")
        for line in report.summary(findings):
            say(line)
    else:
        print(render(findings, style), end="")
    return int(engine.has_errors(findings) or (strict and bool(findings or audited)))


def _audit(graph: Graph, found: list[Finding]) -> tuple[list[Finding], list[str]]:
    from kmgen.checks.audit_report import audit_report

    return audit_report(graph, found)


@click.command("scan")
@click.argument("given", metavar="[PATH]...", nargs=-1, type=click.Path())
@json_option
@workspace_options(must_exist=False)
def scan_command(workspace: Workspace, given: tuple[str, ...], as_json: bool) -> int:
    """Scan for secrets and personal data.

    Scans each PATH, or the notes folder by default. Exits with 1 when there are errors.

    \b
    Example:
      kmgen scan notes.md docs/
    """
    if given:
        files = sorted({path for each in given for path in _files_at(workspace, each)})
        found = engine.finish(scan_files(workspace, workspace.work_tree(), files), workspace.config)
    else:
        context = CheckContext(Graph.load(require_notes_folder(workspace)))
        files, found = context.files, engine.run(context, engine.SCAN_RULES)
    findings = [each._replace(path=workspace.display_path(each.path)) for each in found]
    if as_json:
        print_json(report.as_json(findings))
    else:
        print_findings(findings)
        named_binary = workspace.work_tree().read(filter(is_binary, files))
        binary = sum(not is_text(data) for _, data in named_binary)
        skipped = f" Not scanned: {pluralize(binary, 'binary file')}." if binary else ""
        say(f"Scanned {pluralize(len(files) - binary, 'file')}: {report.tally(findings)}.{skipped}")
    return int(engine.has_errors(findings))


def _files_at(workspace: Workspace, given: str) -> list[str]:
    if places.is_symlink_into_personal(os.path.join(workspace.start, given)):
        raise KmgenError(f"{given} is a symlink into your personal notes. Scan them with --user.")
    path = workspace.path_of(os.path.realpath(given))
    if os.path.isfile(given):
        return [path]
    if not os.path.isdir(given):
        raise KmgenError(f"File or folder {given} not found. Check the name.")
    tree = WorkTree(workspace.root, [path], workspace.repo if paths.is_within(path, "") else None)
    # Scan a folder that was named explicitly even if git ignores all of it.
    return list(tree.listing.versions or WorkTree(workspace.root, [path], None).listing.versions)
