"""Read kmgen.toml. One table of keys drives the parser, the docs and the JSON Schema."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from kmgen.core.config import (
    CONFIG_FILE,
    FIELDS,
    FORMAT,
    KINDS,
    STATUSES,
    Config,
    KindSettings,
    SourceSettings,
)
from kmgen.core.errors import KmgenError, did_you_mean
from kmgen.core.finding import RULES
from kmgen.core.patterns import PatternError, validate
from kmgen.core.text import NotTextError, decode


class Key(NamedTuple):
    name: str
    """A dotted name. An upper-case part matches any of NAMES[part], or else any name."""
    type: type
    """`tuple` stands for one text or a list of them."""
    help: str
    choices: tuple[str, ...] = ()

    @property
    def field(self) -> str:
        return "indexes" if self.name == "index" else self.name.replace(".", "_")


NAMES = {"KIND": KINDS, "RULE": tuple(RULES)}
KEYS = (
    Key("format", int, "The format version of generated blocks."),
    Key(
        "dir",
        tuple,
        "The notes folder (`.` for the root), or a list of folders and globs. Without it: "
        "`knowledge`, or else the folders that kmgen discovers.",
    ),
    Key("name", str, "What other repositories call this one. By default, from the remote."),
    Key("stamp", bool, "Stamp a note's front matter on its first commit."),
    Key(
        "rebuild",
        str,
        "When generated blocks are rewritten.",
        ("always", "default-branch", "never"),
    ),
    Key("index", bool, "Keep a generated index in each folder's README."),
    Key(
        "backlinks",
        str,
        "Which links get a backlink. `lessons` means those with a lesson at one end.",
        ("all", "lessons", "none"),
    ),
    Key("exclude", list, "Files to leave out, as `.gitignore` globs."),
    Key("statuses.WORD", str, "What one of your own status words means.", STATUSES),
    Key("fields.KEY", str, "The field that one of your own front matter keys stands for.", FIELDS),
    Key("links.roots", list, "More folders in which a link's target is looked for."),
    Key("links.ignore", list, "Globs of link targets that only your own site has."),
    Key("kinds.KIND.require", list, "Fields that every note of this kind must have."),
    Key("kinds.KIND.statuses", list, "The allowed statuses, normalised or as written."),
    Key("rules.RULE", str, "A rule's severity.", ("error", "warning", "off")),
    Key("scan.patterns.NAME", str, "A regular expression whose matches count as a `secret`."),
    Key("site.sessions", bool, "Publish session notes."),
    Key("site.filters", list, "More front matter fields to filter the site's lists by."),
    Key("sources.NAME.url", str, "The git address of a repository whose notes this one reads."),
    Key("sources.NAME.rev", str, "Its branch, tag or commit. By default, its default branch."),
    Key(
        "sources.NAME.dir",
        tuple,
        "Its notes folders. By default, those in its own `kmgen.toml`, or else those discovered.",
    ),
    Key("sources.NAME.publish", bool, "Put its notes on this site, and their text in rule files."),
    Key("memory.budget", int, "The token limit for the generated block in `MEMORY.md`."),
    Key("recall.semantic", bool, "Personal config only: make `--semantic` the default."),
    Key("recall.model", str, "Personal config only: the embedding model's folder or hub name."),
    Key("recall.all", bool, "Personal config only: make `--all` the default."),
)
_TYPE_NAMES = {
    int: "a whole number above 0",
    str: "text in quotes",
    bool: "true or false",
    list: 'a list of text, such as ["a", "b"]',
    tuple: 'text in quotes, or a list such as ["a", "b"]',
}
# Anything else, such as `ext::COMMAND` or `helper://`, would make git run a program.
_SOURCE_URL = r"(?:https?|ssh|git|file)://(?!-)\S+|(?!-|[^/]*::|[^/]*://)[^\0-\x1f]+"
_SOURCE_REV = r"(?:(?![-+])[^\0- ~^:?*\[\\]+)?"


def parse_config(data: bytes | None, source: str = CONFIG_FILE) -> Config:
    if data is None:
        return Config()
    table = _load_toml(data, source)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        return _from_newer_format(table, source)
    config = Config()
    for parts, key, value in _entries(table, ()):
        if key is None:
            config = config._replace(unsupported=(*config.unsupported, f"{source}: {value}"))
            continue
        if expected := _expected(key, value):
            raise KmgenError(f"{source}: '{'.'.join(parts)}' is {value!r}. Make it {expected}.")
        config = _set(config, parts, key, value)
    _check_patterns(config, source)
    for each in config.sources:
        if problem := _source_problem(each):
            raise KmgenError(f"{source}: [sources.{each.name}]: {problem}")
    return config


def _load_toml(data: bytes, source: str) -> dict[str, Any]:
    import tomllib

    try:
        text = decode(data)
        table = tomllib.loads(text.content)
    except tomllib.TOMLDecodeError as error:
        fix = _fix_for(str(error), text.content)
        raise KmgenError(f"{source} is not valid TOML: {error}. {fix}") from None
    except (NotTextError, RecursionError) as error:
        raise KmgenError(f"{source} is not valid TOML: {error}. Correct it.") from None
    if text.is_legacy and "\ufffd" in str(table):
        raise KmgenError(f"{source} is not UTF-8, so a setting can't be read. Save it as UTF-8.")
    return table


def _fix_for(error: str, text: str) -> str:
    """Name the character at a syntax error if it is one that is hard to see."""
    if place := re.search(r"line (\d+), column (\d+)", error):
        found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if found and found in "“”„‘’«»":
            return 'Replace the curly quotes with straight ones (").'
        if not found.isprintable():
            return f"Remove the invisible character U+{ord(found):04X} there."
    return "Correct it."


def _from_newer_format(table: dict[str, Any], source: str) -> Config:
    """Read the keys that are still valid, so that the hook can still scan for secrets."""
    message = f"{source}: format {table['format']} is not supported by this version. Upgrade kmgen."
    config = Config(unsupported=(message,))
    for parts, key, value in _entries(table, ()):
        if key and not _expected(key, value):
            config = _set(config, parts, key, value)
    return config._replace(sources=())


def _entries(
    table: dict[str, Any], above: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Key | None, Any]]:
    """Yield each path with its key and value, or with None and an error message."""
    depth = len(above)
    known = [(key, key.name.split(".")) for key in KEYS]
    known = [(key, parts) for key, parts in known if all(map(_matches, above, parts))]
    for name, value in table.items():
        path = (*above, name)
        key, parts = next((pair for pair in known if _matches(name, pair[1][depth])), (None, []))
        if key is None:
            names = [
                n for _, each in known for n in NAMES.get(each[depth], each[depth : depth + 1])
            ]
            hint = did_you_mean(name, names) or f" Use one of: {', '.join(dict.fromkeys(names))}."
            yield path, None, f"unknown key '{'.'.join(path)}'.{hint}"
        elif len(parts) == len(path):
            yield path, key, value
        elif isinstance(value, dict):
            yield from _entries(value, path)
        else:
            yield path, None, f"'{'.'.join(path)}' must be a table: write [{'.'.join(path)}]."


def _matches(name: str, part: str) -> bool:
    if part in NAMES:
        return name in NAMES[part]
    return part.isupper() or name == part


def _expected(key: Key, value: Any) -> str | None:
    """Return a description of the expected value, or None if the value is valid."""
    if key.choices:
        return None if value in key.choices else " or ".join(f'"{c}"' for c in key.choices)
    if key.type is tuple:
        items = value if isinstance(value, list) else [value]
        if {type(item) for item in items} != {str}:
            return _TYPE_NAMES[tuple]
        # In "docs\notes", TOML reads the backslash and the n as a line break.
        return (
            "a path with / between its folders" if re.search(r"[\0-\x1f]", "".join(items)) else None
        )
    valid = type(value) is key.type
    if valid and key.type is list:
        valid = all(isinstance(item, str) for item in value)
    if valid and key.type is int:
        valid = value > 0
    return None if valid else _TYPE_NAMES[key.type]


def _set(config: Config, parts: tuple[str, ...], key: Key, value: Any) -> Config:
    value = tuple(value) if isinstance(value, list) else value
    if key.type is tuple:
        # Windows takes either separator, and a teammate elsewhere must find the same folders.
        folders = (value,) if isinstance(value, str) else value
        value = tuple(each.replace("\\", "/") for each in folders)
    if parts[0] == "dir":
        return config._replace(dirs=value)
    if parts[0] == "statuses":
        return config._replace(statuses=(*config.statuses, (parts[1], value)))
    if parts[0] == "fields":
        return config._replace(fields=(*config.fields, (parts[1], value)))
    if parts[0] == "kinds":
        settings = config.kinds.get(parts[1], KindSettings())._replace(**{parts[2]: value})
        return config._replace(kinds={**config.kinds, parts[1]: settings})
    if parts[0] == "sources":
        sources = {each.name: each for each in config.sources}
        source = sources.get(parts[1], SourceSettings(parts[1]))._replace(**{parts[2]: value})
        return config._replace(sources=tuple((sources | {source.name: source}).values()))
    if parts[0] == "rules":
        return config._replace(rules={**config.rules, parts[1]: value})
    if parts[0] == "scan":
        return config._replace(patterns=(*config.patterns, (parts[2], value)))
    return config._replace(**{key.field: value})


def _source_problem(source: SourceSettings) -> str | None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", source.name):
        return "name it with up to 64 letters, digits, dots, hyphens or underscores."
    if not re.fullmatch(_SOURCE_URL, source.url):
        return "set `url` to a path, or to an https, http, ssh, git or file address."
    if not re.fullmatch(_SOURCE_REV, source.rev):
        return "set `rev` to the name of a branch or tag, or to a commit id."
    return None


def _check_patterns(config: Config, source: str) -> None:
    for name, pattern in config.patterns:
        try:
            validate(pattern)
        except PatternError as error:
            raise KmgenError(f"{source}: scan.patterns.{name}: {error}. Correct it.") from None
