import os

import click

from kmgen.checks import engine, report
from kmgen.checks.context import CheckContext
from kmgen.checks.scanning import is_binary, scan_files
from kmgen.cli.options import json_option, workspace_options
from kmgen.cli.output import print_findings, print_json, say
from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.terminal import pluralize
from kmgen.git.worktree import WorkTree
from kmgen.graph.graph import Graph
from kmgen.workspace import places
from kmgen.workspace.project import require_notes_folder
from kmgen.workspace.workspace import Workspace


@click.command("scan")
@click.argument("given", metavar="[PATH]...", nargs=-1, type=click.Path())
@json_option
@workspace_options(must_exist=False)
def command(workspace: Workspace, given: tuple[str, ...], as_json: bool) -> int:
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
        binary = sum(map(is_binary, files))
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
