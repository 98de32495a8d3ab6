import os

import click

from kmgen.cli.options import project_options
from kmgen.cli.output import say
from kmgen.core.terminal import pluralize
from kmgen.workspace.workspace import Workspace


@click.command("build")
@click.option(
    "--out", metavar="DIR", type=click.Path(), help="Where to put the site. By default site/."
)
@click.option(
    "--engine",
    type=click.Choice(["mkdocs", "zensical"]),
    default="mkdocs",
    help="What draws the theme. Zensical needs the `zensical` extra.",
)
@project_options()
def command(workspace: Workspace, out: str | None, engine: str) -> None:
    """Build the notes into a site with search.

    A secret in anything to be published stops the build, which then exits with 1.

    \b
    Examples:
      kmgen build
      kmgen build --dir docs/adr --out public
    """
    from kmgen.cli.site_output import progress_shown, warn_of_problems
    from kmgen.site.build import build_site

    with progress_shown() as progress:
        site, folder = build_site(workspace, out, engine, progress)
    warn_of_problems(site)
    here = os.getcwd()
    shown = folder.relative_to(here) if folder.is_relative_to(here) else folder
    say(f"Built {pluralize(site.notes, 'note')} into {shown.as_posix()}/.")
