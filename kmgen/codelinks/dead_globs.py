"""Find `governs` globs that match no file."""

import bisect
from collections.abc import Iterable

from kmgen.codelinks.glob_parts import fixed_names, fixed_start, positive
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.git.ignoring import ignored_paths
from kmgen.git.snapshot import Snapshot
from kmgen.workspace.collection import PERSONAL
from kmgen.workspace.workspace import Workspace


def dead_globs(workspace: Workspace, snapshot: Snapshot, globs: Iterable[str]) -> list[str]:
    """Return the globs with no match, except those for ignored files or submodules."""
    wanted = sorted(set(positive(globs)))
    if not wanted or workspace.home.name == PERSONAL:
        return []
    if workspace.repo is None:
        return [glob for glob in wanted if _is_gone(snapshot, fixed_start(glob))]
    present = snapshot.all_paths
    ordered = sorted(present)
    unmatched = [g for g in wanted if not (_has_match(g, ordered) or _is_inside_link(g, present))]
    if not unmatched:
        return []
    samples = {glob: _samples(glob) for glob in unmatched}
    every_sample = {each for found in samples.values() for each in found}
    ignored = ignored_paths(workspace.repo, every_sample, even_tracked=True)
    return [glob for glob in unmatched if ignored.isdisjoint(samples[glob])]


def _is_gone(snapshot: Snapshot, start: str) -> bool:
    """Return whether a path is missing but its top folder exists, which confirms the root."""
    return "/" in start and snapshot.exists(start.partition("/")[0]) and not snapshot.exists(start)


def _has_match(glob: str, ordered: list[str]) -> bool:
    start, name = fixed_start(glob), max(fixed_names(glob), key=len, default="")
    first = bisect.bisect_left(ordered, start)
    last = bisect.bisect_left(ordered, f"{start}0") if start else len(ordered)  # "0" follows "/".
    near = (path for path in ordered[first:last] if name in path)
    return any(map(Globs([glob]).matches, near))


def _is_inside_link(glob: str, present: frozenset[str]) -> bool:
    """Return whether a glob points into a submodule or symlink, which git lists as a file."""
    place = fixed_start(glob)
    while place and place not in present:
        place = paths.folder_of(place)
    return bool(place)


def _samples(glob: str) -> list[str]:
    """Return example paths that the glob would match."""
    path = glob.removeprefix("./").strip("/").replace("**", "x").replace("*", "x").replace("?", "x")
    return [] if {"", ".", ".."}.intersection(path.split("/")) else [path, f"{path}/"]
