"""Run the server, and rebuild the site on each change."""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from kmgen.core.errors import KmgenError
from kmgen.core.progress import Progress, silent
from kmgen.site.compose import Site
from kmgen.site.editing.handler import EditServer
from kmgen.site.serving.preview import Preview
from kmgen.site.serving.server import Handler, Server
from kmgen.site.serving.watcher import Watcher
from kmgen.workspace.workspace import Workspace


class ServeSession:
    def __init__(self, server: Server, watcher: Watcher) -> None:
        self._server, self._watcher, self.url = server, watcher, server.start_url

    def build(self, progress: Progress = silent) -> Site:
        """Rebuild the site and reload open pages. If this raises, the last site shows the error."""
        try:
            site = self._server.preview.update(progress)
        except (KmgenError, OSError) as error:
            self._server.announce(str(error))
            raise
        self._server.announce()
        return site

    def listen(self) -> None:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def wait_for_change(self) -> None:
        self._watcher.wait(self._server.preview.workspace)


@contextlib.contextmanager
def session(workspace: Workspace, port: int, *, edit: bool = False) -> Iterator[ServeSession]:
    with (
        EditServer(port) if edit else Server(port, Handler) as server,
        tempfile.TemporaryDirectory(prefix="kmgen-", ignore_cleanup_errors=True) as build_dir,
        contextlib.closing(Watcher(workspace)) as watcher,
    ):
        server.preview = Preview(workspace, Path(build_dir), server.url)
        yield ServeSession(server, watcher)
