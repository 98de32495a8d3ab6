import os
from pathlib import Path

import click

from kmgen.cli.options import dir_option
from kmgen.cli.output import hint, is_interactive
from kmgen.core.config import CONFIG_FILE
from kmgen.core.errors import KmgenError
from kmgen.git.repo import find_repo
from kmgen.workspace.project import require_notes_folder

_HOST, _PORT = "127.0.0.1", 8765


@click.command("mcp")
@click.option(
    "--http", "use_http", is_flag=True, help="Serve streamable HTTP at /mcp instead of stdio."
)
@click.option(
    "--host",
    metavar="H",
    help=f"The address for --http; {_HOST} by default. Non-loopback needs KMGEN_MCP_TOKEN.",
)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"The port for --http; {_PORT} by default, and 0 picks a free one.",
)
@dir_option
def command(use_http: bool, host: str | None, port: int | None, folders: tuple[str, ...]) -> None:
    """Serve the notes to assistants over MCP.

    After `kmgen setup`, the assistant starts this command itself.

    \b
    Examples:
      kmgen mcp
      kmgen mcp --dir ~/code/shop/knowledge
      kmgen mcp --http --port 8765
    """
    if not use_http and (host is not None or port is not None):
        raise click.UsageError("--host and --port require --http.")
    # The MCP SDK is slow to import, and help and completion don't need it.
    from kmgen.mcp import call, graphs, http, stdio

    # Desktop apps start servers in an arbitrary folder and without a shell, so an absolute
    # --dir also selects the project.
    folders = tuple(map(os.path.expanduser, folders))
    if folders and os.path.isabs(folders[0]):
        os.chdir(_find_project_root(os.path.realpath(folders[0])))
    cwd = os.path.realpath(os.getcwd())
    state = call.State(cwd, folders, is_shared=use_http)
    if use_http:
        require_notes_folder(graphs.served_workspace(folders, cwd, hint))
        address = _HOST if host is None else host, _PORT if port is None else port
        http.serve_http(state, *address, lambda url: hint(f"Serving MCP at {url}"))
    else:
        if is_interactive():
            hint("Waiting for an MCP client on stdin. To set one up: kmgen setup PLATFORM")
        stdio.serve_stdio(state)


def _find_project_root(folder: str) -> str:
    """Return the repository root, else the nearest folder with a config, else the parent."""
    parent = os.path.dirname(folder)
    if not os.path.isdir(parent):
        raise KmgenError(f"--dir names {folder}, but there is no folder {parent}. Check the path.")
    if repo := find_repo(folder if os.path.isdir(folder) else parent):
        return repo.root
    above = (Path(folder), *Path(folder).parents)
    return next((str(each) for each in above if (each / CONFIG_FILE).is_file()), parent)
