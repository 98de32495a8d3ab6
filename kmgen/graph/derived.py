"""Small results worked out from the whole graph, kept until any note changes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from kmgen.core.cache import Cache
from kmgen.git.snapshot import Snapshot
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

T = TypeVar("T")


def derived(
    workspace: Workspace, snapshot: Snapshot, name: str, compute: "Callable[[Graph], T]"
) -> T:
    """`compute` must return plain values. While the cache is warm, no note is loaded."""

    def load() -> T:
        from kmgen.graph.graph import Graph

        return compute(Graph.load(workspace, snapshot))

    return _cache(workspace, snapshot, name).get(load)


def remember(workspace: Workspace, snapshot: Snapshot, name: str, value: object) -> None:
    """Spare the next `derived` its work."""
    _cache(workspace, snapshot, name).update({None: value})


def _cache(workspace: Workspace, snapshot: Snapshot, name: str) -> Cache:
    return workspace.cache(name, (snapshot.fingerprint, workspace.config))
