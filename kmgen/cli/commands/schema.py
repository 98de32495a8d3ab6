from importlib import resources

import click


@click.command("schema")
@click.argument("name", type=click.Choice(["header", "config"]))
def command(name: str) -> None:
    """Print the JSON Schema for front matter or for kmgen.toml.

    Editors use it to complete and check keys as you type.

    \b
    Example:
      kmgen schema config > kmgen.schema.json
    """
    file = resources.files("kmgen") / "schemas" / f"{name}.schema.json"
    click.echo(file.read_text("utf-8"), nl=False)
