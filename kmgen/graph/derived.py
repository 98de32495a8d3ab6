"""Small results computed from the whole graph, and cached until any note changes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from kmgen.core.cache import Cache
from kmgen.git.snapshot import Snapshot
from kmgen.graph.store import why_skipped
from kmgen.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kmgen.graph.graph import Graph

T = TypeVar("T")
_STAND_INS = "stand-ins"


def derived(
    workspace: Workspace, snapshot: Snapshot, name: str, compute: "Callable[[Graph], T]"
) -> T:
    """Return `compute(graph)`, which must be plain values. A cache hit loads no note."""
    cache = derived_cache(workspace, snapshot, name)
    if cache.rows:
        return cache.get(lambda: compute(load_graph(workspace, snapshot)))
    graph = load_graph(workspace, snapshot)
    remember_stand_ins(graph, snapshot)
    return derived_cache(workspace, snapshot, name).get(lambda: compute(graph))


def derived_cache(workspace: Workspace, snapshot: Snapshot, name: str) -> Cache:
    # `git lfs pull` or an unlock changes no blob, but it does change a file's version.
    versions = has_stand_ins(workspace, snapshot) and snapshot.listing.versions
    key = snapshot.fingerprint, workspace.config, workspace.sources_key(), versions
    return workspace.cache(name, key)


def has_stand_ins(workspace: Workspace, snapshot: Snapshot) -> bool:
    """Whether a note was an LFS pointer or ciphertext when these notes were last loaded."""
    return bool(workspace.cache(_STAND_INS, snapshot.fingerprint).rows.get(None))


def remember_stand_ins(graph: "Graph", snapshot: Snapshot) -> None:
    """Call this before saving anything that was computed from the graph."""
    converted = graph.snapshot.listing.converted
    found = any(why_skipped(graph.documents[p]) for p in converted if p in graph.documents)
    if found != has_stand_ins(graph.workspace, snapshot):
        graph.workspace.cache(_STAND_INS, snapshot.fingerprint).set(found)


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
