"""The command table, and what each entry point imports."""

import sys

import click
import pytest

from kmgen.cli.app import COMMANDS, app

HEAVY = {"mkdocs", "mcp", "git", "detect_secrets", "frontmatter", "rich.console"}


def imported_modules(project, *statements):
    program = ["import sys", "from kmgen.cli.app import *", *statements, "print(*sys.modules)"]
    return set(project.run(sys.executable, "-c", "\n".join(program)).out.splitlines()[-1].split())


@pytest.mark.parametrize("name", COMMANDS)
def test_the_table_repeats_each_summary(name):
    command = app.get_command(click.Context(app), name)
    assert command.help.partition("\n")[0] == COMMANDS[name]


def test_help_and_completing_a_command_name_import_no_command(folder):
    modules = imported_modules(
        folder, "main(['--help'])", "assert app.shell_complete(click.Context(app), '')"
    )
    assert "kmgen.cli.app" in modules
    assert not modules & {"kmgen.cli.commands", *HEAVY}


def test_loading_a_command_for_completion_imports_no_heavy_library(folder):
    modules = imported_modules(folder, "for name in COMMANDS: app.get_command(None, name)")
    assert "kmgen.cli.commands.site" in modules
    assert not modules & {"mkdocs", "mcp", "detect_secrets"}


def test_everyday_commands_import_no_heavy_library(repo):
    repo.write("knowledge/lessons/a.md", "# Cap the retries\n")
    commands = [["check"], ["list"], ["brief", "a.py"], ["recall", "retries"]]
    for command in commands:
        repo.kmgen(*command)
    modules = imported_modules(repo, *(f"assert main({each}) == 0" for each in commands))
    assert "kmgen.cli.commands.recall" in modules
    assert not modules & HEAVY
