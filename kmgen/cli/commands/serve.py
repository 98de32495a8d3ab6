import contextlib
import signal

import click

from kmgen.cli.options import project_options
from kmgen.cli.output import hint, say, warn
from kmgen.core.errors import KmgenError
from kmgen.core.terminal import pluralize
from kmgen.workspace.workspace import Workspace


@click.command("serve")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port, by default 8000. With 0, any that is free.",
)
@project_options()
def command(workspace: Workspace, port: int) -> None:
    """Show the site on this machine, and reload it at each edit.

    It listens on loopback only, and writes nothing into the project.

    \b
    Example:
      kmgen serve --dir docs/adr --port 8001
    """
    from kmgen.cli.site_output import progress_shown, warn_of_problems
    from kmgen.site.serving.session import session

    # So that its scratch folder is removed, however it is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), session(workspace, port) as served:
        with progress_shown() as progress:
            site = served.build(progress)
        warn_of_problems(site)
        served.listen()
        say(f"Serving {pluralize(site.notes, 'note')} at {served.url} (Ctrl-C stops it)")
        while True:
            served.wait_for_change()
            try:
                known, site = site, served.build()
            except (KmgenError, OSError) as error:
                warn(f"{error}\nThe last site is still served.", "error")
            else:
                warn_of_problems(site, known)
                hint("Reloaded.")
