"""Choose among collections: the nearest to a path, or the one that a name stands for."""

import functools
import re
from collections.abc import Iterable, Sequence

from kmgen.core import paths

DOC_FOLDERS = frozenset(
    "doc docs documentation documents architecture design knowledge pages wiki".split()  # noqa: SIM905
)
"""Folders that hold a package's writing, and so are not packages themselves."""


@functools.lru_cache(maxsize=1024)
def package_of(folder: str) -> str:
    """Return the package that a collection documents: `api` for `api/docs/adr`."""
    parts = folder.split("/")[:-1]
    inner = (i for i, part in enumerate(parts) if part.lower() in DOC_FOLDERS or part[:1] == ".")
    return "/".join(parts[: next(inner, len(parts))])


def is_for_proposals(folder: str) -> bool:
    return bool(re.search(r"(?i)(?:\b(?:rf[cd]|kep)s?|proposals?|enhancements)$", folder))


def search_order(folders: Iterable[str], path: str) -> list[list[str]]:
    """Group the collections around a path, nearest first. Those of other packages are left out.

    In one package, a folder of proposals comes last, since `ADR-7` seldom means one.
    """
    groups: dict[tuple[int, int, bool], list[str]] = {}
    for folder in folders:
        if paths.is_within(path, package := package_of(folder)):
            inside = len(folder) if paths.is_within(path, folder) else 0
            rank = inside, len(package), not is_for_proposals(folder)
            groups.setdefault(rank, []).append(folder)
    return [groups[rank] for rank in sorted(groups, reverse=True)]


def lookup_order(folders: Sequence[str], path: str) -> list[list[str]]:
    """Like `search_order`, but end with the collections below `path`, or with the only one."""
    below = [each for each in folders if paths.is_within(each, path) or len(folders) == 1]
    return [*search_order(folders, path), below]


def with_name(folders: Iterable[str], name: str) -> list[str]:
    """Return the collections that have `name` as their path, or else as a part of it."""
    wanted = f"/{name.strip('/').casefold()}/"
    found = [each for each in folders if name and wanted in f"/{each.casefold()}/"]
    return [each for each in found if len(each) == len(wanted) - 2] or found


def qualified(folders: Sequence[str], lead: str) -> list[str]:
    """Return the collections that the word before a reference names: `billing:` or `billing`.

    Without the colon only a package's name counts, since "the architecture ADR-7" names none.
    """
    if len(folders) < 2 or not lead:
        return []
    if lead.endswith(":"):
        return with_name(folders, lead[:-1])
    return [
        each for each in folders if paths.name_of(package_of(each)).casefold() == lead.casefold()
    ]


def short_name(folders: Sequence[str], folder: str) -> str:
    """Return a name that stands for this collection alone, its package's if possible."""
    parts = [paths.name_of(package_of(folder)), *reversed(folder.split("/"))]
    return next((part for part in parts if with_name(folders, part) == [folder]), folder)
