"""Options shared by several commands."""

import functools
import os
from collections.abc import Callable
from typing import Any

import click

from kmgen.cli.output import hint
from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.graph.graph import Graph
from kmgen.workspace.choose import choose_workspace
from kmgen.workspace.project import project_workspace, require_notes_folder

Handler = Callable[..., Any]

dir_option = click.option(
    "--dir",
    "folders",
    metavar="PATH",
    multiple=True,
    type=click.Path(),
    help="A notes folder. Repeatable. Default: `dir` in kmgen.toml, else knowledge/, "
    "else the folders that kmgen finds.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def note_argument(
    name: str, metavar: str = "NOTE", *, required: bool = True
) -> Callable[[Handler], Handler]:
    return click.argument(
        name, metavar=metavar, required=required, shell_complete=_complete_note_names
    )


def _complete_note_names(context: click.Context, _: click.Parameter, typed: str) -> list[str]:

    given = context.params
    try:
        workspace = choose_workspace(
            given.get("folders"),
            user=bool(given.get("user")),
            named=given.get("named"),
            start=os.getcwd(),
        )
        notes = Graph.load(workspace).notes
    except KmgenError:
        return []
    names = notes if "/" in typed else map(paths.stem_of, notes)
    return sorted({name for name in names if name.casefold().startswith(typed.casefold())})


def workspace_options(*, must_exist: bool = True) -> Callable[[Handler], Handler]:
    """Add --dir, --user, --project and --named, and pass the Workspace as the first argument."""

    def decorate(handler: Handler) -> Handler:
        @dir_option
        @click.option("--user", is_flag=True, help="Use your personal notes.")
        @click.option("--project", is_flag=True, help="Use this project's notes (the default).")
        @click.option("--named", metavar="NAME", help="Use a registered knowledge base.")
        @functools.wraps(handler)
        def run(
            folders: tuple[str, ...], user: bool, project: bool, named: str | None, **rest: Any
        ) -> Any:
            if sum((user, project or bool(folders), named is not None)) > 1:
                raise click.UsageError("Use only one of --user, --named and --project or --dir.")
            workspace = choose_workspace(
                folders, user=user, named=named, start=os.getcwd(), warn=hint
            )
            return handler(require_notes_folder(workspace) if must_exist else workspace, **rest)

        return run

    return decorate


def project_options(*, must_exist: bool = True) -> Callable[[Handler], Handler]:
    """Add only --dir, for commands that need a project, and pass the Workspace.

    Commands that need no folder set up hooks and assistants, which use no discovered folder.
    """

    def decorate(handler: Handler) -> Handler:
        @dir_option
        @functools.wraps(handler)
        def run(folders: tuple[str, ...], **rest: Any) -> Any:
            notify = hint if must_exist else None
            workspace = project_workspace(folders, start=os.getcwd(), on_discovery=notify)
            return handler(require_notes_folder(workspace) if must_exist else workspace, **rest)

        return run

    return decorate
