"""Read which files depend on which, from Understand Anything's graph of the code."""

import json
import os
from typing import Any

from kmgen.core import paths
from kmgen.core.text import decode
from kmgen.workspace.workspace import Workspace

CODE_GRAPH = ".understand-anything/knowledge-graph.json"
_MAX_DEPENDENTS = 3
_DEPENDENCY_EDGES = ("depends_on", "imports", "calls", "uses")


class CodeGraphError(ValueError):
    pass


def widely_used(workspace: Workspace) -> dict[str, list[str]]:
    """Map each widely used file to its dependents. Empty if there is no code graph."""
    file = workspace.absolute(CODE_GRAPH)
    if not os.path.isfile(file):
        return {}
    info = os.stat(file)
    cache = workspace.cache("dependents", (info.st_mtime_ns, info.st_ctime_ns, info.st_size))
    return cache.get(lambda: _dependents(workspace, _read(file)))


def _read(file: str) -> dict[str, Any]:
    try:
        with open(file, "rb") as stream:
            graph = json.loads(decode(stream.read()).content)
    except (OSError, ValueError, RecursionError) as error:
        raise CodeGraphError(getattr(error, "strerror", None) or error) from None
    if isinstance(graph, dict) and all(isinstance(graph.get(k), list) for k in ("nodes", "edges")):
        return graph
    raise CodeGraphError("it has no lists of `nodes` and `edges`")


def _dependents(workspace: Workspace, graph: dict[str, Any]) -> dict[str, list[str]]:
    """Count each dependent file once, however many of its functions use the target."""
    nodes, edges = ([x for x in graph[key] if isinstance(x, dict)] for key in ("nodes", "edges"))
    files = {
        str(node.get("id")): _from_root(workspace, path)
        for node in nodes
        if isinstance(path := node.get("filePath"), str)
    }
    dependents: dict[str, set[str]] = {}
    for edge in edges:
        source, target = str(edge.get("source")), files.get(str(edge.get("target")))
        if target and edge.get("type") in _DEPENDENCY_EDGES and files.get(source) != target:
            dependents.setdefault(target, set()).add(files.get(source, source))
    return {
        file: sorted(found) for file, found in dependents.items() if len(found) > _MAX_DEPENDENTS
    }


def _from_root(workspace: Workspace, path: str) -> str:
    root = workspace.root.replace("\\", "/")
    return paths.join("", path.replace("\\", "/").removeprefix(f"{root}/"))
