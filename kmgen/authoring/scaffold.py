"""Create a notes folder, or adopt one. Nothing is overwritten, stamped or committed."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from kmgen.authoring.placement import FOLDERS, folder_for
from kmgen.authoring.templating import built_in
from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, DEFAULT_DIR, FORMAT
from kmgen.core.config_file import parse_config
from kmgen.core.edit import Content, Edit, create_if_missing
from kmgen.core.errors import KmgenError, Warn
from kmgen.core.files import read_if_present
from kmgen.core.text import Splice
from kmgen.generate import writer
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter_edit import editable_text
from kmgen.sync import update
from kmgen.workspace.folders import unconfigured_dirs
from kmgen.workspace.membership import PRIVATE_NAMES
from kmgen.workspace.registry import ID_FILE, Category
from kmgen.workspace.workspace import Workspace

_RECOMMENDED_FIELDS = {
    "adr": ("title", "status"),
    **dict.fromkeys(("lesson", "concept", "session", "note"), ("title",)),
}
_USUAL_FOLDERS = (
    "docs/adr",
    "doc/adr",
    "docs/adrs",
    "docs/decisions",
    "docs/architecture/decisions",
    "adr",
)


class SetupResult(NamedTuple):
    workspace: Workspace
    """With the config that was written."""
    adopted: int
    created: list[str]
    updated: list[str]


def set_up(workspace: Workspace, more: Iterable[Edit], warn: Warn) -> SetupResult:
    """Write the config, the starter files and any `more` edits, then build the indexes."""
    if not paths.is_within(workspace.home.dir, ""):
        raise KmgenError(
            f"{workspace.home.dir} is outside this folder. Run `kmgen init` from above it."
        )
    config_file = read_if_present(workspace.absolute(CONFIG_FILE))
    if config_file is not None and (missing := unconfigured_dirs(workspace)):
        named = ", ".join(workspace.config.dirs) or DEFAULT_DIR
        raise KmgenError(
            f"{CONFIG_FILE} already names the folder {named}. "
            f"To use {missing[0] or '.'} instead, change its `dir` "
            "and run `kmgen init` again."
        )
    with writer.writing(workspace):
        graph = Graph.load(workspace)
        config_file = _config_text(graph).encode() if config_file is None else config_file
        edits = [
            create_if_missing(CONFIG_FILE, config_file),
            ignore_private_files(workspace),
            *more,
        ]
        if not graph.notes:
            edits += skeleton(workspace)
        if not graph.notes or workspace.home.name == "personal":
            edits += [
                _starter_file(workspace, f"{name}.md", built_in(name)) for name in ("rules", "me")
            ]
        before, after = writer.prepare(workspace, edits, warn)
        writer.write(workspace, before, after)
        workspace = workspace._replace(config=parse_config(config_file))
        rebuilt = update.rebuild(workspace, warn)
    created = {path for path in after if before[path] is None}
    created |= rebuilt.keys() - graph.documents.keys() - after.keys()
    return SetupResult(
        workspace, len(graph.notes), sorted(created), sorted({*after, *rebuilt} - created)
    )


def ignore_private_files(workspace: Workspace) -> Edit:
    """Return an edit that adds the private files to the notes folder's .gitignore."""

    def change(old: Content) -> Content:
        text = editable_text(old or b"")
        present = {line.strip().strip("/") for line in text.content.split("\n")}
        lines = [f"/{name}\n" for name in PRIVATE_NAMES if name.strip("/") not in present]
        gap = "\n" if lines and text.content[-1:] not in ("", "\n") else ""
        return text.splice([Splice(len(text.content), len(text.content), gap + "".join(lines))])

    return Edit(workspace.home.path(".gitignore"), change)


def other_record_folders(workspace: Workspace) -> list[str]:
    """Return the conventional ADR folders that exist besides the notes folder."""
    return [
        each
        for each in _USUAL_FOLDERS
        if each != workspace.home.dir and os.path.isdir(workspace.absolute(each))
    ]


def skeleton(workspace: Workspace) -> list[Edit]:
    """Return the edits that create the default folders and templates."""
    files = {f"templates/{kind}.md": built_in(kind) for kind in FOLDERS}
    files |= {f"{folder}/.gitkeep": "" for folder in FOLDERS.values()}
    return [_starter_file(workspace, name, text) for name, text in files.items()]


def _starter_file(workspace: Workspace, name: str, text: str) -> Edit:
    return create_if_missing(workspace.home.path(name), text.encode())


def _config_text(graph: Graph) -> str:
    """Return a kmgen.toml that requires only the fields that all existing notes have."""
    lines = [
        f"format = {FORMAT}",
        f"dir = {json.dumps(graph.workspace.home.dir or '.', ensure_ascii=False)}",
    ]
    if graph.notes and not any(note.has_front_matter for note in graph.notes.values()):
        lines.append("stamp = false  # these notes have no front matter, and a stamp would add it")
    for kind, recommended in _RECOMMENDED_FIELDS.items():
        notes = [note for note in graph.notes.values() if note.kind == kind]
        met = [field for field in recommended if all(note.states(field) for note in notes)]
        if met and (notes or not graph.notes):
            lines += ["", f"[kinds.{kind}]", f"require = {json.dumps(met)}"]
    return "\n".join(lines) + "\n"


def category_edits(workspace: Workspace, categories: Iterable[Category]) -> list[Edit]:
    """Return the edits that give each category of lessons its folder."""
    graph, edits = Graph.load(workspace), []
    for each in categories:
        folder = folder_for(graph, "lesson", each.name, "")
        if each.git == "ignore":
            edits.append(create_if_missing(f"{folder}/.gitignore", b"*\n!.gitignore\n"))
        elif not os.path.isdir(workspace.absolute(folder)):
            edits.append(create_if_missing(f"{folder}/.gitkeep", b""))
    return edits


def set_up_registered(workspace: Workspace, graph_id: str, categories: list[Category]) -> None:
    """Create the files of a newly registered knowledge base. It gets no kmgen.toml."""
    edits = [
        _starter_file(workspace, ID_FILE, f"{graph_id}\n"),
        ignore_private_files(workspace),
        *category_edits(workspace, categories),
    ]
    writer.apply(workspace, edits if Graph.load(workspace).notes else edits + skeleton(workspace))
