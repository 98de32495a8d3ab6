"""Run the server, and rebuild the site on each change."""

import contextlib
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from kmgen.site.compose import Site
from kmgen.site.progress import Progress, silent
from kmgen.site.serving.preview import Preview
from kmgen.site.serving.server import Server
from kmgen.site.serving.watching import watching
from kmgen.workspace.workspace import Workspace

# Editors and git write in bursts.
_QUIET_SECONDS = 0.04


class ServeSession:
    def __init__(self, server: Server, changed: threading.Event) -> None:
        self._server, self._changed, self.url = server, changed, server.url

    def build(self, progress: Progress = silent) -> Site:
        """Rebuild the site and reload open pages. If this raises, the last site stays up."""
        site = self._server.preview.update(progress)
        self._server.announce(str(time.time_ns()))
        return site

    def listen(self) -> None:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def wait_for_change(self) -> None:
        # On Windows, Ctrl-C can't end a wait that has no limit.
        while not self._changed.wait(0.5):
            continue
        while self._changed.wait(_QUIET_SECONDS):
            self._changed.clear()


@contextlib.contextmanager
def session(workspace: Workspace, port: int) -> Iterator[ServeSession]:
    with (
        Server(port) as server,
        tempfile.TemporaryDirectory(prefix="kmgen-", ignore_cleanup_errors=True) as build_dir,
        watching(workspace) as changed,
    ):
        server.preview = Preview(workspace, Path(build_dir), server.url)
        yield ServeSession(server, changed)
