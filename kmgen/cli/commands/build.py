import os

import click

from kmgen.cli.options import project_options
from kmgen.cli.output import say
from kmgen.cli.site_output import print_problems, show_progress
from kmgen.core.terminal import pluralize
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
def command(workspace: Workspace, out: str | None, engine: str) -> None:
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
    print_problems(site)
    here = os.getcwd()
    shown = folder.relative_to(here) if folder.is_relative_to(here) else folder
    say(f"Built {pluralize(site.notes, 'note')} into {shown.as_posix()}/.")
