"""A site in a scratch folder. After an edit, only the pages that differ are written again."""

import filecmp
import threading
from pathlib import Path
from typing import Any

from kmgen.site import output, search
from kmgen.site.compose import Composer, File, Site
from kmgen.site.engines import mkdocs_engine
from kmgen.site.mkdocs_file import read_settings
from kmgen.site.progress import Progress, silent
from kmgen.workspace.project import project_workspace
from kmgen.workspace.workspace import Workspace


class Preview:
    def __init__(self, workspace: Workspace, build_dir: Path, url: str) -> None:
        self.folder, self._workshop, self._url = build_dir / "site", build_dir, url
        self._composer, self.lock = Composer(workspace), threading.Lock()
        self._last: tuple[Site, dict[str, Any]] | None = None
        self._indexed: object = None

    def update(self, progress: Progress = silent) -> Site:
        was = self._composer.workspace
        workspace = project_workspace(was.absolute(was.home.dir), start=was.root)
        if not self._composer.suits(workspace):
            self._composer = Composer(workspace)
        settings, root = read_settings(workspace) | {"site_url": self._url}, Path(workspace.root)
        site = self._composer.compose(settings, root / str(settings["docs_dir"]), progress)
        with self.lock:
            last, self._last = self._last, None
            if last and last[1] == settings:
                self._patch(last[0], site)
            else:
                self._indexed = None
                self._reframe = mkdocs_engine.frame(site, settings, root, self._workshop, progress)
                output.write_files(self.folder, site.files)
            self._last = site, settings
        return site

    def index(self) -> None:
        """Indexing takes longer than all else, so it waits for a search. Hold the lock."""
        site = self._last[0] if self._last else None
        if site and self._indexed != (site.searchable, site.language):
            with search.indexing(site.searchable, site.language, self.folder):
                self._indexed = None
            self._indexed = site.searchable, site.language

    def _patch(self, old: Site, new: Site) -> None:
        pages = {page.route.output: page for page in old.pages}
        files = {
            place: content
            for place, content in new.files.items()
            if old.files.get(place) != content or self._is_stale(place, content)
        }
        for page in new.pages:
            if pages.pop(page.route.output, None) != page:
                files[page.route.output] = self._reframe(page)
        for place in pages.keys() | old.files.keys() - new.files.keys():
            (self.folder / place).unlink(missing_ok=True)
        output.write_files(self.folder, files)

    def _is_stale(self, place: str, source: File) -> bool:
        return isinstance(source, Path) and not filecmp.cmp(source, self.folder / place)
