"""Commands that support shells and editors."""

from importlib import resources

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion_command(shell: str) -> None:
    """Print a shell completion script.

    \b
    Examples:
      eval "$(kmgen completion bash)"     in ~/.bashrc
      eval "$(kmgen completion zsh)"      in ~/.zshrc
      kmgen completion fish | source      in ~/.config/fish/config.fish
    """
    app = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](app, {}, "kmgen", "_KMGEN_COMPLETE").source())


@click.command("schema")
@click.argument("name", type=click.Choice(["header", "config"]))
def schema_command(name: str) -> None:
    """Print the JSON Schema for front matter or for kmgen.toml.

    Editors use it to complete and check keys as you type.

    \b
    Example:
      kmgen schema config > kmgen.schema.json
    """
    file = resources.files("kmgen") / "schemas" / f"{name}.schema.json"
    click.echo(file.read_text("utf-8"), nl=False)
