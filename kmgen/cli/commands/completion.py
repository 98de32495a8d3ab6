import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def command(shell: str) -> None:
    """Print a shell completion script.

    \b
    Examples:
      eval "$(kmgen completion bash)"     in ~/.bashrc
      eval "$(kmgen completion zsh)"      in ~/.zshrc
      kmgen completion fish | source      in ~/.config/fish/config.fish
    """
    app = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](app, {}, "kmgen", "_KMGEN_COMPLETE").source())
