"""Create and read the project's mkdocs.yml."""

import html
import os
import re
from typing import Any

from kmgen.core import paths
from kmgen.core.edit import Edit, create_if_missing
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.core.yaml_writer import Quoted, scalar
from kmgen.git.remotes import host_of
from kmgen.workspace.workspace import Workspace

NAMES = ("mkdocs.yml", "mkdocs.yaml")
_SITE_KEYS = ("site_name", "site_description", "site_url", "repo_url", "copyright")
_THEME_KEYS = ("logo", "favicon", "icon", "palette", "language")
# Keys that kmgen reads before MkDocs validates them. Zensical never does.
_TYPES: dict[str, type] = {
    "extra_css": list,
    "extra_javascript": list,
    "theme.features": list,
    "theme.icon": dict,
    "theme.custom_dir": str,
}
_TYPE_NAMES: dict[type, str] = {list: "a list", dict: "a mapping", str: "a path"}
_TEXT = """\
# The site that `kmgen build` and `mkdocs build` make. Add a logo, a palette or a language here.
site_name: {name}
docs_dir: {folder}
theme:
  name: material
plugins:
  - kmgen
"""


def site_config_edits(workspace: Workspace) -> list[Edit]:
    """Create mkdocs.yml if it is missing. MkDocs refuses the root as its `docs_dir`."""
    if not workspace.home.dir or config_path(workspace):
        return []
    name, folder = scalar(Quoted(site_name(workspace))), scalar(Quoted(workspace.home.dir))
    text = _TEXT.format(name=name, folder=folder)
    return [create_if_missing(NAMES[0], text.encode())]


def team_site_hints(workspace: Workspace) -> list[str]:
    """Tell of `mode: add` if the project has a MkDocs site without the plugin."""
    path = config_path(workspace)
    if not path or re.search(
        rb"(?m)^[^#\n]*[-\[,{ ] *kmgen *(?:[:,\]]|\r?$)", read_if_present(path) or b""
    ):
        return []
    return [
        f"{os.path.basename(path)} is your own site, and stays as it is. To show statuses, "
        "backlinks and a decision log there, add `- kmgen: {mode: add}` to its `plugins`."
    ]


def config_path(workspace: Workspace) -> str | None:
    return next(filter(os.path.isfile, map(workspace.absolute, NAMES)), None)


def site_name(workspace: Workspace) -> str:
    """Return the repository's name on its host, or else the name of the folder."""
    if host := host_of(workspace.repo):
        return paths.name_of(host.url)
    folder = (
        workspace.root
        if paths.is_within(workspace.home.dir, "")
        else workspace.absolute(workspace.home.dir)
    )
    return os.path.basename(folder) or "Knowledge"


def read_settings(workspace: Workspace) -> dict[str, Any]:
    """Return the settings from mkdocs.yml, merged over the defaults."""
    stated = _user_settings(workspace)
    theme = stated["theme"] if isinstance(stated.get("theme"), dict) else {}
    _check_types(stated | {f"theme.{key}": value for key, value in theme.items()})
    return {
        "site_name": html.escape(site_name(workspace)),
        "docs_dir": workspace.home.dir,
        "plugins": ["kmgen"],
        **stated,
        "theme": {**theme, "name": "material"},
    }


def _user_settings(workspace: Workspace) -> dict[str, Any]:
    """Return the settings that apply to kmgen's site.

    That is all of them if the file lists the plugin without `mode: add`. If it only has the same
    `docs_dir`, it is the site's name and theme.
    """
    if not (path := config_path(workspace)):
        return {}
    try:
        loaded = _load(path)
    except KmgenError:
        # Another site's file may need plugins that are not installed here, even to be read.
        if b"kmgen" in (read_if_present(path) or b""):
            raise
        return {}
    options = _plugins(loaded).get("kmgen", {"mode": "add"})
    if not (isinstance(options, dict) and options.get("mode") == "add"):
        return loaded
    if paths.join("", str(loaded.get("docs_dir", "docs"))) != workspace.home.dir:
        return {}
    theme = loaded["theme"] if isinstance(loaded.get("theme"), dict) else {}
    theme_keys = {
        key: theme[key] for key in _THEME_KEYS if key in theme and theme.get("name") == "material"
    }
    return {key: loaded[key] for key in _SITE_KEYS if key in loaded} | {"theme": theme_keys}


def _check_types(values: dict[str, Any]) -> None:
    for key, expected in _TYPES.items():
        if values.get(key) is not None and not isinstance(values[key], expected):
            cause = f"`{key}` must be {_TYPE_NAMES[expected]}"
            raise KmgenError(f"mkdocs.yml: {cause}.")


def _load(path: str) -> dict[str, Any]:
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import yaml_load

    try:
        with open(path, "rb") as file:
            return dict(yaml_load(file))
    except (ConfigurationError, TypeError, ValueError) as error:
        name = os.path.basename(path)
        raise KmgenError(f"{name} can't be read: {error}\nFix the file and try again.") from None


def _plugins(settings: dict[str, Any]) -> dict[str, object]:
    """Return each plugin's options, by name."""
    listed, found = settings.get("plugins"), dict[str, object]()
    for each in listed if isinstance(listed, list) else [listed]:
        found |= each if isinstance(each, dict) else {str(each): None}
    return found
