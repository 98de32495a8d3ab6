"""Checking a graph, and printing the findings."""

from typing import TYPE_CHECKING

from kmgen.checks import engine, report
from kmgen.cli.output import print_findings, print_json, say
from kmgen.core.terminal import pluralize
from kmgen.graph.graph import Graph
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.git.change import Change


def print_check(
    workspace: Workspace,
    style: str,
    since: "tuple[str, Change] | None" = None,
    *,
    strict: bool = False,
) -> int:
    """`since` is a ref as the user gave it, with the change from there. Returns the exit code."""
    graph = Graph.load(workspace)
    found = engine.check_since(graph, since[1]) if since else engine.check_graph(graph)
    findings = [each._replace(path=workspace.display_path(each.path)) for each in found]
    if style == "json":
        print_json(report.as_json(findings))
    elif style == "text":
        print_findings(findings)
        new = f" new since {since[0]}" if since else ""
        say(f"Checked {pluralize(len(graph.notes), 'note')}: {report.tally(findings)}{new}.")
    else:
        from kmgen.github.formats import render

        print(render(findings, style), end="")
    return int(engine.has_errors(findings) or (strict and bool(findings)))
