"""Write the kmgen.toml that `init` gives a project, from what its notes are like."""

import json
import re

from kmgen.core.config import FORMAT
from kmgen.core.text import Splice
from kmgen.generate.team_index import team_index
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text

_RECOMMENDED_FIELDS = {
    "adr": ("title", "status"),
    **dict.fromkeys(("lesson", "concept", "session", "note"), ("title",)),
}


def new_config(graph: Graph) -> bytes:
    """Return a kmgen.toml that requires only the fields that all existing notes have."""
    # Blocks from `sync --dir` were written at format 1, and keep their bytes.
    lines = [f"format = {1 if _block_names(graph) else FORMAT}", *_folder_lines(graph)]
    if graph.notes and not any(note.has_front_matter for note in graph.notes.values()):
        lines.append("stamp = false  # these notes have no front matter, and a stamp would add it")
    for kind, recommended in _RECOMMENDED_FIELDS.items():
        notes = [note for note in graph.notes.values() if note.kind == kind]
        met = [field for field in recommended if all(note.states(field) for note in notes)]
        if met and (notes or not graph.notes):
            lines += ["", f"[kinds.{kind}]", f"require = {json.dumps(met)}"]
    return "".join(f"{line}\n" for line in lines).encode()


def with_folders_named(graph: Graph, config: bytes) -> bytes:
    """Add `dir` to a config that has none, below its opening comments. Other keys are kept."""
    text = editable_text(config)
    stated = re.findall(r"""(?m)^\s*["']?(\w+)["']?\s*=""", text.content)
    lines = [f"{line}\n" for line in _folder_lines(graph) if line.split()[0] not in stated]
    opening = re.match(r"(?:#.*\n)*", text.content)
    start = opening.end() if opening else 0
    return text.splice([Splice(start, start, "".join(lines))])


def _folder_lines(graph: Graph) -> list[str]:
    dirs = [each or "." for each in graph.workspace.dirs]
    lines = [f"dir = {json.dumps(dirs if dirs[1:] else dirs[0], ensure_ascii=False)}"]
    if graph.notes and "backlinks" not in _block_names(graph):
        lines.append('backlinks = "lessons"  # "all" also adds a block to linked decisions')
    if all(team_index(graph, each) for each in graph.workspace.dirs):
        lines.append("index = false  # you keep your own; kmgen adds none beside it")
    return lines


def _block_names(graph: Graph) -> set[str]:
    return {name for document in graph.documents.values() for name, _ in document.blocks}
