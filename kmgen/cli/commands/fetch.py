import os

import click

from kmgen.cli.output import hint, say, warn
from kmgen.core.config import CONFIG_FILE, LOCK_FILE
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.graph.derived import with_sources
from kmgen.graph.graph import Graph
from kmgen.graph.sourced import own_name
from kmgen.sources.changes import changes
from kmgen.sources.fetch import Fetched, fetch
from kmgen.workspace.project import project_workspace


@click.command("fetch")
@click.option("--update", is_flag=True, help="Move each pin to its newest commit.")
def command(update: bool) -> None:
    """Get the notes of the repositories that kmgen.toml names as sources.

    Each is fetched at its commit in kmgen.lock. One that has no pin yet gets one.

    \b
    Examples:
      kmgen fetch
      kmgen fetch --update
    """
    workspace = project_workspace(start=os.getcwd())
    before = read_if_present(workspace.absolute(LOCK_FILE))
    if not workspace.config.sources and before is None:
        say(f"There are no sources. Add [sources.NAME], with a `url`, to {CONFIG_FILE}.")
        return
    results = fetch(workspace, _report, update=update)
    for each in results:
        if each.previous:
            say(f"{each.source.name}: {each.previous.commit[:12]} -> {each.source.commit[:12]}")
            for change, note in changes(workspace, each.previous, each.source):
                say(f"  {change:<8} {note}")
    # Parse the new notes now, so that the next commit need not.
    if with_sources(Graph.load(workspace)).meant_for_others and not own_name(workspace):
        warn(
            "No rule of a source applies, because this repository has no name to match `repos`. "
            f'Add a remote, or set `name = "OWNER/REPOSITORY"` in {CONFIG_FILE}.'
        )
    if read_if_present(workspace.absolute(LOCK_FILE)) != before:
        say(f"Updated {LOCK_FILE}. Commit it. `kmgen check --audit` lists violations.")
    if failed := [each.source.name for each in results if each.error]:
        raise KmgenError(f"{len(failed)} of {len(results)} sources failed: {', '.join(failed)}.")


def _report(result: Fetched, done: int, total: int) -> None:
    source = result.source
    if result.error:
        warn(result.error, "error")
    else:
        state = "already cached" if result.was_cached else "fetched"
        hint(f"[{done}/{total}] {source.name}: {state} at {source.commit[:12]}")
    for each in result.warnings:
        warn(f"{source.name}: {each}")
