"""Small results computed from the whole graph, and cached until any note changes."""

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
    """Return `compute(graph)`, which must be plain values. A cache hit loads no note."""
    cache = derived_cache(workspace, snapshot, name)
    return cache.get(lambda: compute(load_graph(workspace, snapshot)))


def derived_cache(workspace: Workspace, snapshot: Snapshot, name: str) -> Cache:
    return workspace.cache(name, (snapshot.fingerprint, workspace.config, workspace.sources_key()))


def load_graph(workspace: Workspace, snapshot: Snapshot) -> "Graph":
    """Load the graph, for callers that rarely need it and can't afford to import it up front."""
    from kmgen.graph.graph import Graph

    return Graph.load(workspace, snapshot)


def with_sources(graph: "Graph") -> "Graph":
    """Return the graph with the notes of its fetched sources, for reading only."""
    if not graph.config.sources:
        return graph
    from kmgen.graph.sourced import SourcedGraph

    graph.sourced = graph.sourced or SourcedGraph(graph)
    return graph.sourced
