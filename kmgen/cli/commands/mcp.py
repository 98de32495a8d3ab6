import os
from pathlib import Path

import click

from kmgen.cli.options import dir_option
from kmgen.cli.output import at_a_terminal, hint
from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.git.repo import find_repo
from kmgen.workspace.project import project_workspace, require_notes_folder

_HOST, _PORT = "127.0.0.1", 8765


@click.command("mcp")
@click.option("--http", is_flag=True, help="Serve streamable HTTP at /mcp instead of stdio.")
@click.option(
    "--host",
    metavar="H",
    help=f"The address for --http; {_HOST} by default. Off loopback, set KMGEN_MCP_TOKEN.",
)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"The port for --http; {_PORT} by default, and 0 takes a free one.",
)
@dir_option
def command(http: bool, host: str | None, port: int | None, folder: str | None) -> None:
    """Serve the graph to assistants over MCP.

    An assistant starts this itself, once `kmgen setup` has wired it up.

    \b
    Examples:
      kmgen mcp
      kmgen mcp --dir ~/code/shop/knowledge
      kmgen mcp --http --port 8765
    """
    if not http and (host is not None or port is not None):
        raise click.UsageError("--host and --port go with --http.")
    from kmgen.mcp.call import State

    # A desktop app starts its servers anywhere, and with no shell. So a full path to the graph
    # names the project too.
    if folder and os.path.isabs(folder := os.path.expanduser(folder)):
        os.chdir(_project_around(os.path.realpath(folder)))
    cwd = os.path.realpath(os.getcwd())
    state = State(cwd, folder, is_shared=http)
    if http:
        from kmgen.mcp.http import serve_http

        require_notes_folder(project_workspace(folder, start=cwd))
        address = _HOST if host is None else host, _PORT if port is None else port
        serve_http(state, *address, lambda url: hint(f"Serving MCP at {url}"))
    else:
        from kmgen.mcp.stdio import serve_stdio

        if at_a_terminal():
            hint("Waiting for an MCP client on stdin. To wire one up: kmgen setup PLATFORM")
        serve_stdio(state)


def _project_around(folder: str) -> str:
    """The graph's repo; outside git, the nearest folder with a config, or else its parent."""
    parent = os.path.dirname(folder)
    if not os.path.isdir(parent):
        raise KmgenError(f"--dir names {folder}, but there is no folder {parent}. Check the path.")
    if repo := find_repo(folder if os.path.isdir(folder) else parent):
        return repo.root
    above = (Path(folder), *Path(folder).parents)
    return next((str(each) for each in above if (each / CONFIG_FILE).is_file()), parent)
