"""Zensical runs no plugins, so it gets a staged project whose pages are all front matter."""

import html
import importlib.util
import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kmgen.core.errors import KmgenError
from kmgen.core.progress import Progress
from kmgen.core.yaml_writer import Quoted, inline
from kmgen.site import theme_settings
from kmgen.site.compose import Site
from kmgen.site.output import write_files
from kmgen.site.pages.page import Page

_CARRIED_OVER = """site_name site_description site_author repo_url copyright use_directory_urls
    extra extra_css extra_javascript"""


def write_pages(
    site: Site, settings: Mapping[str, Any], root: Path, build_dir: Path, progress: Progress
) -> None:
    """Write the pages into `build_dir/site`."""
    if importlib.util.find_spec("zensical") is None:
        raise KmgenError(
            "Zensical is not installed. Install kmgen with its `zensical` extra, or leave out "
            "--engine."
        )
    progress("Writing pages", 0, len(site.pages))
    write_files(build_dir / "docs", {page.route.source: _staged(page) for page in site.pages})
    shutil.copytree(theme_settings.TEMPLATES, build_dir / "theme")
    if overrides := settings["theme"].get("custom_dir"):
        shutil.copytree(root / overrides, build_dir / "theme", dirs_exist_ok=True)
    # The user's settings may hold dates, and keys that are not strings.
    config = json.loads(json.dumps(_config(settings), default=str))
    (build_dir / "mkdocs.yml").write_bytes(_as_yaml(config))
    command = [sys.executable, "-I", "-m", "zensical", "build"]
    done = subprocess.run(command, cwd=build_dir, capture_output=True)
    if done.returncode or not (build_dir / "site/index.html").exists():
        reported = (done.stderr or done.stdout).decode(errors="replace").strip()[-600:]
        raise KmgenError(f"Zensical failed: {reported}\nCheck mkdocs.yml and its theme.")
    progress("Writing pages", len(site.pages), len(site.pages))


def _config(settings: Mapping[str, Any]) -> dict[str, Any]:
    theme = {
        "variant": "classic",
        **settings["theme"],
        **theme_settings.theme_settings(settings["theme"]),
    }
    return {
        **{key: settings[key] for key in _CARRIED_OVER.split() if key in settings},
        "site_url": theme_settings.site_url(settings) or None,
        "theme": {**theme, "custom_dir": "theme"},
        "nav": ["index.md"],
        "plugins": [{"search": {"enabled": False}}],
    }


def _staged(page: Page) -> bytes:
    meta = {key: str(value) for key, value in theme_settings.page_meta(page).items()}
    # Its theme escapes this one value.
    meta |= {"content": page.content, "description": html.unescape(meta["description"])}
    return b"---\n" + _as_yaml({key: Quoted(text) for key, text in meta.items()}) + b"---\n"


def _as_yaml(values: Mapping[str, Any]) -> bytes:
    return "".join(f"{key}: {inline(value)}\n" for key, value in values.items()).encode()
