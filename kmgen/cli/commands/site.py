"""Commands that build the site, with their progress and warnings."""

import contextlib
import os
import signal

import click

from kmgen.cli.options import project_options
from kmgen.cli.output import hint, say, warn
from kmgen.cli.progress import show_progress
from kmgen.core.errors import KmgenError
from kmgen.core.terminal import pluralize
from kmgen.site.compose import SHALLOW, Site
from kmgen.workspace.workspace import Workspace


@click.command("build")
@click.option("--out", metavar="DIR", type=click.Path(), help="The output folder. Default: site/.")
@click.option(
    "--engine",
    type=click.Choice(["mkdocs", "zensical"]),
    default="mkdocs",
    help="The site generator. Zensical needs the `zensical` extra.",
)
@project_options()
def build_command(workspace: Workspace, out: str | None, engine: str) -> None:
    """Build a searchable site from the notes.

    Exits with 1, without building, if a file to be published contains a secret.

    \b
    Examples:
      kmgen build
      kmgen build --dir docs/adr --out public
    """

    # MkDocs is slow to import, and help and completion don't need it.
    from kmgen.site.build import build_site

    with show_progress() as progress:
        site, folder = build_site(workspace, out, engine, progress)
    _print_problems(site)
    here = os.getcwd()
    shown = folder.relative_to(here) if folder.is_relative_to(here) else folder
    say(f"Built {pluralize(site.notes, 'note')} into {shown.as_posix()}/.")


@click.command("serve")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    help="The port. Default: 8000. Use 0 for any free port.",
)
@click.option("--edit", is_flag=True, help="Write and edit notes in the browser.")
@project_options()
def serve_command(workspace: Workspace, port: int, edit: bool) -> None:
    """Serve the site locally, with live reload.

    It listens on loopback only. Without --edit, it writes nothing into the project. With it, open
    the address that is printed: it has a token for this run.

    \b
    Examples:
      kmgen serve --edit
      kmgen serve --dir docs/adr --port 8001
    """

    # MkDocs is slow to import, and help and completion don't need it.
    from kmgen.site.serving.session import session

    # Treat SIGTERM like Ctrl-C, so that the temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), session(workspace, port, edit=edit) as served:
        with show_progress() as progress:
            site = served.build(progress)
        _print_problems(site)
        served.listen()
        say(f"Serving {pluralize(site.notes, 'note')} at {served.url} (Ctrl-C stops it)")
        while True:
            served.wait_for_change()
            try:
                previous, site = site, served.build()
            except (KmgenError, OSError) as error:
                warn(f"{error}\nStill serving the previous build.", "error")
            else:
                _print_problems(site, previous)
                hint("Reloaded.")


def _print_problems(site: Site, previous: Site | None = None) -> None:
    """Print the problems that the `previous` build did not already have."""
    reported = (
        {(each.path, each.rule, each.subject) for each in previous.problems} if previous else set()
    )
    for each in site.problems:
        if (each.path, each.rule, each.subject) not in reported:
            warn(each.without_severity)
    if site.shallow and not previous:
        warn(SHALLOW)
