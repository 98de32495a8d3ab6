import os

import click

from kmgen.cli.options import json_option
from kmgen.cli.output import hint, is_interactive, print_json, say
from kmgen.core.errors import KmgenError
from kmgen.workspace import choose, registry
from kmgen.workspace.choose import choose_workspace
from kmgen.workspace.compare import compare


@click.group("graphs")
def command() -> None:
    """List, register and compare knowledge bases.

    A project's own notes work without registering. Register them to use them from anywhere.

    \b
    Examples:
      kmgen graphs add billing ~/src/billing/knowledge
      kmgen recall "retry storm" --named billing
    """


@command.command("list")
@json_option
def list_graphs(as_json: bool) -> None:
    """List the registered knowledge bases.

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
        hint("Nothing is registered. Run `kmgen graphs add NAME PATH` or `kmgen init --user`.")
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        missing = "" if os.path.isdir(row["path"]) else "  (missing)"
        say(
            f"{row['name']:<{width}}  {row['type']:<13}  {row['status']:<8}  {row['path']}{missing}"
        )


@command.command("add")
@click.argument("name")
@click.argument("path", type=click.Path(), required=False)
@click.option("--yes", is_flag=True, help="Register it even if it contains other knowledge bases.")
def add(name: str, path: str | None, yes: bool) -> None:
    """Register a knowledge base under a name.

    PATH is the notes folder or its project's root. The default is the current project.

    \b
    Example:
      kmgen graphs add billing ~/src/billing/knowledge
    """
    folder = (
        _resolve_folder("project")
        if path is None
        else choose.resolve_notes_folder(path, os.getcwd())
    )
    if not os.path.isdir(folder):
        raise KmgenError(
            f"{folder} is not a folder. Specify a notes folder, or run `kmgen init` first."
        )
    if any((each.name, each.folder) == (name, folder) for each in registry.entries()):
        registry.activate(name)
    else:
        _register(name, folder, confirmed=yes)
    say(f"'{name}' is {folder}. Use it from anywhere with --named.")


def _register(name: str, folder: str, *, confirmed: bool) -> None:
    try:
        registry.register(name, folder, confirmed=confirmed)
    except registry.AncestorError as error:
        if not is_interactive():
            raise KmgenError(f"{error} To register it anyway, add --yes.") from None
        click.confirm(f"{error} Register it anyway?", abort=True, err=True)
        registry.register(name, folder, confirmed=True)


@command.command("compare")
@click.argument("a")
@click.argument("b")
def compare_graphs(a: str, b: str) -> None:
    """Show whether two knowledge bases are copies, worktrees or have diverged.

    A and B are each a registered name, `project`, `personal` or a folder.

    \b
    Example:
      kmgen graphs compare knowledge ../other-clone/knowledge
    """

    folders = _resolve_folder(a), _resolve_folder(b)
    say(f"{compare(*folders)}\nA is {folders[0]}\nB is {folders[1]}")


def _resolve_folder(given: str) -> str:
    """Resolve a name or path. A name takes precedence, so use `./` to mean the folder."""
    if given in ("project", "personal"):
        workspace = choose_workspace(None, user=given == "personal", named=None, start=os.getcwd())
        return workspace.absolute(workspace.home.dir)
    if os.path.basename(given) == given:
        # Use the entry directly, so that archived knowledge bases can be compared too.
        known = {each.name: each for each in registry.entries()}
        if given in known:
            return choose.entry_folder(known[given])
        if not os.path.exists(os.path.expanduser(given)):
            raise registry.UnknownNameError(given, list(known))
    return choose.resolve_notes_folder(given, os.getcwd())
