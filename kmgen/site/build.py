"""`kmgen build`: compose the pages, apply the theme, index them and replace the output."""

import os
from pathlib import Path

from kmgen.core.errors import KmgenError
from kmgen.core.progress import Progress
from kmgen.site import output, search
from kmgen.site.compose import Composer, Site
from kmgen.site.engines import mkdocs_engine, zensical_engine
from kmgen.site.mkdocs_file import read_settings
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace


def build_site(
    workspace: Workspace, out: str | None, engine: str, progress: Progress
) -> tuple[Site, Path]:
    settings, root = read_settings(workspace), Path(workspace.root)
    folder = Path(os.path.realpath(out or root / str(settings.get("site_dir") or "site")))
    _refuse_git_folder(workspace, folder)
    _refuse_notes_folder(workspace, folder)
    with workspace.lock("site.lock"), output.replacing(folder) as build_dir:
        site = Composer(workspace).compose(settings, root / str(settings["docs_dir"]), progress)
        chosen = zensical_engine if engine == "zensical" else mkdocs_engine
        # An engine empties its output folder, so the index is built next to it.
        with search.indexing(site.searchable, build_dir):
            chosen.write_pages(site, settings, root, build_dir, progress)
            output.write_files(build_dir / "site", site.files)
            progress("Indexing for search", site.notes, site.notes)
        (build_dir / search.FOLDER).rename(build_dir / "site" / search.FOLDER)
    return site, folder


def _refuse_git_folder(workspace: Workspace, folder: Path) -> None:
    repo = workspace.repo
    own = (repo.git_dir, repo.common_dir) if repo else ()
    is_named = ".git" in map(str.lower, folder.parts)
    if is_named or any(folder.is_relative_to(os.path.realpath(each)) for each in own):
        raise KmgenError(f"{folder} is inside git's own folder. Choose another folder with --out.")


def _refuse_notes_folder(workspace: Workspace, folder: Path) -> None:
    """Refuse an output folder where the site's Markdown copies would be read as notes."""
    dirs = (each for each in workspace.dirs if each or not workspace.repo)
    inside = any(folder.is_relative_to(workspace.absolute(each)) for each in dirs)
    if inside and Membership(workspace).is_document(workspace.path_of(str(folder / "copy.md"))):
        raise KmgenError(f"{folder} is inside the notes folder. Choose another folder with --out.")
