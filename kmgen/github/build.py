"""The `build` task: builds the site, and leaves it where the Pages workflow looks."""

import shutil
import subprocess
import sys
from pathlib import Path

from kmgen.core.errors import KmgenError
from kmgen.git import origin
from kmgen.git.repo import Repo
from kmgen.github import log
from kmgen.site import output
from kmgen.site.mkdocs_file import read_settings
from kmgen.workspace.workspace import Workspace


def build(workspace: Workspace, repo: Repo, head: str) -> int:
    # Full history is needed to show when, and in which pull request, each note was merged.
    origin.unshallow(repo, head)
    with log.commands_off():
        # Use one stream, or the runner might read stderr after commands are enabled again.
        code = subprocess.call(
            [sys.executable, "-I", "-m", "kmgen", "build"], cwd=repo.root, stderr=subprocess.STDOUT
        )
    if code:
        log.error("The site was not built. See the log above for the cause.")
    elif site_dir := read_settings(workspace).get("site_dir"):
        _copy_to_site(Path(repo.root), str(site_dir))
    return code


def _copy_to_site(root: Path, site_dir: str) -> None:
    """Serve both the workflow that `init` writes, and one that uploads `site_dir`."""
    built, site = (root / site_dir).resolve(), (root / "site").resolve()
    if built == site:
        return
    try:
        output.refuse_unknown_files(site)
    except KmgenError:
        log.notice(f"The site is in {site_dir}, as `site` holds other files. Upload {site_dir}.")
        return
    with output.replacing(site) as build_dir:
        shutil.copytree(built, build_dir / "site", dirs_exist_ok=True)
