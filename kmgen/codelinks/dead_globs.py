"""Globs that match no file."""

import bisect
from collections.abc import Iterable

from kmgen.codelinks.glob_parts import fixed_names, fixed_start, positive
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.git.snapshot import Snapshot
from kmgen.workspace.workspace import Workspace


def dead_globs(workspace: Workspace, snapshot: Snapshot, globs: Iterable[str]) -> list[str]:
    """Not those that lead where git can't see: to ignored files, or into a submodule."""
    wanted = sorted(set(positive(globs)))
    if not wanted or workspace.home.name == "personal":
        return []
    if workspace.repo is None:
        return [glob for glob in wanted if _is_gone(snapshot, fixed_start(glob))]
    present = snapshot.all_paths
    unmatched = [
        g for g in _unmatched(workspace, wanted, present) if not _leads_through(g, present)
    ]
    if not unmatched:
        return []
    from kmgen.git.ignoring import ignored_among

    samples = {glob: _samples(glob) for glob in unmatched}
    every_sample = {each for found in samples.values() for each in found}
    ignored = ignored_among(workspace.repo, every_sample, even_tracked=True)
    return [glob for glob in unmatched if ignored.isdisjoint(samples[glob])]


def _is_gone(snapshot: Snapshot, start: str) -> bool:
    """With no repo the root is a guess, borne out only if the glob's first folder is there."""
    return "/" in start and snapshot.exists(start.partition("/")[0]) and not snapshot.exists(start)


def _unmatched(workspace: Workspace, globs: list[str], present: frozenset[str]) -> list[str]:
    """A file that matched last time and is still there spares compiling the glob."""
    cache = workspace.cache("witnesses")
    doubtful = [glob for glob in globs if cache.rows.get(glob) not in present]
    ordered = sorted(present) if doubtful else []
    found = {glob: match for glob in doubtful if (match := _first_match(glob, ordered))}
    cache.update(found)
    return [glob for glob in doubtful if glob not in found]


def _first_match(glob: str, ordered: list[str]) -> str | None:
    start, name = fixed_start(glob), max(fixed_names(glob), key=len, default="")
    first = bisect.bisect_left(ordered, start)
    last = bisect.bisect_left(ordered, f"{start}0") if start else len(ordered)  # "0" follows "/".
    near = (path for path in ordered[first:last] if name in path)
    return next(filter(Globs([glob]).matches, near), None)


def _leads_through(glob: str, present: frozenset[str]) -> bool:
    """Git lists a submodule, or a link to a folder, as one file."""
    place = fixed_start(glob)
    while place and place not in present:
        place = paths.folder_of(place)
    return bool(place)


def _samples(glob: str) -> list[str]:
    """Paths that the glob would match."""
    path = glob.removeprefix("./").strip("/").replace("**", "x").replace("*", "x").replace("?", "x")
    return [] if {"", ".", ".."}.intersection(path.split("/")) else [path, f"{path}/"]
