import os
import sys
from collections import Counter

import click

from kmgen.checks import engine, report
from kmgen.cli.options import workspace_options
from kmgen.cli.output import say
from kmgen.core.config import CONFIG_FILE, KINDS
from kmgen.core.terminal import paint, plain, pluralize
from kmgen.graph.graph import Graph
from kmgen.workspace.workspace import Workspace

Part = tuple[str, bool, str]
"""A name, whether it is in place, and where or else how to get it."""


@click.command("status")
@workspace_options()
def command(workspace: Workspace) -> None:
    """Show the health of the graph, and what is wired up.

    \b
    Example:
      kmgen status
    """
    graph = Graph.load(workspace)
    say(f"Graph in {workspace.display_path(workspace.home.dir) or '.'}")
    for line in _health(graph):
        say(f"  {line}")
    if workspace.home.name == "project":
        say("\nSet-up")
        for name, wired, detail in _set_up(graph):
            mark = paint("yes" if wired else "no ", "green" if wired else "yellow", sys.stdout)
            click.echo(f"  {mark}  {name:<22} {plain(detail)}")


def _health(graph: Graph) -> list[str]:
    from kmgen.codelinks.stated import governing_nothing

    notes = graph.notes.values()
    kinds = Counter(note.kind for note in notes)
    names = {"adr": "decision", "note": "other note"}
    counts = ", ".join(pluralize(kinds[k], names.get(k, k)) for k in KINDS if kinds[k])
    lines = [pluralize(len(notes), "note") + (f": {counts}" if counts else "")]
    findings = engine.check_graph(graph)
    lines.append(report.tally(findings) + (". `kmgen check` lists them." if findings else ""))
    if stale := sum(each.rule == "stale-generated" for each in findings):
        lines.append(f"{pluralize(stale, 'file')} with stale generated text. Run `kmgen sync`.")
    if proposed := sum(note.kind == "adr" and note.status == "proposed" for note in notes):
        lines.append(f"{pluralize(proposed, 'decision')} proposed. Answer with `kmgen mark`.")
    if graph.workspace.home.name == "project" and (idle := len(governing_nothing(graph))):
        verb = "governs" if idle == 1 else "govern"
        advice = "`kmgen govern NOTE` suggests globs."
        lines.append(f"{pluralize(idle, 'decision')} in force {verb} nothing. {advice}")
    return lines


def _set_up(graph: Graph) -> list[Part]:
    from kmgen.assistants.setup import wired_platforms
    from kmgen.github.workflows import CHECK, PAGES
    from kmgen.hooks.install import wiring
    from kmgen.memory import block

    workspace = graph.workspace

    def file_part(name: str, path: str, how: str) -> Part:
        present = os.path.exists(workspace.absolute(path))
        return name, present, path if present else f"Run `kmgen {how}`."

    assistants = ", ".join(wired_platforms(workspace))
    return [
        file_part("config", CONFIG_FILE, "init"),
        *wiring(workspace),
        file_part("pull-request check", CHECK, "init"),
        file_part("published site", PAGES, "init --publish"),
        file_part("memory file", workspace.home.path(block.FILE), "memory init"),
        ("assistants", bool(assistants), assistants or "`kmgen setup list` shows them."),
    ]
