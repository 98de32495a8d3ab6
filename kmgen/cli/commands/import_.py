import os

import click

from kmgen.cli.options import workspace_options
from kmgen.cli.output import say, warn
from kmgen.core.terminal import pluralize
from kmgen.importers import kg_workflow, knowledge_graph, transcripts
from kmgen.importers.report import Report
from kmgen.workspace.workspace import Workspace

_SOURCES = ("knowledge-graph", "kg-workflow", "claude-code", "codex")
_MAX_LISTED = 10


@click.command("import")
@click.argument("source", metavar="SOURCE", type=click.Choice(_SOURCES, case_sensitive=False))
@click.argument("path", required=False, type=click.Path(exists=True))
@workspace_options(must_exist=False)
def command(workspace: Workspace, source: str, path: str | None) -> int:
    """Import another tool's notes, or an assistant's transcripts.

    SOURCE is knowledge-graph, kg-workflow, claude-code or codex. PATH is a file or a folder, by
    default where that tool keeps its data. Secrets are masked, and nothing is imported twice.

    \b
    Examples:
      kmgen import knowledge-graph
      kmgen import claude-code
    """
    if source in ("claude-code", "codex"):
        return _import_transcripts(workspace, source, path)

    if source == "kg-workflow":
        file = kg_workflow.find_file(workspace, path)
        return _print_report(kg_workflow.import_file(workspace, file))
    codes = []
    for file in knowledge_graph.find_files(workspace, path):
        target = knowledge_graph.workspace_to_import_into(workspace, file, warn)
        codes.append(_print_report(knowledge_graph.import_file(target, file)))
    return max(codes)


def _import_transcripts(workspace: Workspace, source: str, path: str | None) -> int:

    if workspace.home.name != "project":
        raise click.UsageError("Transcripts can only be imported into the project they are about.")
    read = transcripts.import_codex if source == "codex" else transcripts.import_claude_code
    report = read(workspace, path)
    code = _print_report(report, "file", "session")
    if report.created or report.updated:
        say("Git ignores them. Search them with: kmgen recall QUERY --transcripts")
    elif not report.known:
        say(f"No sessions found for {os.path.basename(workspace.root)}.")
    return code


def _print_report(report: Report, output_noun: str = "note", input_noun: str = "node") -> int:
    """Print the report and return the exit code: 1 if everything was skipped."""
    for lines, label in ((report.warnings, ""), (report.skipped, "Skipped: ")):
        for line in lines:
            warn(label + line)
    for verb, files in (("created", report.created), ("updated", report.updated)):
        for file in files[:_MAX_LISTED]:
            say(f"{verb} {report.workspace.display_path(file)}")
        if len(files) > _MAX_LISTED:
            say(f"{verb} {len(files) - _MAX_LISTED:,} more")
    say(
        f"{pluralize(len(report.created), output_noun)} created, {len(report.updated):,} updated, "
        f"{pluralize(report.known, input_noun)} imported before, {len(report.skipped):,} skipped."
    )
    return int(bool(report.skipped) and not (report.created or report.updated or report.known))
