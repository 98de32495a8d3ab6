import json
import shutil

import click

from kmgen.assistants.common_settings import SERVER
from kmgen.assistants.platforms import CAPTURE_HOOKS, PERSONAL, PLATFORMS
from kmgen.assistants.settings.additions import Addition
from kmgen.assistants.setup import (
    SetupResult,
    configured_platforms,
    is_detected,
    preview,
    remove_capture,
    remove_setup,
    set_up,
)
from kmgen.cli.options import project_options
from kmgen.cli.output import hint, say, warn
from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.github import copilot
from kmgen.workspace.workspace import Workspace


@click.command("setup")
@click.argument("name", metavar="PLATFORM")
@click.option("--print", "only_print", is_flag=True, help="Show what it adds, and write nothing.")
@click.option("--capture", is_flag=True, help="Also import each conversation when it ends.")
@click.option("--remove", is_flag=True, help="Remove what it added. With --capture, only that.")
@project_options(must_exist=False)
def command(workspace: Workspace, name: str, only_print: bool, capture: bool, remove: bool) -> None:
    """Set up an AI assistant: rules, skills, hooks and MCP.

    \b
    PLATFORM is aider, claude-code, claude-desktop, codex, continue, copilot,
    cursor, gemini, jetbrains, lm-studio, ollama, opencode or windsurf.
    `list` shows which are installed and set up.

    \b
    Examples:
      kmgen setup copilot
      kmgen setup claude-code --capture
      kmgen setup list
      kmgen setup another-assistant --print
    """

    name = name.lower()
    unknown = f"kmgen has no setup for '{name}'.{did_you_mean(name, PLATFORMS)}"
    if only_print and remove:
        raise click.UsageError("Choose one of --print and --remove.")
    if capture and name not in CAPTURE_HOOKS:
        raise click.UsageError(f"--capture works only with {' and '.join(CAPTURE_HOOKS)}.")
    if name == "list":
        _list(workspace)
    elif name in PLATFORMS and only_print:
        for path, data in preview(workspace, name, _more(workspace, name, capture)).items():
            say(f"==> {path} <==\n{(data or b'').decode()}")
    elif name in PLATFORMS and remove:
        _remove(workspace, name, capture)
    elif name in PLATFORMS:
        _set_up(workspace, name, capture)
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


def _more(workspace: Workspace, name: str, capture: bool) -> list[Addition]:
    """Return what is added besides the platform's own settings."""
    if name != "copilot":
        return [CAPTURE_HOOKS[name]] if capture else []
    steps, problems = copilot.setup_steps(workspace)
    for problem in problems:
        warn(problem)
    return [*steps]


def _set_up(workspace: Workspace, name: str, capture: bool) -> None:
    result = set_up(workspace, name, _more(workspace, name, capture))
    _report(result, f"{name} is already set up.")
    if not result.after:
        return
    hint(PLATFORMS[name].next_steps)
    if capture:
        folder = workspace.display_path(workspace.home.path("chat-history"))
        hint(f"Each person's conversations will go to their own {folder}/, which git ignores.")
    if name not in PERSONAL:
        hint("Commit these files to give the whole team the same setup.")
        if not shutil.which("kmgen"):
            warn("`kmgen` is not on PATH, where the assistant will look for it. Add it.")


def _remove(workspace: Workspace, name: str, only_capture: bool) -> None:
    optional: dict[str, Addition] = {**CAPTURE_HOOKS, "copilot": copilot.SetupStep()}
    if only_capture:
        result = remove_capture(workspace, name)
    else:
        result = remove_setup(workspace, name, [optional[name]] if name in optional else [])
    _report(result, f"Nothing to remove for {name}.")


def _report(result: SetupResult, if_unchanged: str) -> None:
    before, after, warnings = result
    for path, data in sorted(after.items()):
        verb = "removed" if data is None else "created" if before[path] is None else "updated"
        say(f"{verb} {path}")
    for warning in warnings:
        warn(warning)
    if not after:
        say(if_unchanged)
