"""Warnings about the side effects of a change. An inferred code link never raises one."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kmgen.brief.candidates import Candidate
from kmgen.brief.catalog import BriefCatalog
from kmgen.brief.render import BriefWarning
from kmgen.brief.subject import Subject
from kmgen.codelinks.drift import GoverningNote, drifted
from kmgen.codelinks.file_kinds import is_own_code
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.core.terminal import join_some
from kmgen.core.text import decode
from kmgen.workspace.workspace import Workspace

CONTRADICTS = "contradicts-decision"
_RETIRED_OR_DRIFTING = "retired-or-drifting"
CODE_GRAPH = ".understand-anything/knowledge-graph.json"
_MAX_DEPENDENTS = 3
_DEPENDENCY_EDGES = ("depends_on", "imports", "calls", "uses")


def outside_budget(
    catalog: BriefCatalog, subject: Subject, candidates: Iterable[Candidate]
) -> Iterator[BriefWarning]:
    """Warn of files outside a note's `touch_budget`."""
    for note, _, _, files, *_ in candidates:
        fields = catalog.fields(note.path)
        if note.in_force and fields.touch_budget is not None:
            allowed = fields.touch_budget or fields.governs or files
            budget = Globs(allowed)
            outside = [f for f in subject.files if is_own_code(f) and not budget.matches(f)]
            if outside:
                message = (
                    f"{note.label} lets a change to {join_some(files)} touch only "
                    f"{join_some(allowed, 5)}. "
                    f"This one also touches {join_some(outside)}."
                )
                yield BriefWarning("outside-budget", tuple(outside), note.path, message)


def many_dependents(subject: Subject, ranked: Sequence[Candidate]) -> Iterator[BriefWarning]:
    """Warn once for each widely used file, naming the first note that governs it."""
    dependents = widely_used(subject.workspace) if ranked else {}
    for note, _, _, files, *_ in ranked:
        for file in files:
            if found := dependents.pop(file, None):
                message = (
                    f"{file}, which {note.label} governs, has {len(found):,} dependents: "
                    f"{join_some(found, 4)}."
                )
                yield BriefWarning("many-dependents", (file,), note.path, message)


def retired(candidates: Iterable[Candidate]) -> Iterator[BriefWarning]:
    """Warn of notes that are deprecated, or superseded with no current successor."""
    for note, _, _, files, reason, _ in candidates:
        orphaned = note.retired and not note.current and note.status != "rejected"
        if note.status == "deprecated" or orphaned:
            state = "deprecated" if note.status == "deprecated" else "superseded"
            suffix = ", and nothing in force replaces it" if orphaned else ""
            message = f"{note.label} {reason}, but it is {state}{suffix}."
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, note.path, message)


def drifting(
    catalog: BriefCatalog, subject: Subject, candidates: Sequence[Candidate]
) -> Iterator[BriefWarning]:
    """Warn of notes whose code was mostly rewritten after they last changed."""
    if not candidates or subject.workspace.config.rules.get("drift") == "off" or not subject.head:
        return
    fields = {note.path: catalog.fields(note.path) for note, *_ in candidates}
    notes = (GoverningNote(path, each.governs or (), each.digest) for path, each in fields.items())
    drifts = drifted(subject.workspace, subject.head, notes)
    for note, _, _, files, *_ in candidates:
        if note.path in drifts:
            message = f"{note.label} may no longer be true: {drifts[note.path]}"
            yield BriefWarning(_RETIRED_OR_DRIFTING, files, note.path, message)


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
