"""Writes the parts of the manual and the plugin that come from the code. Run `make docs`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from docs.plugin import plugin_files
from kmgen.checks.engine import rule_module
from kmgen.cli.app import app
from kmgen.core.config import Config
from kmgen.core.config_file import KEYS, NAMES, Key
from kmgen.core.finding import RULES

ROOT = Path(__file__).parent.parent
MARK = "<!-- `make docs` writes the rest of this page. -->\n\n"
_SHARED_OPTION = re.compile(
    r"(?m)^  (-h|--dir|--user(?= +Use)|--project|--named)\b.*\n(?: {3,}.*\n)*"
)
_JSON_TYPES = {
    int: "integer",
    str: "string",
    bool: "boolean",
    list: "array",
    tuple: ["string", "array"],
}


def generated_files() -> dict[Path, str]:
    endings = {
        "commands": "\n".join(_command_sections(app, _root_context())),
        "configuration": _key_table(),
        "rules": _rule_table(),
        "notes": _field_table(),
    }
    files = {ROOT / "kmgen/schemas/config.schema.json": _config_schema()}
    for name, ending in endings.items():
        page = ROOT / f"docs/{name}.md"
        files[page] = page.read_text("utf-8").partition(MARK)[0] + MARK + ending
    for rule, severity in RULES.items():
        text = f"# {rule}\n\n{MARK}Default severity: {severity}.\n\n{rule_module(rule).__doc__}"
        files[ROOT / f"docs/rules/{rule}.md"] = text
    return files | {ROOT / path: text for path, text in plugin_files().items()}


def _root_context() -> click.Context:
    """As a real run has it, since click keeps the first help option that a command was given."""
    return click.Context(app, info_name="kmgen", **app.context_settings)


def _command_sections(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command
        context = click.Context(command, parent, name, terminal_width=96, max_content_width=96)
        page = command.get_help(context)
        shared = ", ".join(f"`{flag}`" for flag in _SHARED_OPTION.findall(page) if flag != "-h")
        text = re.sub(r"\nOptions:\n(?!  -)", "", _SHARED_OPTION.sub("", page + "\n")).rstrip()
        also = shared and f"\n[Shared options](#shared-options): {shared}.\n"
        yield f"## {context.command_path}\n\n```text\n{text}\n```\n{also}"
        if isinstance(command, click.Group):
            yield from _command_sections(command, context)


def _table(*rows: tuple[str, ...]) -> str:
    lines = (rows[0], ("---",) * len(rows[0]), *rows[1:])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _rule_table() -> str:
    rows = [
        (f"[`{rule}`](rules/{rule}.md)", severity, str(rule_module(rule).__doc__).split("\n")[0])
        for rule, severity in RULES.items()
    ]
    return _table(("Rule", "Default", "Finds"), *rows)


def _field_table() -> str:
    schema = json.loads((ROOT / "kmgen/schemas/header.schema.json").read_text("utf-8"))
    rows = [(f"`{name}`", each["description"]) for name, each in schema["properties"].items()]
    return _table(("Field", "Meaning"), *rows)


def _default(key: Key) -> Any:
    default = Config._field_defaults.get(key.field)
    return None if default == "" else default


def _key_table() -> str:
    rows = []
    for key in KEYS:
        default = "" if _default(key) is None else f"`{json.dumps(_default(key))}`"
        choices = ", ".join(f'`"{choice}"`' for choice in key.choices)
        rows.append((f"`{key.name}`", default, key.help + (choices and f" One of {choices}.")))
    return _table(("Key", "Default", "Meaning"), *rows)


def _config_schema() -> str:
    root = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "kmgen.toml"}
    for key in KEYS:
        node: dict[str, Any] = root
        for part in key.name.split("."):
            node["type"] = "object"
            if part in NAMES:
                node["propertyNames"] = {"enum": NAMES[part]}
            if part.isupper():
                node = node.setdefault("additionalProperties", {})
            else:
                node["additionalProperties"] = False
                node = node.setdefault("properties", {}).setdefault(part, {})
        limits = {
            "enum": key.choices or None,
            "items": {"type": "string"} if key.type in (list, tuple) else None,
            "minItems": 1 if key.type is tuple else None,
            "minimum": 1 if key.type is int else None,
            "default": _default(key),
        }
        node.update(description=key.help, type=_JSON_TYPES[key.type])
        node.update({name: limit for name, limit in limits.items() if limit is not None})
    return json.dumps(root, indent=2) + "\n"


if __name__ == "__main__":
    for file, content in generated_files().items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, "utf-8", newline="\n")
