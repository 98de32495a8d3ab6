"""The project's mkdocs.yml: written where it is missing, and read where it is kmgen's."""

import json
import os
from typing import Any

from kmgen.core import paths
from kmgen.core.edit import Edit, create_if_missing
from kmgen.core.errors import KmgenError
from kmgen.core.files import read_if_present
from kmgen.workspace.workspace import Workspace

NAMES = ("mkdocs.yml", "mkdocs.yaml")
_IDENTITY = ("site_name", "site_description", "site_url", "repo_url", "copyright")
_LOOK = ("logo", "favicon", "icon", "palette", "language")
# What kmgen reads before MkDocs has checked it, or where Zensical runs in its place.
_SHAPES: dict[str, type] = {
    "extra_css": list,
    "extra_javascript": list,
    "theme.features": list,
    "theme.icon": dict,
    "theme.custom_dir": str,
}
_SHAPE_NAMES: dict[type, str] = {list: "a list", dict: "a mapping", str: "a path"}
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
    """MkDocs refuses the root as its `docs_dir`, so a graph there gets no file."""
    if not workspace.home.dir or config_path(workspace):
        return []
    name, folder = (
        json.dumps(each, ensure_ascii=False) for each in (site_name(workspace), workspace.home.dir)
    )
    text = _TEXT.format(name=name, folder=folder)
    return [create_if_missing(NAMES[0], text.encode("utf-8", "replace"))]


def config_path(workspace: Workspace) -> str | None:
    return next(filter(os.path.isfile, map(workspace.absolute, NAMES)), None)


def site_name(workspace: Workspace) -> str:
    """The repository's name on its host, since a clone's folder can be called anything."""
    from kmgen.git.remotes import host_of

    if host := host_of(workspace.repo):
        return paths.name_of(host.url)
    folder = (
        workspace.root
        if paths.is_within(workspace.home.dir, "")
        else workspace.absolute(workspace.home.dir)
    )
    return os.path.basename(folder) or "Knowledge"


def read_settings(workspace: Workspace) -> dict[str, Any]:
    """What mkdocs.yml says of this graph's site, over the built-in default."""
    import html

    stated = _stated(workspace)
    theme = stated.get("theme") if isinstance(stated.get("theme"), dict) else {}
    _check_shapes(stated | {f"theme.{key}": value for key, value in (theme or {}).items()})
    return {
        "site_name": html.escape(site_name(workspace)),
        "docs_dir": workspace.home.dir,
        "plugins": ["kmgen"],
        **stated,
        "theme": {**(theme or {}), "name": "material"},
    }


def _stated(workspace: Workspace) -> dict[str, Any]:
    """All of a file that lists the plugin. Of one that only shows the same folder, its look."""
    if not (path := config_path(workspace)):
        return {}
    try:
        loaded = _load(path)
    except KmgenError:
        # Another site's file may need plugins that are not installed here, even to be read.
        if b"kmgen" in (read_if_present(path) or b""):
            raise
        return {}
    if "kmgen" in _plugin_names(loaded):
        return loaded
    if paths.join("", str(loaded.get("docs_dir", "docs"))) != workspace.home.dir:
        return {}
    theme = loaded["theme"] if isinstance(loaded.get("theme"), dict) else {}
    look = {key: theme[key] for key in _LOOK if key in theme and theme.get("name") == "material"}
    return {key: loaded[key] for key in _IDENTITY if key in loaded} | {"theme": look}


def _check_shapes(values: dict[str, Any]) -> None:
    for key, shape in _SHAPES.items():
        if values.get(key) is not None and not isinstance(values[key], shape):
            cause = f"`{key}` must be {_SHAPE_NAMES[shape]}"
            raise KmgenError(f"mkdocs.yml: {cause}. Mend it, and try again.")


def _load(path: str) -> dict[str, Any]:
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import yaml_load

    try:
        with open(path, "rb") as file:
            return dict(yaml_load(file))
    except (ConfigurationError, TypeError, ValueError) as error:
        name = os.path.basename(path)
        raise KmgenError(f"{name} can't be read: {error}\nMend it, and try again.") from None


def _plugin_names(settings: dict[str, Any]) -> list[object]:
    listed = settings.get("plugins")
    entries = listed if isinstance(listed, list) else [listed]
    return [name for each in entries for name in (each if isinstance(each, dict) else [each])]
