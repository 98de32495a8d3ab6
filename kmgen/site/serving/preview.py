"""A site in a scratch folder. After an edit, only the pages that differ are written again."""

import filecmp
import threading
from pathlib import Path
from typing import Any

from kmgen.core.progress import Progress, silent
from kmgen.site import output, search
from kmgen.site.compose import Composer, File, Site
from kmgen.site.engines import mkdocs_engine
from kmgen.site.mkdocs_file import read_settings
from kmgen.workspace.project import reloaded, require_notes_folder
from kmgen.workspace.workspace import Workspace


class Preview:
    def __init__(self, workspace: Workspace, build_dir: Path, url: str) -> None:
        self.folder, self._build_dir, self._url = build_dir / "site", build_dir, url
        self._composer, self.lock = Composer(workspace), threading.Lock()
        self._last: tuple[Site, dict[str, Any]] | None = None
        self._indexed: object = None

    @property
    def workspace(self) -> Workspace:
        return self._composer.workspace

    def update(self, progress: Progress = silent) -> Site:
        workspace = require_notes_folder(reloaded(self.workspace))
        if not self._composer.matches(workspace):
            self._composer = Composer(workspace)
        settings, root = read_settings(workspace) | {"site_url": self._url}, Path(workspace.root)
        site = self._composer.compose(settings, root / str(settings["docs_dir"]), progress)
        with self.lock:
            last, self._last = self._last, None
            if last and last[1] == settings:
                self._patch(last[0], site)
            else:
                self._indexed = None
                self.render_page = mkdocs_engine.write_pages(
                    site, settings, root, self._build_dir, progress
                )
                output.write_files(self.folder, site.files)
            self._last = site, settings
        return site

    def index(self) -> None:
        """Update the search index. It is slow, so it runs on demand. The caller holds the lock."""
        site = self._last[0] if self._last else None
        if site and self._indexed != site.searchable:
            self._indexed = None
            search.write_index(site.searchable, self.folder)
            self._indexed = site.searchable

    def _patch(self, old: Site, new: Site) -> None:
        pages = {page.route.output: page for page in old.pages}
        files = {
            site_path: content
            for site_path, content in new.files.items()
            if old.files.get(site_path) != content or self._is_stale(site_path, content)
        }
        for page in new.pages:
            if pages.pop(page.route.output, None) != page:
                files[page.route.output] = self.render_page(page)
        for site_path in pages.keys() | old.files.keys() - new.files.keys():
            (self.folder / site_path).unlink(missing_ok=True)
        output.write_files(self.folder, files)

    def _is_stale(self, site_path: str, source: File) -> bool:
        return isinstance(source, Path) and not filecmp.cmp(source, self.folder / site_path)
