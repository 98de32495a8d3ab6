"""Import kg-workflow's SSOT graph, which says what each part of the code should be."""

import os

from kmgen.authoring.nodes import GraphEdge, GraphNode, glob_for
from kmgen.core.errors import KmgenError
from kmgen.core.yaml_writer import Value
from kmgen.importers import json_input
from kmgen.importers.batch import write_nodes
from kmgen.importers.json_input import Record, text, texts
from kmgen.importers.report import Report
from kmgen.workspace.workspace import Workspace

_ORIGIN = "kg-workflow"
_FOLDER, _FILE = ".understand-anything-ssot", "knowledge-graph.json"
_STATUSES = {
    "confirmed": "Accepted",
    "implemented": "Accepted",
    "drift": "Accepted (drift)",
    "spec": "Proposed (spec)",
    "wip": "Proposed (wip)",
    "deprecated": "Deprecated",
}


def find_file(workspace: Workspace, given: str | None) -> str:
    folder = given or workspace.root
    for path in (folder, os.path.join(folder, _FOLDER, _FILE), os.path.join(folder, _FILE)):
        if os.path.isfile(path):
            return path
    raise KmgenError(f"{folder} has no {_FOLDER}/{_FILE}. Give the graph's JSON file as PATH.")


def import_file(workspace: Workspace, path: str) -> Report:
    report, graph = Report(workspace), json_input.read_graph_file(path, _ORIGIN)
    nodes = [
        _read_node(workspace, each) for each in json_input.records(graph, "nodes", report, "id")
    ]
    index_of = {node.id: index for index, node in reversed(list(enumerate(nodes)))}
    relations = []
    for each in json_input.records(graph, "edges", report, "source", "target", "type"):
        source, target = text(each["source"]), text(each["target"])
        if each.get("direction") == "backward":
            source, target = target, source
        notes = tuple(texts(each.get("description")) + texts(each.get("rationale_ref")))
        edge = GraphEdge(source, text(each["type"]), target, notes)
        if unknown := [end for end in (source, target) if end not in index_of]:
            report.skipped.append(f"Edge '{source}' to '{target}': no node is '{unknown[0]}'.")
            continue
        if source != target:
            relations.append(edge)
        if notes:
            nodes[index_of[source]] = nodes[index_of[source]].extended([edge.sentence()], ())
    for each in json_input.records(graph, "layers", report, "id"):
        layer = _read_node(workspace, {**each, "type": "layer", "summary": each.get("description")})
        nodes.append(layer)
        relations += [GraphEdge(layer.id, "contains", part) for part in texts(each.get("nodeIds"))]
    write_nodes(report, _ORIGIN, nodes, relations)
    return report


def _read_node(workspace: Workspace, entry: Record) -> GraphNode:
    """Read a node. One that was seeded and never edited is archived and governs nothing."""
    fields: dict[str, Value] = {}
    if (status := text(entry.get("status"))).lower() not in ("", "inherited"):
        fields["status"] = _STATUSES.get(status.lower(), status)
    fields |= {key: value for key in ("acceptance", "contract") if (value := text(entry.get(key)))}
    if budget := texts(entry.get("touch_budget")):
        fields["touch_budget"] = budget
    reasons = [f"Rationale: {each}" for each in texts(entry.get("rationale_ref"))]
    file = text(entry.get("filePath"))
    glob = glob_for(workspace, file) if fields or reasons else None
    lines = "-".join(texts(entry.get("lineRange")))
    place = [f"Code: `{file}`{f', lines {lines}' if lines else ''}"] if file else []
    return GraphNode(
        text(entry["id"]),
        text(entry.get("name")) or text(entry["id"]),
        text(entry.get("summary")),
        notes=(*place, *reasons),
        governs=(glob,) if glob else (),
        tags=(*texts(entry.get("type")), *texts(entry.get("tags"))),
        fields=fields if fields or reasons else {"memory": "archived"},
        category="ssot",
    )
