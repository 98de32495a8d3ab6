"""The locations of a user's own files. A repository cannot change them."""

import os

REGISTRY_NAME = "kg-config.json"


def home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def kmgraph_folder() -> str:
    return os.path.realpath(os.path.join(home(), ".kmgraph"))


def is_registry_or_index(name: str) -> bool:
    """Return whether a name in `~/.kmgraph` is the registry or KMGraph's search index."""
    return name == "index" or name.startswith(REGISTRY_NAME)


def holds(folder: str, path: str) -> bool:
    """Return whether `path` is `folder` or inside it. Both must be real paths."""
    inner, outer = (os.path.normcase(os.path.join(each, "")) for each in (path, folder))
    return inner.startswith(outer)


def is_personal_outside(path: str, root: str) -> bool:
    """Return whether a real path is in `~/.kmgraph`, though the project at `root` is not."""
    own = kmgraph_folder()
    return holds(own, path) and not holds(own, root)


def is_symlink_into_personal(path: str) -> bool:
    """Return whether an absolute path reaches `~/.kmgraph` only through a symlink."""
    own, typed = kmgraph_folder(), os.path.normpath(path)
    spellings = (own, os.path.join(home(), ".kmgraph"), os.path.expanduser("~/.kmgraph"))
    named = any(holds(os.path.normpath(each), typed) for each in spellings)
    return not named and holds(own, os.path.realpath(path))


def is_home_or_root(folder: str) -> bool:
    # `samefile` also works on a case-insensitive file system.
    is_home = os.path.isdir(folder) and os.path.isdir(home()) and os.path.samefile(folder, home())
    return is_home or os.path.dirname(folder) == folder
