"""Watch the notes and the site's settings for changes."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from kmgen.core.config import CONFIG_FILE
from kmgen.site import mkdocs_file
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

_SETTINGS = (CONFIG_FILE, ".gitignore", *mkdocs_file.NAMES)
_NEVER_NOTES = {".git", ".venv", "node_modules"}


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
