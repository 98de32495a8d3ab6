import os
import sys
from collections import Counter

import click

from kmgen.assistants.setup import configured_platforms
from kmgen.checks import engine, report
from kmgen.cli.options import workspace_options
from kmgen.cli.output import say
from kmgen.codelinks.stated import adrs_without_governs
from kmgen.core.config import CONFIG_FILE, KINDS
from kmgen.core.terminal import paint, plain, pluralize
from kmgen.github.workflows import CHECK, PAGES
from kmgen.graph.graph import Graph
from kmgen.hooks.install import installation_status
from kmgen.memory import block
from kmgen.workspace.workspace import Workspace

SetupItem = tuple[str, bool, str]
"""A name, whether it is installed, and either its location or how to install it."""


@click.command("status")
@workspace_options()
def command(workspace: Workspace) -> None:
    """Show the state of the notes and of the setup.

    \b
    Example:
      kmgen status
    """
    graph = Graph.load(workspace)
    say(f"Notes in {workspace.display_dirs()}")
    for line in _health(graph):
        say(f"  {line}")
    if workspace.home.name == "project":
        say("\nSetup")
        for name, installed, detail in _setup_items(graph):
            mark = paint(
                "yes" if installed else "no ", "green" if installed else "yellow", sys.stdout
            )
            click.echo(f"  {mark}  {name:<22} {plain(detail)}")


def _health(graph: Graph) -> list[str]:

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
        advice = "Accept or reject with `kmgen mark`."
        lines.append(f"{pluralize(proposed, 'decision')} proposed. {advice}")
    if graph.workspace.home.name == "project" and (unlinked := len(adrs_without_governs(graph))):
        verb = "governs" if unlinked == 1 else "govern"
        advice = "`kmgen govern --all` suggests globs."
        lines.append(f"{pluralize(unlinked, 'decision')} in force {verb} nothing. {advice}")
    return lines


def _setup_items(graph: Graph) -> list[SetupItem]:

    workspace = graph.workspace

    def file_item(name: str, path: str, how: str) -> SetupItem:
        present = os.path.exists(workspace.absolute(path))
        return name, present, path if present else f"Run `kmgen {how}`."

    assistants = ", ".join(configured_platforms(workspace))
    return [
        file_item("config", CONFIG_FILE, "init"),
        *installation_status(workspace),
        file_item("pull-request check", CHECK, "init"),
        file_item("published site", PAGES, "init --publish"),
        file_item("memory file", workspace.home.path(block.FILE), "memory init"),
        ("assistants", bool(assistants), assistants or "`kmgen setup list` shows them."),
    ]
