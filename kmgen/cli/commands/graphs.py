import os

import click

from kmgen.cli.options import json_option
from kmgen.cli.output import at_a_terminal, hint, print_json, say
from kmgen.core.errors import KmgenError
from kmgen.workspace import named, registry
from kmgen.workspace.choose import choose_workspace


@click.group("graphs")
def command() -> None:
    """List, register and compare graphs.

    A project's own graph needs no registering. A name lets you reach it from anywhere.

    \b
    Examples:
      kmgen graphs add billing ~/src/billing/knowledge
      kmgen recall "retry storm" --named billing
    """


@command.command("list")
@json_option
def list_graphs(as_json: bool) -> None:
    """List the registered graphs.

    \b
    Example:
      kmgen graphs list
    """
    rows = [
        {"name": e.name, "type": e.type, "status": e.status, "path": e.path.replace(os.sep, "/")}
        for e in registry.entries()
    ]
    if as_json:
        print_json({"graphs": rows})
        return
    if not rows:
        hint("No graph is registered. Run `kmgen graphs add NAME PATH` or `kmgen init --user`.")
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        missing = "" if os.path.isdir(row["path"]) else "  (missing)"
        say(
            f"{row['name']:<{width}}  {row['type']:<13}  {row['status']:<8}  {row['path']}{missing}"
        )


@command.command("add")
@click.argument("name")
@click.argument("path", type=click.Path(), required=False)
@click.option("--yes", is_flag=True, help="Register it even if it holds other graphs.")
def add(name: str, path: str | None, yes: bool) -> None:
    """Register a graph under a name.

    PATH is its folder, or the root of its project; by default, this project's graph.

    \b
    Example:
      kmgen graphs add billing ~/src/billing/knowledge
    """
    folder = _folder_of("project") if path is None else named.graph_folder(path)
    if not os.path.isdir(folder):
        raise KmgenError(f"{folder} is no folder. Name one with notes, or run `kmgen init` first.")
    if any((each.name, each.folder) == (name, folder) for each in registry.entries()):
        registry.activate(name)
    else:
        _register(name, folder, confirmed=yes)
    say(f"'{name}' is {folder}. Reach it from anywhere with --named.")


def _register(name: str, folder: str, *, confirmed: bool) -> None:
    try:
        registry.register(name, folder, confirmed=confirmed)
    except registry.AncestorError as error:
        if not at_a_terminal():
            raise KmgenError(f"{error} To register it all the same, add --yes.") from None
        click.confirm(f"{error} Register it all the same?", abort=True, err=True)
        registry.register(name, folder, confirmed=True)


@command.command("compare")
@click.argument("a")
@click.argument("b")
def compare_graphs(a: str, b: str) -> None:
    """Tell a copy or a worktree from a graph that has diverged.

    A and B are each a registered name, `project`, `personal` or a folder.

    \b
    Example:
      kmgen graphs compare knowledge ../other-clone/knowledge
    """
    from kmgen.workspace.compare import compare

    folders = _folder_of(a), _folder_of(b)
    say(f"{compare(*folders)}\nA is {folders[0]}\nB is {folders[1]}")


def _folder_of(given: str) -> str:
    """A name comes before a folder of that name, which `./` then reaches."""
    if given in ("project", "personal"):
        workspace = choose_workspace(None, user=given == "personal", named=None)
        return workspace.absolute(workspace.home.dir)
    if os.path.basename(given) == given:
        # An archived graph is just what one compares, so it stands for itself here.
        known = {each.name: each for each in registry.entries()}
        if given in known:
            return named.entry_folder(known[given])
        if not os.path.exists(os.path.expanduser(given)):
            raise registry.UnknownNameError(given, list(known))
    return named.graph_folder(given)
