"""The files that a brief is about."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from kmgen.codelinks.named_files import file_names
from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.git import refs
from kmgen.git.change import Change
from kmgen.git.status import status_of
from kmgen.git.worktree import WorkTree
from kmgen.workspace.earlier import SETTINGS
from kmgen.workspace.membership import Membership
from kmgen.workspace.workspace import Workspace


class Subject:
    def __init__(
        self, workspace: Workspace, given: Sequence[str], since: str | None, about: str | None
    ) -> None:
        """Resolve the files. With `since`, the given paths filter the change."""
        self.workspace, self._since = workspace, since
        places = [self._resolve(path) for path in given]
        self.places = places
        self.touched: set[str] = set()
        """For a change, its paths under `places`, notes included."""
        folders = {
            place for place, path in zip(places, given, strict=True) if path.endswith(("/", os.sep))
        }
        self.is_change = bool(since) or not (places or about)
        if self.is_change:
            workspace.require_repo("--since" if since else "A brief with no PATH")
            files = self.touched = {
                path.rstrip("/")
                for path in (self.change.touched if self.change else ())
                if not places or any(paths.is_within(path, place) for place in places)
            }
        else:
            files = {file for place in places for file in self._files_at(place, place in folders)}
        members = Membership(workspace)
        self.files = sorted(
            path
            for path in files.union(self._named_in(about) if about else ())
            if not (members.is_document(path) or members.is_private(path))
        )
        """Changed, removed or planned files, with both names of a renamed one. Never notes."""

    @cached_property
    def change(self) -> Change | None:
        repo = self.workspace.repo
        return repo and (
            Change.since(repo, self._since) if self._since else Change.uncommitted(repo)
        )

    @cached_property
    def head(self) -> str | None:
        return refs.commit_of(self.workspace.repo) if self.workspace.repo else None

    @property
    def touches_notes(self) -> bool:
        """Whether the change may have altered a note, or the settings that apply to it."""
        return any(paths.is_document(path) or path in SETTINGS for path in self.touched)

    @property
    def may_add_lines(self) -> bool:
        """Whether any of the files has changed. If none has, the work tree is not diffed."""
        repo = self.workspace.repo
        if self.is_change or repo is None:
            return self.is_change
        return not set(status_of(repo, self.files).changed).isdisjoint(self.files)

    def _resolve(self, given: str) -> str:
        is_absolute = os.path.isabs(given)
        path = self.workspace.path_of(given) if is_absolute else given.replace(os.sep, "/")
        place = paths.join("", path)
        if not paths.is_within(place, "") or "\0" in place:
            raise KmgenError(
                f"{given} is outside the project at {self.workspace.root}. Name a path inside it."
            )
        return place

    def _files_at(self, place: str, is_folder: bool) -> Iterable[str]:
        if not (is_folder or os.path.isdir(self.workspace.absolute(place))):
            return [place]
        files = WorkTree(self.workspace.root, [place], self.workspace.repo).listing.versions
        # The placeholder lets globs match a folder that is still empty.
        return files or [f"{place}/…"]

    def _named_in(self, plan: str) -> list[str]:
        named = (paths.join("", name) for name in file_names(plan) if not name.startswith("/"))
        inside = (path for path in named if paths.is_within(path, ""))
        return [path for path in inside if os.path.isfile(self.workspace.absolute(path))]
