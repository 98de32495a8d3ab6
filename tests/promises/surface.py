"""The public surface, a line for each thing that a program may rely on."""

import os

import anyio
import click
import yaml
from mcp import Client, StdioServerParameters

from docs.generate import ROOT
from kmgen.cli.app import app
from kmgen.core.config_file import KEYS, parse_config
from kmgen.core.finding import RULES

_JSON_COMMANDS = (
    "list",
    "show ADR-2",
    "check",
    "scan",
    "recall queue",
    "brief src/queue/worker.py --about sleep",
    "graphs list",
)


def surface(project):
    """`project` must give each of the JSON commands something to print."""
    return {
        *_commands(app, "kmgen"),
        *(line for command in _JSON_COMMANDS for line in json_keys(project, command)),
        *(f"rule: {rule} is by default {severity}" for rule, severity in RULES.items()),
        *(f"config: {key.name} is {key.type.__name__}" for key in KEYS),
        *(f"config: {key.name} is str" for key in KEYS if key.type is tuple and _takes_text(key)),
        *(f"config: {key.name} = {choice}" for key in KEYS for choice in key.choices),
        *(f"header: {name}" for name in _read("kmgen/schemas/header.schema.json")["properties"]),
        *(f"hook id: {hook['id']}" for hook in _read(".pre-commit-hooks.yaml")),
        *(f"action: {k} = {v['default']!r}" for k, v in _read("action.yml")["inputs"].items()),
        *(line for tool in anyio.run(_tools, project) for line in _tool(tool)),
    }


def _takes_text(key):
    """Return whether a key that now takes a list still reads one string as a list of one."""
    if key.name.startswith("sources."):
        return False  # These can't be set alone. `test_organisation.py` covers them.
    return parse_config(f'{key.name} = "a"'.encode()) == parse_config(
        f'{key.name} = ["a"]'.encode()
    )


def _read(path):
    return yaml.safe_load((ROOT / path).read_text("utf-8"))


def _commands(group, lead):
    context = click.Context(group)
    for name in group.list_commands(context):
        command, line = group.get_command(context, name), f"{lead} {name}"
        yield f"command: {line}"
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for parameter in command.params:
            if parameter in arguments:
                names = [f"ARGUMENT{arguments.index(parameter) + 1}"]
            else:
                names = [each + ("" if parameter.is_flag else " VALUE") for each in parameter.opts]
            for each in names:
                yield f"command: {line} {each}"
                if parameter.required:
                    yield f"needed: {line} {each}"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"command: {line} {each} = {choice}"
        if isinstance(command, click.Group):
            yield from _commands(command, line)


def json_keys(project, command):
    def keys(value, lead):
        if isinstance(value, dict):
            for key, inner in value.items():
                yield f"{lead}.{key}"
                yield from keys(inner, f"{lead}.{key}")
        for item in value if isinstance(value, list) else ():
            yield from keys(item, f"{lead}[]")

    printed = project.kmgen(*command.split(), "--json", code=None).json
    return keys(printed, f"json: {command.split()[0]} ")


async def _tools(project):
    server = StdioServerParameters(
        command="kmgen", args=["mcp"], cwd=project.root, env=dict(os.environ)
    )
    async with Client(server) as client:
        return (await client.list_tools()).tools


def _tool(tool):
    yield f"mcp: {tool.name}"
    yield from _parameters(tool.input_schema, tool.name, tool.input_schema.get("$defs", {}))


def _parameters(schema, lead, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("enum", ()):
        yield f"mcp: {lead} = {choice}"
    for name in schema.get("required", ()):
        yield f"needed: {lead} {name}"
    for name, inner in schema.get("properties", {}).items():
        yield f"mcp: {lead} {name}"
        yield from _parameters(inner, f"{lead} {name}", definitions)
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _parameters(inner, lead, definitions)
