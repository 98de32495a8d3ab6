"""Where a user's own files lie. Nothing in a repo has a say in this."""

import os

REGISTRY_NAME = "kg-config.json"


def home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def kmgraph_folder() -> str:
    return os.path.realpath(os.path.join(home(), ".kmgraph"))


def is_housekeeping(name: str) -> bool:
    """Whether a name in that folder is the registry's or KMGraph's search index, not a graph's."""
    return name == "index" or name.startswith(REGISTRY_NAME)


def holds(folder: str, path: str) -> bool:
    """Whether `path` is `folder` or lies in it. Both are real paths."""
    inner, outer = (os.path.normcase(os.path.join(each, "")) for each in (path, folder))
    return inner.startswith(outer)


def strays_into_personal(path: str) -> bool:
    """Whether a path that does not name the personal graph leads there by a symlink."""
    own, typed = kmgraph_folder(), os.path.abspath(path)
    spellings = (own, os.path.join(home(), ".kmgraph"), os.path.expanduser("~/.kmgraph"))
    named = any(holds(os.path.normpath(each), typed) for each in spellings)
    return not named and holds(own, os.path.realpath(path))


def is_home_or_root(folder: str) -> bool:
    # Only `samefile` sees through letter case on macOS.
    is_home = os.path.isdir(folder) and os.path.isdir(home()) and os.path.samefile(folder, home())
    return is_home or os.path.dirname(folder) == folder
