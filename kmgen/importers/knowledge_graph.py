"""Import the knowledge-graph plugin's files: a graph.json for each project, and user.json."""

import contextlib
import datetime
import os

from kmgen.authoring.nodes import ORIGIN, GraphEdge, GraphNode, globs_for, make_node, node_for_edge
from kmgen.authoring.scaffold import set_up
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.yaml_writer import Value
from kmgen.importers import json_input
from kmgen.importers.batch import write_nodes
from kmgen.importers.json_input import Record, text, texts
from kmgen.importers.report import Report
from kmgen.workspace import personal
from kmgen.workspace.choose import personal_workspace
from kmgen.workspace.workspace import Workspace

_USER_FILE = "user.json"


def find_files(workspace: Workspace, given: str | None) -> list[str]:
    """Return the given file, or the project's and the user's graph files in a folder."""
    if given and not os.path.isdir(given):
        return [given]
    folder = given or os.path.expanduser(os.environ.get("KG_STORAGE_ROOT") or "~/.knowledge-graph")
    own = os.path.join("projects", os.path.basename(workspace.root), "graph.json")
    names = [_USER_FILE] if workspace.home.name == "personal" else [own, "graph.json", _USER_FILE]
    found = list(filter(os.path.isfile, (os.path.join(folder, name) for name in names)))
    if not found:
        raise KmgenError(f"{folder} has no {names[0]}. Give the graph's JSON file as PATH.")
    return found


def workspace_to_import_into(workspace: Workspace, path: str, warn: Warn) -> Workspace:
    """Return the workspace to import into. For user.json, the personal one, created if needed."""
    if os.path.basename(path) != _USER_FILE:
        return workspace
    return personal_workspace() or set_up(personal.create(), [], warn).workspace


def import_file(workspace: Workspace, path: str) -> Report:
    report, graph = Report(workspace), json_input.read_graph_file(path, ORIGIN)
    nodes = [
        _read_node(workspace, each) for each in json_input.records(graph, "nodes", report, "id")
    ]
    index_of = {node.id: index for index, node in reversed(list(enumerate(nodes)))}
    relations = []
    for each in json_input.records(graph, "edges", report, "from", "to", "rel"):
        notes = tuple(texts(each.get("notes")))
        edge = GraphEdge(text(each["from"]), text(each["rel"]), text(each["to"]), notes)
        ends = [index_of[end] for end in (edge.source, edge.target) if end in index_of]
        if not ends:
            nodes.append(node_for_edge(workspace, edge))
            continue
        others = [end for end in (edge.source, edge.target) if end not in index_of]
        if not others and edge.source != edge.target:
            relations.append(edge)
        if others or edge.notes or edge.source == edge.target:
            nodes[ends[0]] = nodes[ends[0]].extended(
                [edge.sentence()], globs_for(workspace, others)
            )
    write_nodes(report, ORIGIN, nodes, relations)
    return report


def _read_node(workspace: Workspace, entry: Record) -> GraphNode:
    fields: dict[str, Value] = {}
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        fields["created"] = datetime.date.fromtimestamp(float(entry["_created_ts"])).isoformat()
    if entry.get("_archived") or entry.get("_orphaned_ts"):
        fields["memory"] = "archived"
    notes, touches = texts(entry.get("notes")), texts(entry.get("touches"))
    node = make_node(workspace, text(entry["id"]), text(entry.get("gist")), notes, touches)
    return node._replace(fields=fields)
