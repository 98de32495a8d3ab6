import contextlib
import signal

import click

from kmgen.cli.options import project_options
from kmgen.cli.output import hint, say, warn
from kmgen.cli.site_output import print_problems, show_progress
from kmgen.core.errors import KmgenError
from kmgen.core.terminal import pluralize
from kmgen.workspace.workspace import Workspace


@click.command("serve")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port. Default: 8000. Use 0 for any free port.",
)
@project_options()
def command(workspace: Workspace, port: int) -> None:
    """Serve the site locally, with live reload.

    It listens on loopback only, and writes nothing into the project.

    \b
    Example:
      kmgen serve --dir docs/adr --port 8001
    """

    # MkDocs is slow to import, and help and completion don't need it.
    from kmgen.site.serving.session import session

    # Treat SIGTERM like Ctrl-C, so that the temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), session(workspace, port) as served:
        with show_progress() as progress:
            site = served.build(progress)
        print_problems(site)
        served.listen()
        say(f"Serving {pluralize(site.notes, 'note')} at {served.url} (Ctrl-C stops it)")
        while True:
            served.wait_for_change()
            try:
                previous, site = site, served.build()
            except (KmgenError, OSError) as error:
                warn(f"{error}\nStill serving the previous build.", "error")
            else:
                print_problems(site, previous)
                hint("Reloaded.")
