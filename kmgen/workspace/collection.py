"""A folder of notes with its own numbers, dialect and templates."""

from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.config import SourceSettings

PROJECT = "project"
PERSONAL = "personal"


class Collection(NamedTuple):
    dir: str
    """The folder, relative to the workspace's root; '' for the root itself."""
    name: str = PROJECT
    """`project`, `personal`, its name in the user's registry, or a source's name."""

    def path(self, name: str) -> str:
        """Return the workspace path of `name`, which is relative to this folder."""
        return paths.join(self.dir, name)

    def relative(self, path: str) -> str:
        """Return the part of a workspace path that lies below this folder."""
        return paths.below(path, self.dir)

    def contains(self, path: str) -> bool:
        return paths.is_within(path, self.dir)


class Source(NamedTuple):
    """Another repository at its pinned commit. Its files have the paths `NAME:/PATH` here."""

    settings: SourceSettings
    commit: str
    """Empty if kmgen.lock has no pin for these settings."""
    manifest: str
    """The cache file that lists its notes. Empty if this clone has not fetched that commit."""

    @property
    def name(self) -> str:
        return self.settings.name
