"""A folder of notes with its own numbers, dialect and templates."""

from typing import NamedTuple

from kmgen.core import paths

PROJECT = "project"
PERSONAL = "personal"


class Collection(NamedTuple):
    dir: str
    """The folder, relative to the workspace's root; '' for the root itself."""
    name: str = PROJECT
    """`project`, `personal`, or its name in the user's registry."""

    def path(self, name: str) -> str:
        """Return the workspace path of `name`, which is relative to this folder."""
        return paths.join(self.dir, name)

    def relative(self, path: str) -> str:
        """Return the part of a workspace path that lies below this folder."""
        return paths.below(path, self.dir)

    def contains(self, path: str) -> bool:
        return paths.is_within(path, self.dir)
