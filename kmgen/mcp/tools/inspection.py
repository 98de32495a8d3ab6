"""Tools to scan a knowledge base and to compare two."""

import os

from pydantic import Field

from kmgen.checks import engine
from kmgen.checks.scanning import scan_files
from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.patterns import PatternError, validate
from kmgen.core.terminal import pluralize
from kmgen.mcp import graphs
from kmgen.mcp.call import ToolCall
from kmgen.mcp.locations import locate
from kmgen.mcp.parameters import OnGraph, Parameters, Texts
from kmgen.workspace.compare import compare
from kmgen.workspace.project import require_notes_folder

_MAX_FINDINGS = 200


class CheckSensitiveArgs(OnGraph):
    kg_path: str = Field("", description="A folder or file in a notes folder; by default all of it")
    patterns: Texts = Field(default_factory=list, description="Further regular expressions")


class CompareArgs(Parameters):
    a: str = Field(description="A notes folder")
    b: str


def kg_check_sensitive(call: ToolCall, args: CheckSensitiveArgs) -> str:
    """Scan a knowledge base for secrets and personal data. Use it before the notes are shared."""
    for pattern in args.patterns:
        try:
            validate(pattern)
        except PatternError as error:
            raise KmgenError(f"In `patterns`, {error}.") from None
    if args.kg_path and not args.names_a_graph():
        near = graphs.current_workspace(call)
    else:
        near = require_notes_folder(graphs.resolve(call, args))
    workspace, folder = locate(call, args, args.kg_path or graphs.folder_of(near), near)
    graph = graphs.load(call, workspace)
    files = [path for path in graph.files if paths.is_within(path, folder)]
    if call.state.is_shared:
        files = [path for path in files if not graph.members.is_private(path)]
    if not files and not os.path.isdir(workspace.absolute(folder)):
        raise KmgenError(f"The notes folder has no file or folder {args.kg_path}. Check the name.")
    patterns = (*workspace.config.patterns, *(("custom", each) for each in args.patterns))
    widened = workspace._replace(config=workspace.config._replace(patterns=patterns))
    findings = engine.finish(scan_files(widened, graph.snapshot, files), workspace.config)
    lines = [
        f"- {workspace.display_path(each.path)}:{each.line} — [{each.rule}] "
        + each.message.partition(" If it is harmless")[0]
        for each in findings[:_MAX_FINDINGS]
    ]
    summary = f"Scanned {pluralize(len(files), 'file')}: {pluralize(len(findings), 'finding')}."
    if len(findings) > len(lines):
        call.notify(f"Only the first {len(lines)} are listed. `kmgen scan` lists all.")
    return "\n".join([summary, *lines])


def kg_compare_graphs(call: ToolCall, args: CompareArgs) -> str:
    """Compare two notes folders. Use it before merging, archiving or deleting a likely copy."""
    if call.state.is_shared:
        raise KmgenError(graphs.ONLY_THE_PROJECT)
    found = [locate(call, args, each, graphs.current_workspace(call)) for each in (args.a, args.b)]
    return compare(*(workspace.absolute(path) for workspace, path in found))
