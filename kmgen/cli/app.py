"""The table of commands, and the conversion of exceptions to messages and exit codes."""

import errno
import importlib
import os
import sys
from collections.abc import Callable

import click
from click.shell_completion import CompletionItem

import kmgen
from kmgen.cli.output import warn
from kmgen.core.errors import KmgenError, did_you_mean

# The summaries are repeated here so that `--help` and completion import no command.
SECTIONS = {
    "Set up": {
        "init": "Create a notes folder, and adopt existing ones.",
        "install": "Install the git hooks and merge driver in this clone.",
        "uninstall": "Remove the git hooks and merge driver from this clone.",
        "status": "Show the state of the notes and of the setup.",
        "completion": "Print a shell completion script.",
        "schema": "Print the JSON Schema for front matter or for kmgen.toml.",
    },
    "Write": {
        "new": "Create a note from a template and print its path.",
        "mine": "List the commits that deserve a note, best first.",
        "link": "Link the first note to the second.",
        "mark": "Set a decision's status.",
        "supersede": "Mark one record as superseded by another, in both files.",
        "govern": "Record which code a note applies to.",
        "renumber": "Renumber an ADR and update the references to it.",
        "mv": "Move or rename a note and update the links to it.",
    },
    "Maintain": {
        "check": "Check the notes against every rule, including secrets.",
        "scan": "Scan for secrets and personal data.",
        "sync": "Stamp new notes and rebuild the generated blocks.",
    },
    "Read": {
        "list": "List the notes.",
        "show": "Show a note and its links.",
        "recall": "Search the notes by symptom, error message or keywords.",
        "brief": "Show the decisions and lessons that apply to some code.",
        "build": "Build a searchable site from the notes.",
        "serve": "Serve the site locally, with live reload.",
    },
    "Assistants": {
        "setup": "Set up an AI assistant: rules, skills, hooks and MCP.",
        "prompt": "Print a prompt for a model that has no tools.",
        "mcp": "Serve the notes to assistants over MCP.",
        "memory": "Manage MEMORY.md, which assistants read at startup.",
        "import": "Import another tool's notes, or an assistant's transcripts.",
    },
    "Other knowledge bases": {
        "fetch": "Get the notes of the repositories that kmgen.toml names as sources.",
        "graphs": "List, register and compare knowledge bases.",
    },
}
COMMANDS = {name: summary for section in SECTIONS.values() for name, summary in section.items()}
# The commands that are not in a module of their own name.
_MODULES = {
    **dict.fromkeys(("list", "show"), "notes"),
    **dict.fromkeys(("check", "scan"), "findings"),
    **dict.fromkeys(("completion", "schema"), "editors"),
    **dict.fromkeys(("install", "uninstall"), "hooks"),
    **dict.fromkeys(("build", "serve"), "site"),
    **dict.fromkeys(("mv", "renumber"), "moving"),
    **dict.fromkeys(("link", "mark", "supersede"), "lifecycle"),
    "import": "import_",
}


class _LazyGroup(click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command '{cmd_name}'.{did_you_mean(cmd_name, COMMANDS)}")
        module = importlib.import_module(f"kmgen.cli.commands.{_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, f"{cmd_name}_command", None) or module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in section.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        commands = [
            CompletionItem(name, help=summary)
            for name, summary in COMMANDS.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)


@click.group("kmgen", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(kmgen.__version__, message="kmgen %(version)s")
def app() -> None:
    """Keep a team's decision records and lessons up to date, using git.

    \b
    Examples:
      kmgen init
      kmgen new lesson "Cap the retries" --category queue
      kmgen check --dir docs/adr
    """


def main(arguments: list[str]) -> int:
    def run() -> int:
        try:
            code = app.main(arguments, prog_name="kmgen", standalone_mode=False)
        except click.ClickException as error:
            error.show()
            return 2
        except click.Abort:
            return 130
        return code if isinstance(code, int) else 0

    return run_with_error_handling(run)


def run_with_error_handling(command: Callable[[], int]) -> int:
    try:
        code = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except KmgenError as error:
        return _fail(str(error), error.exit_code)
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return _fail(
            f"{error.filename or 'kmgen'}: {error.strerror or error}. Fix this and try again."
        )
    except Exception as error:
        if isinstance(error, UnicodeError) and sys.getfilesystemencoding() != "utf-8":
            return _fail("A file name can't be encoded in this locale. Set PYTHONUTF8=1.")
        if os.environ.get("KMGEN_DEBUG"):
            raise
        return _fail(f"This is a bug in kmgen: {error!r}. Set KMGEN_DEBUG=1 for a traceback.")
    return code


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _fail(message: str, code: int = 2) -> int:
    warn(message, "error")
    return code
