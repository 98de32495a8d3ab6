"""Wait for a change to the notes, the settings or the commit that is checked out."""

import os
import threading
from collections.abc import Callable

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from kmgen.core.config import CONFIG_FILE
from kmgen.git import refs
from kmgen.site import mkdocs_file
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace

# Editors and git write in bursts.
_QUIET_SECONDS = 0.04
_POLL_SECONDS = 0.5
_SETTINGS = (CONFIG_FILE, ".gitignore", *mkdocs_file.NAMES)
_NEVER_NOTES = {".git", ".venv", "node_modules"}


class Watcher(FileSystemEventHandler):
    def __init__(self, workspace: Workspace) -> None:
        self._changed, self._workspace = threading.Event(), workspace
        self._head = self._current_head()
        self._start()

    def wait(self, workspace: Workspace) -> None:
        """Return after the next change. `workspace` may have other folders than the last one."""
        self._workspace = workspace
        # No event tells of a commit of code, or of a folder that was gone and is back.
        while not self._changed.wait(_POLL_SECONDS):
            if self._existing() != self._folders or self._current_head() != self._head:
                break
        while self._changed.wait(_QUIET_SECONDS):
            self._changed.clear()
        self._head = self._current_head()
        if self._lost_a_folder or self._existing() != self._folders:
            self.close()
            self._start()

    def close(self) -> None:
        self._observer.stop()

    def on_any_event(self, event: FileSystemEvent) -> None:
        kinds = ("created", "deleted", "moved", *(() if event.is_directory else ("modified",)))
        named = [os.fsdecode(each) for each in (event.src_path, event.dest_path) if each]
        if event.event_type not in kinds:
            return
        if any(each in self._folders for each in named):
            # A watch ends with its folder, even if a new one takes the name at once.
            self._lost_a_folder = True
        if self._lost_a_folder or any(map(self._is_relevant, named)):
            self._changed.set()

    def _is_relevant(self, file: str) -> bool:
        path = self._workspace.path_of(file)
        if path in _SETTINGS:
            return True
        inner = self._workspace.collection_of(path).relative(path).split("/")
        return self._members.includes(path) and _NEVER_NOTES.isdisjoint(inner)

    def _current_head(self) -> str | None:
        return refs.commit_of(self._workspace.repo) if self._workspace.repo else None

    def _existing(self) -> list[str]:
        return list(filter(os.path.isdir, map(self._workspace.absolute, self._workspace.dirs)))

    def _start(self) -> None:
        self._members, self._folders = Membership(self._workspace), self._existing()
        self._lost_a_folder = False
        try:
            self._observer = self._started(Observer)
        except OSError:
            # The system has run out of watches.
            self._observer = self._started(PollingObserver)

    def _started(self, kind: Callable[[], BaseObserver]) -> BaseObserver:
        observer = kind()
        for folder in self._folders:
            observer.schedule(self, folder, recursive=True)
        if "" not in self._workspace.dirs:
            observer.schedule(self, self._workspace.root)
        observer.start()
        return observer
