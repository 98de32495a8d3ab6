"""The sources on the site: those with `publish = true`, less the files that hold a secret."""

from collections.abc import Collection

from kmgen.core.finding import WARNING, Finding
from kmgen.git.remotes import Host, host_at
from kmgen.graph.graph import Graph
from kmgen.graph.sourced import SourcedGraph
from kmgen.workspace.source_files import SourceFiles
from kmgen.workspace.workspace import Workspace


def with_published_sources(local: Graph, withheld: Collection[str] = ()) -> Graph:
    """Return the site's graph. From then on, checks of `local` see no other source either."""
    if not local.config.sources:
        return local
    published = [each for each in local.workspace.sources() if each.settings.publish]
    local.sourced = SourcedGraph(local, published, withheld)
    return local.sourced


def without_sources(graph: Graph) -> Graph:
    """Return the graph that rules check, since a source's own findings are not reported here."""
    return graph.local if isinstance(graph, SourcedGraph) else graph


def as_withheld(workspace: Workspace, error: Finding) -> Finding:
    """Turn a source's error into a warning. It can only be fixed in that repository."""
    cause = error.message.partition(". ")[0]
    message = f"{cause}. The site leaves this file out until it is fixed in its own repository."
    return error._replace(
        severity=WARNING, path=workspace.display_path(error.path), message=message
    )


def host_for(graph: Graph, path: str) -> tuple[Host | None, str]:
    """Return the host of a source's file, and its path in that repository."""
    name, _, inner = path.partition(":/")
    assert isinstance(graph, SourcedGraph)
    return host_at(*graph.origins[name]), inner


def file_on_disk(graph: Graph, path: str) -> str:
    """Return where a file is. For one that a source's fetch left out, return nothing."""
    if graph.workspace.source_of(path) and isinstance(graph.snapshot, SourceFiles):
        return graph.snapshot.location(path)
    return graph.workspace.absolute(path)
