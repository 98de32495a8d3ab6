import json
import shutil

import click

from kmgen.assistants.common_settings import SERVER
from kmgen.assistants.platforms import PERSONAL, PLATFORMS
from kmgen.assistants.setup import configured_platforms, is_detected, preview, remove_setup, set_up
from kmgen.cli.options import project_options
from kmgen.cli.output import hint, say, warn
from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.workspace.workspace import Workspace


@click.command("setup")
@click.argument("name", metavar="PLATFORM")
@click.option("--print", "only_print", is_flag=True, help="Show what it adds, and write nothing.")
@click.option("--remove", is_flag=True, help="Remove what it added.")
@project_options(must_exist=False)
def command(workspace: Workspace, name: str, only_print: bool, remove: bool) -> None:
    """Set up an AI assistant: rules, skills, hooks and MCP.

    \b
    PLATFORM is aider, claude-code, claude-desktop, codex, continue, copilot,
    cursor, gemini, jetbrains, lm-studio, ollama, opencode or windsurf.
    `list` shows which are installed and set up.

    \b
    Examples:
      kmgen setup copilot
      kmgen setup list
      kmgen setup another-assistant --print
    """

    name = name.lower()
    unknown = f"kmgen has no setup for '{name}'.{did_you_mean(name, PLATFORMS)}"
    if only_print and remove:
        raise click.UsageError("Choose one of --print and --remove.")
    if name == "list":
        _list(workspace)
    elif name in PLATFORMS and only_print:
        for path, data in preview(workspace, name).items():
            say(f"==> {path} <==\n{(data or b'').decode()}")
    elif name in PLATFORMS:
        _change(workspace, name, remove)
    elif only_print:
        say(json.dumps({"mcpServers": {"kmgen": SERVER}}, indent=2))
        hint(f"{unknown} Most accept the above.")
    else:
        raise KmgenError(
            f"{unknown} `kmgen setup list` "
            "names the platforms, and --print gives MCP settings that suit most others."
        )


def _list(workspace: Workspace) -> None:

    wired = configured_platforms(workspace)
    say(f"{'PLATFORM':16}{'DETECTED':10}SET UP")
    for name in PLATFORMS:
        detected = "yes" if is_detected(workspace, name) else "no"
        say(f"{name:16}{detected:10}{'yes' if name in wired else 'no'}")


def _change(workspace: Workspace, name: str, remove: bool) -> None:

    before, after, warnings = (remove_setup if remove else set_up)(workspace, name)
    for path, data in sorted(after.items()):
        verb = "removed" if data is None else "created" if before[path] is None else "updated"
        say(f"{verb} {path}")
    for warning in warnings:
        warn(warning)
    if not after:
        say(f"Nothing to remove for {name}." if remove else f"{name} is already set up.")
    elif not remove:
        hint(PLATFORMS[name].next_steps)
        if name not in PERSONAL:
            hint("Commit these files to give the whole team the same setup.")
            if not shutil.which("kmgen"):
                warn("`kmgen` is not on PATH, where the assistant will look for it. Add it.")
