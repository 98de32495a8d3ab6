"""Run the server, watch the notes and settings, and rebuild the site on each change."""

import contextlib
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from kmgen.core.config import CONFIG_FILE
from kmgen.site import mkdocs_file
from kmgen.site.compose import Site
from kmgen.site.progress import Progress, silent
from kmgen.site.serving.preview import Preview
from kmgen.site.serving.server import Server
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

# Editors and git write in bursts.
_QUIET_SECONDS = 0.04
_SETTINGS = (CONFIG_FILE, ".gitignore", *mkdocs_file.NAMES)
_NEVER_NOTES = {".git", ".venv", "node_modules"}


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


class _Handler(FileSystemEventHandler):
    def __init__(self, workspace: Workspace) -> None:
        self.changed, self._workspace = threading.Event(), workspace
        self._members = Membership(workspace)

    def on_any_event(self, event: FileSystemEvent) -> None:
        kinds = ("created", "deleted", "moved", *(() if event.is_directory else ("modified",)))
        named = filter(None, (event.src_path, event.dest_path))
        if event.event_type in kinds and any(
            self._is_relevant(os.fsdecode(each)) for each in named
        ):
            self.changed.set()

    def _is_relevant(self, file: str) -> bool:
        path = self._workspace.path_of(file)
        if path in _SETTINGS:
            return True
        inner = self._workspace.collection_of(path).relative(path).split("/")
        return self._members.includes(path) and _NEVER_NOTES.isdisjoint(inner)


@contextlib.contextmanager
def watching(workspace: Workspace) -> Iterator[threading.Event]:
    """Yield an event that is set on each change."""
    handler = _Handler(workspace)
    try:
        observer = _started(Observer, handler, workspace)
    except OSError:
        # The system has run out of watches.
        observer = _started(PollingObserver, handler, workspace)
    try:
        yield handler.changed
    finally:
        observer.stop()


def _started(
    kind: Callable[[], BaseObserver], handler: _Handler, workspace: Workspace
) -> BaseObserver:
    observer = kind()
    for folder in filter(os.path.isdir, map(workspace.absolute, workspace.dirs)):
        observer.schedule(handler, folder, recursive=True)
    if "" not in workspace.dirs:
        observer.schedule(handler, workspace.root)
    observer.start()
    return observer
